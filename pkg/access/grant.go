package access

import "slices"

// For says on whose behalf a client acts. Both may be true.
type For struct {
	User   bool `json:"for_user"`   // for a person, or for whoever else the subject token is about
	Itself bool `json:"for_itself"` // for its own service account
}

func (f *For) set(how mode) {
	f.User, f.Itself = f.User || how == forUser, f.Itself || how == forItself
}

// Grant says that a client reaches a right.
type Grant struct {
	Client string `json:"client"`
	Right
	For
	Through []string `json:"through,omitempty"` // the shortest chain of calls, the holder last; empty if direct
	Gate    []string `json:"gate,omitempty"`    // the roles of which the subject needs one, at the holder
	Cause   Cause    `json:"cause"`             // what gives it to the holder
}

// Direct reports whether the client's own token carries the right.
func (g Grant) Direct() bool { return len(g.Through) == 0 }

// Grants returns all that each client reaches, sorted by client and right. The list can be as long as clients times
// rights: where that matters, take one client at a time with GrantsOf.
func (m *Model) Grants() []Grant {
	var grants []Grant
	for _, c := range m.clients {
		grants = append(grants, m.GrantsOf(c.id)...)
	}
	return grants
}

// GrantsOf returns what one client reaches. A right that it holds directly is not listed again as indirect.
func (m *Model) GrantsOf(id string) []Grant { return m.grants(m.clientNamed[id], m.reach, nil) }

// DirectGrantsOf returns what the client's own tokens can carry.
func (m *Model) DirectGrantsOf(id string) []Grant { return m.grants(m.clientNamed[id], m.direct, nil) }

// grants lists the rights in a client's holdings, or with wanted only those.
func (m *Model) grants(c *client, holdingsOf func(*client, *subject) *holdings, wanted bitset) []Grant {
	var grants []Grant
	for _, how := range modes {
		s := m.subjectOf(c, how)
		if s == nil {
			continue
		}
		held, direct, ways := holdingsOf(c, s).rights, m.direct(c, s), routes{}
		if wanted == nil {
			grants = slices.Grow(grants, held.count())
		}
		for i := range held.all() {
			if wanted != nil && !wanted.has(i) {
				continue
			}
			grant, holder := Grant{Client: c.id, Right: m.rights[i]}, c
			if !direct.rights.has(i) {
				if ways.holder == nil {
					ways = m.routesFrom(c, s, wanted)
				}
				grant.Through, holder = ways.through(i), ways.holder[i]
			}
			src := m.sourceOf(holder, s, grant.Right)
			grant.Gate, grant.Cause = src.gate(), src.cause(holder, grant.Right)
			grant.set(how)
			grants = append(grants, grant)
		}
	}
	slices.SortStableFunc(grants, func(a, b Grant) int { return compareRights(a.Right, b.Right) })
	merged := grants[:0]
	for _, grant := range grants {
		if last := len(merged) - 1; last >= 0 && merged[last].Right == grant.Right && slices.Equal(merged[last].Through, grant.Through) {
			merged[last].Itself = true
		} else {
			merged = append(merged, grant)
		}
	}
	return merged
}

// Calls says which clients may exchange a client's tokens.
type Calls struct {
	Client  string   `json:"client"`
	Callees []string `json:"callees"`
}

// Edges returns the graph of calls, sorted, without the clients that call nobody.
func (m *Model) Edges() []Calls {
	var edges []Calls
	for _, c := range m.clients {
		if callees := m.Callees(c.id); len(callees) > 0 {
			edges = append(edges, Calls{Client: c.id, Callees: callees})
		}
	}
	return edges
}

// Callees returns the other clients that may exchange a token of this one, sorted.
func (m *Model) Callees(id string) []string {
	var ids []string
	for i := range m.callsOf(m.clientNamed[id]).all() {
		ids = append(ids, m.clients[i].id)
	}
	return ids
}

// Callers returns the other clients whose tokens this one may exchange, sorted.
func (m *Model) Callers(id string) []string {
	var ids []string
	if callee := m.clientNamed[id]; callee != nil {
		for _, c := range m.clients {
			if m.callsOf(c).has(callee.index) {
				ids = append(ids, c.id)
			}
		}
	}
	return ids
}

// callsOf returns the clients that one calls in either mode.
func (m *Model) callsOf(c *client) bitset {
	if c == nil {
		return nil
	}
	if c.calls == nil {
		c.calls = newBitset(len(m.clients))
		for _, how := range modes {
			for i := range m.direct(c, m.subjectOf(c, how)).calls.without(c.calls) {
				if i != c.index && m.clients[i].canExchange() {
					c.calls.add(i)
				}
			}
		}
	}
	return c.calls
}

// Graph is who calls whom, and who holds what directly.
type Graph struct {
	Calls  []Calls `json:"calls"`
	Grants []Grant `json:"grants"`
	Names  Names   `json:"names,omitempty"`
}

// Graph returns the whole realm's graph.
func (m *Model) Graph() Graph {
	graph := Graph{Calls: append([]Calls{}, m.Edges()...), Grants: []Grant{}, Names: m.Names()}
	for _, c := range m.clients {
		graph.Grants = append(graph.Grants, m.DirectGrantsOf(c.id)...)
	}
	return graph
}

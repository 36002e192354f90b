package access

import (
	"maps"
	"slices"
	"strings"
)

// subject is whom tokens are about, as far as that decides what they can carry.
type subject struct {
	roles       roleSet // nil for a person who may hold any role
	clientRoles []*holder
	reach       map[*client]*holdings
}

func (m *Model) newSubject(roles roleSet) *subject {
	s := &subject{roles: roles, reach: map[*client]*holdings{}}
	candidates := maps.Keys(roles)
	if roles == nil {
		candidates = maps.Values(m.holders.roles)
	}
	for role := range candidates {
		if role.role.client != "" {
			s.clientRoles = append(s.clientRoles, role)
		}
	}
	return s
}

func (s *subject) passes(sc *scope) bool {
	return !sc.gated() || s.roles == nil || s.roles.meets(sc.expanded)
}

// mode tells for whom a client acts.
type mode int

const (
	forUser mode = iota
	forItself
)

var modes = []mode{forUser, forItself}

// subjectOf returns nil if the client cannot act in that mode. Service accounts that no token tells apart share one
// subject, and so its cache.
func (m *Model) subjectOf(c *client, how mode) *subject {
	switch {
	case c == nil:
		return nil
	case how == forUser && c.actsForUser():
		return m.anyone
	case how == forUser || !c.actsForItself():
		return nil
	case c.self == nil:
		roles := expand([]*holder{c.account})
		maps.DeleteFunc(roles, func(role *holder, _ bool) bool { return !role.gates && role.role.client == "" })
		var key strings.Builder
		for _, role := range roles.sorted() {
			key.WriteString(role.role.client + "\x00" + role.role.name + "\x00")
		}
		if m.subjects[key.String()] == nil {
			m.subjects[key.String()] = m.newSubject(roles)
		}
		c.self = m.subjects[key.String()]
	}
	return c.self
}

// holdings are rights, and the clients that are named in aud and have token exchange switched on.
type holdings struct{ rights, calls bitset }

func (m *Model) newHoldings() *holdings {
	return &holdings{rights: newBitset(len(m.rights)), calls: newBitset(len(m.clients))}
}

func (h *holdings) addAll(other *holdings) {
	h.rights.addAll(other.rights)
	h.calls.addAll(other.calls)
}

// compiledClient splits what a client's tokens can carry by what that depends on.
type compiledClient struct {
	open     *holdings // for every subject
	anyone   *holdings // for a person with the right roles
	gated    []*scope
	resolves []*scope
	mapping  []*scope // those that bring roles into the token
}

func (m *Model) compile(c *client) *compiledClient {
	if c.compiled != nil {
		return c.compiled
	}
	compiled, lightweight := &compiledClient{open: m.newHoldings()}, c.lightweight()
	for s := range m.linked(c) {
		if s.gated() {
			compiled.gated = append(compiled.gated, s)
		} else {
			compiled.open.addScope(s)
		}
		if s.resolves && slices.ContainsFunc(s.mappers, func(p mapper) bool { return p.kind == resolveMapper && p.applies(lightweight) }) {
			compiled.resolves = append(compiled.resolves, s)
		}
		if len(s.roles)+len(s.mappedRoles) > 0 {
			compiled.mapping = append(compiled.mapping, s)
		}
	}
	c.compiled = compiled
	anyone := m.newHoldings()
	m.addDirect(anyone, c, m.anyone)
	compiled.anyone = anyone
	return compiled
}

func (h *holdings) addScope(s *scope) {
	for _, right := range s.rights {
		h.rights.add(right)
	}
	for _, callee := range s.calls {
		h.calls.add(callee)
	}
}

// addDirect adds what the client's own tokens can carry for a subject.
func (m *Model) addDirect(into *holdings, c *client, s *subject) {
	compiled := m.compile(c)
	if s == m.anyone && compiled.anyone != nil {
		into.addAll(compiled.anyone)
		return
	}
	into.addAll(compiled.open)
	for _, sc := range compiled.gated {
		if s.passes(sc) {
			into.addScope(sc)
		}
	}
	m.addResolved(into, c, s)
}

func (m *Model) addResolved(into *holdings, c *client, s *subject) {
	m.resolve(c, s, func(audience string, _ *holder, _ *scope) {
		for _, right := range m.audienceRights[audience] {
			into.rights.add(right)
		}
		if callee := m.clientNamed[audience]; callee != nil && callee.exchanges {
			into.calls.add(callee.index)
		}
	})
}

// resolve reports each audience that an audience-resolve mapper can add, with the subject's role that brings it (nil
// if a mapper does) and the scope that lets this role into the token.
func (m *Model) resolve(c *client, s *subject, found func(audience string, role *holder, by *scope)) {
	compiled := m.compile(c)
	if !slices.ContainsFunc(compiled.resolves, s.passes) {
		return
	}
	report := func(name roleName, role *holder, by *scope) {
		if name.client != "" && name.client != c.id && (role == nil || s.roles == nil || s.roles[role]) {
			found(name.client, role, by)
		}
	}
	if c.fullScope {
		for _, role := range s.clientRoles {
			report(role.role, role, c.own)
		}
	} else if own := m.holders.ofClient[c.id]; len(own) > 0 {
		for role := range expand(own) {
			report(role.role, role, c.own)
		}
	}
	for _, sc := range compiled.mapping {
		if !s.passes(sc) {
			continue
		}
		for _, name := range sc.mappedRoles {
			report(name, nil, sc)
		}
		if !c.fullScope {
			for role := range sc.expanded {
				report(role.role, role, sc)
			}
		}
	}
}

// direct returns what the client's own tokens can carry for a subject, and nothing for a nil one.
func (m *Model) direct(c *client, s *subject) *holdings {
	h := m.newHoldings()
	if s != nil {
		m.addDirect(h, c, s)
	}
	return h
}

// reach returns all that the client holds, directly or through others. The search stops at each client whose answer
// is known, which keeps a dense or cyclic graph cheap.
func (m *Model) reach(c *client, s *subject) *holdings {
	if s == nil {
		return m.newHoldings()
	}
	if known := s.reach[c]; known != nil {
		return known
	}
	total, done := m.direct(c, s), newBitset(len(m.clients))
	done.add(c.index)
	for grew := true; grew; {
		grew = false
		for i := range total.calls.without(done) {
			if done.has(i) {
				continue
			}
			done.add(i)
			if callee := m.clients[i]; callee.canExchange() {
				if known := s.reach[callee]; known != nil {
					total.addAll(known)
					done.addAll(known.calls)
				} else {
					m.addDirect(total, callee, s)
					grew = true
				}
			}
		}
	}
	s.reach[c] = total
	return total
}

// routes holds the shortest chain of calls from one client to each right that it reaches.
type routes struct {
	previous map[*client]*client
	holder   map[int]*client
}

// routesFrom searches breadth first, until it has met the wanted rights, or with nil all that the client reaches.
func (m *Model) routesFrom(start *client, s *subject, wanted bitset) routes {
	r := routes{previous: map[*client]*client{}, holder: map[int]*client{}}
	if wanted == nil {
		wanted = m.reach(start, s).rights
	}
	met, held := m.newHoldings(), m.newHoldings()
	met.calls.add(start.index)
	for queue := []*client{start}; len(queue) > 0 && !met.rights.hasAll(wanted); queue = queue[1:] {
		m.addDirect(held, queue[0], s)
		for right := range held.rights.without(met.rights) {
			r.holder[right] = queue[0]
		}
		for i := range held.calls.without(met.calls) {
			if callee := m.clients[i]; callee.canExchange() {
				queue, r.previous[callee] = append(queue, callee), queue[0]
			}
		}
		met.addAll(held)
	}
	return r
}

// through returns the ids of the clients on the way to a right, its holder last. It is empty for a direct one.
func (r routes) through(right int) []string {
	var ids []string
	for c := r.holder[right]; r.previous[c] != nil; c = r.previous[c] {
		ids = append(ids, c.id)
	}
	slices.Reverse(ids)
	return ids
}

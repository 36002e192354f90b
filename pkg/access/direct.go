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

// packed is one client's holdings. It has few of the realm's rights, and may call every client.
type packed struct {
	rights []int // rising
	calls  bitset
}

func (h *holdings) pack() *packed {
	return &packed{rights: slices.Collect(h.rights.all()), calls: h.calls}
}

func (p *packed) addTo(h *holdings) {
	h.add(&yield{rights: p.rights})
	h.calls.addAll(p.calls)
}

// compiledClient splits what a client's tokens can carry by what that depends on.
type compiledClient struct {
	open     *packed // for every subject
	anyone   *packed // for a person with the right roles
	gated    []*scope
	resolves []*scope
	mapping  []*scope // those that bring roles into the token
}

func (m *Model) compile(c *client) *compiledClient {
	if c.compiled != nil {
		return c.compiled
	}
	compiled, open := &compiledClient{}, m.newHoldings()
	for s := range m.linked(c) {
		if s.gated() {
			compiled.gated = append(compiled.gated, s)
		} else {
			open.add(s.yieldTo(c))
		}
		if s.resolves && slices.ContainsFunc(s.mappers, func(p mapper) bool { return p.kind == resolveMapper && p.applies(c.lightweight) }) {
			compiled.resolves = append(compiled.resolves, s)
		}
		if len(s.roles)+len(s.mappedRoles) > 0 {
			compiled.mapping = append(compiled.mapping, s)
		}
	}
	c.compiled, compiled.open = compiled, open.pack()
	anyone := m.newHoldings()
	m.addDirect(anyone, c, m.anyone)
	compiled.anyone = anyone.pack()
	return compiled
}

func (h *holdings) add(y *yield) {
	for _, right := range y.rights {
		h.rights.add(right)
	}
	for _, callee := range y.calls {
		h.calls.add(callee)
	}
}

// addDirect adds what the client's own tokens can carry for a subject.
func (m *Model) addDirect(into *holdings, c *client, s *subject) {
	compiled := m.compile(c)
	if s == m.anyone && compiled.anyone != nil {
		compiled.anyone.addTo(into)
		return
	}
	compiled.open.addTo(into)
	for _, sc := range compiled.gated {
		if s.passes(sc) {
			into.add(sc.yieldTo(c))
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

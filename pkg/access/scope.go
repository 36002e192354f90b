package access

import (
	"cmp"
	"slices"

	"realmsync/pkg/realm"
)

// scope is a client scope, or the part of a client that acts as one.
type scope struct {
	index   int // -1 for a client
	name    string
	ref     realm.Ref
	object  realm.Object
	inToken bool
	mappers []mapper
	naming  map[string][]mapper // by audience: the mappers that give it, or that add a role of that client

	roles    []*holder // its role scope mappings: on a client scope, the gate
	expanded roleSet

	audiences   []string   // that its mappers name
	mappedRoles []roleName // that its mappers put in a token, whoever the subject is
	resolves    bool       // it has an audience-resolve mapper
	makesClaims bool
	doubtful    []mapper
	full, light yield // what it adds to an ordinary token, and to a lightweight one
}

// yield holds indexes of rights and of clients.
type yield struct{ rights, calls []int }

func (s *scope) yieldTo(c *client) *yield {
	if c.lightweight {
		return &s.light
	}
	return &s.full
}

// gives reports whether one of the scope's mappers puts an audience in the client's tokens.
func (s *scope) gives(c *client, audience string) bool {
	return slices.ContainsFunc(s.naming[audience], func(m mapper) bool { return m.audience() == audience && m.applies(c.lightweight) })
}

func newScope(ref realm.Ref, object realm.Object) *scope {
	s := &scope{index: -1, name: ref.Name, ref: ref, object: object, naming: map[string][]mapper{}}
	for _, item := range object.Objects("protocolMappers") {
		if !speaksOIDC(item) {
			continue
		}
		m := mapper{name: item.Text("name"), kind: item.Text("protocolMapper"), config: item.Object("config"), owner: s}
		s.mappers = append(s.mappers, m)
		audience := m.audience()
		role, addsRole := m.addedRole()
		if named := cmp.Or(audience, role.client); named != "" {
			s.naming[named] = append(s.naming[named], m)
		}
		if m.anyDoubt() != "" {
			s.doubtful = append(s.doubtful, m)
		}
		if !m.applies(false) && !m.applies(true) {
			continue
		}
		if audience != "" {
			s.audiences = append(s.audiences, audience)
		}
		if addsRole {
			s.mappedRoles = append(s.mappedRoles, role)
		}
		s.resolves = s.resolves || m.kind == resolveMapper
		s.makesClaims = s.makesClaims || m.topClaim() != ""
	}
	return s
}

func (s *scope) gated() bool { return s.index >= 0 && len(s.roles) > 0 }

// gate returns the names of the roles of which a subject needs one.
func (s *scope) gate() []string {
	if !s.gated() {
		return nil
	}
	return roleNames(s.roles)
}

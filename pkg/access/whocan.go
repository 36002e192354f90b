package access

import (
	"slices"

	"realmsync/pkg/realm"
)

// Reachers says who can get one right.
type Reachers struct {
	Right
	Clients []Grant     `json:"clients"` // the direct ones first
	Anyone  bool        `json:"anyone"`  // a client gets it for any person, whatever their roles
	Roles   []realm.Ref `json:"roles"`   // otherwise, those of which a person needs one
	People  []Holding   `json:"people"`  // and who holds them
}

// WhoCan lists the clients and people that reach a scope, an audience, an agent, or each right of a resource.
func (m *Model) WhoCan(name string) ([]Reachers, error) {
	wanted, err := m.resourceNamed(name)
	if err != nil {
		return nil, err
	}
	if s := m.scopeNamed[name]; s != nil {
		if wanted = (Resource{Name: name, Scopes: []string{name}}); !s.inToken && len(s.audiences) > 0 {
			wanted = Resource{Name: name, Audience: s.audiences[0]}
		}
	} else if name != wanted.Name {
		wanted.Scopes = nil // its audience was named
	}
	// In a model that has it as a resource, anything is a right: an agent's audience and a stock scope too.
	focused := New(m.realm, []Resource{wanted})
	var answers []Reachers
	for i, right := range focused.rights {
		if right.Resource == wanted.Name && (right.Audience == wanted.Audience && right.Scope == "" || slices.Contains(wanted.Scopes, right.Scope)) {
			answers = append(answers, focused.reachers(i))
		}
	}
	return answers, nil
}

func (m *Model) reachers(right int) Reachers {
	answer := Reachers{Right: m.rights[right], Clients: []Grant{}, Roles: []realm.Ref{}, People: []Holding{}}
	wanted, gate := newBitset(len(m.rights)), roleSet{}
	wanted.add(right)
	for _, c := range m.clients {
		for _, grant := range m.grants(c, m.reach, wanted) {
			answer.Clients = append(answer.Clients, grant)
			if !grant.Direct() || !grant.User {
				continue
			}
			src := m.sourceOf(c, m.anyone, grant.Right)
			answer.Anyone = answer.Anyone || len(grant.Gate) == 0
			for _, role := range src.roles {
				gate[role] = true
			}
			if len(src.roles) == 0 {
				for role := range src.scope.expanded {
					gate[role] = true
				}
			}
		}
	}
	slices.SortStableFunc(answer.Clients, func(a, b Grant) int { return len(a.Through) - len(b.Through) })
	if answer.Anyone {
		return answer
	}
	answer.Roles = refs(gate.sorted())
	for _, holding := range m.HoldersOf(answer.Roles...) {
		if h := m.holders.byRef[holding.Holder]; !h.isServiceAccount() && isEnabled(h.object) {
			answer.People = append(answer.People, holding)
		}
	}
	return answer
}

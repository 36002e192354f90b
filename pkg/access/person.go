package access

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// Person is whoever signs in. The zero value is a new user, who has the default roles and groups.
type Person struct{ user *holder }

// User finds a user of the realm.
func (m *Model) User(name string) (Person, error) {
	if user := m.holders.byRef[realm.Ref{Kind: realm.KindUser, Name: strings.ToLower(name)}]; user != nil && !user.isServiceAccount() {
		return Person{user}, nil
	}
	var known []string
	for ref, h := range m.holders.byRef {
		if ref.Kind == realm.KindUser && !h.isServiceAccount() {
			known = append(known, ref.Name)
		}
	}
	return Person{}, problem.At(problem.Position{}, fmt.Sprintf("the realm has no person named %q", name),
		problem.Suggest(name, known, "describe the person with --roles, or look them up with --live"))
}

// Holder returns a new user who is also given roles. A client role is named CLIENT/ROLE.
func (m *Model) Holder(roles []string) (Person, error) {
	user := m.holders.newcomer(realm.Ref{})
	for _, name := range roles {
		role := m.holders.roles[roleName{name: name}]
		if role == nil {
			role = m.holders.byRef[realm.Ref{Kind: KindClientRole, Name: name}]
		}
		if role == nil {
			known := roleNames(slices.Collect(maps.Values(m.holders.roles)))
			return Person{}, problem.At(problem.Position{}, fmt.Sprintf("the realm has no role %q", name),
				problem.Suggest(name, known, "name a realm role, or a client role as CLIENT/ROLE"))
		}
		user.includes = append(user.includes, role)
	}
	return Person{user}, nil
}

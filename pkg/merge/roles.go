package merge

import (
	"slices"
	"strconv"

	"realmsync/pkg/realm"
)

// defaultRole names the role that Keycloak gives every new user.
func (m *merger) defaultRole() string {
	if name := m.from.Object("defaultRole").Text("name"); name != "" {
		return name
	}
	// Keycloak numbers its own past any role of that name in the file.
	listed := byName(m.from.Object("roles").Objects("realm"), "name")
	stem := "default-roles-" + realm.LowerCase(m.from.Text("realm"))
	name := stem
	for n := 1; listed[name] != nil; n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

func (m *merger) builtInRoles() []string {
	return []string{m.defaultRole(), "offline_access", "uma_authorization"}
}

func (m *merger) roleNames() []string {
	names := m.builtInRoles()
	for _, role := range m.from.Object("roles").Objects("realm") {
		names = append(names, role.Text("name"))
	}
	return names
}

// mergeRoles never removes a role: a scope whose gate role is gone opens to everyone.
func (m *merger) mergeRoles() {
	listed := m.from.Object("roles").Objects("realm")
	existing, builtIn := byName(listed, "name"), m.builtInRoles()
	wanted := map[string]realm.Object{}
	for _, role := range m.config.Roles {
		if old := existing[role.Name]; m.owns(old) || old == nil && !slices.Contains(builtIn, role.Name) {
			wanted[role.Name] = withID(realm.Object{"name": role.Name, "attributes": realm.Object{realm.ManagedAttribute: []any{m.config.ID}}}, old)
		}
	}
	for _, role := range listed {
		if name := role.Text("name"); m.owns(role) && wanted[name] == nil {
			wanted[name], m.kept = role, append(m.kept, realm.Ref{Kind: realm.KindRole, Name: name})
		}
	}
	if len(wanted) == 0 {
		return
	}
	m.into["roles"] = m.from.Object("roles").With("realm", mergeList(m.from.Object("roles").List("realm"), wanted, func(role realm.Object) (string, standing) {
		if m.owns(role) {
			return role.Text("name"), sorted
		}
		return "", foreign
	}))
}

package audit

import (
	"cmp"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
)

// offlineScope is gated by a role that every user has by default. It opens no data, so a review passes over it.
const offlineScope = "offline_access"

// holders lists each role that gates a scope or administers the realm, and who holds it.
// Keycloak's many admin roles are listed only where somebody holds them.
func holders(model *access.Model, document realm.Object) ([]Role, []Holder) {
	users := map[string]realm.Object{}
	for _, user := range document.Objects("users") {
		users[user.Text("username")] = user
	}
	var roles []Role
	var rows []Holder
	for ref, role := range rolesThatMatter(model) {
		holdings := model.HoldersOf(ref)
		// ways has, for the role and for each group or role that leads to it, the steps from there.
		ways := map[realm.Ref]string{ref: "assigned directly"}
		for _, h := range holdings {
			if h.Holder.Kind != realm.KindUser {
				ways[h.Holder] = wayName(append([]realm.Ref{h.Holder}, h.Via...), document)
			}
			role.Default = role.Default || h.Holder.Kind == realm.KindRealm
		}
		for _, h := range holdings {
			if h.Holder.Kind != realm.KindUser {
				continue
			}
			user := users[h.Holder.Name]
			row := Holder{User: h.Holder.Name, Client: user.Text("serviceAccountClientId"), Disabled: !user.Bool("enabled"), Role: role.Name, Admin: role.Admin}
			for _, assigned := range assignments(user) {
				if way, leads := ways[assigned]; leads {
					row.Ways = append(row.Ways, way)
				}
			}
			if row.Ways == nil { // a service account that the import is yet to make
				row.Ways = []string{wayName(h.Via, document)}
			}
			rows, role.Holders = append(rows, row), role.Holders+1
		}
		if role.Holders > 0 || role.Default || len(role.Gates) > 0 {
			roles = append(roles, *role)
		}
	}
	slices.SortFunc(roles, func(a, b Role) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(a.Gates, b.Gates))
	})
	slices.SortFunc(rows, func(a, b Holder) int {
		if a.Admin != b.Admin { // the few admins come before the many others
			return map[bool]int{true: -1, false: 1}[a.Admin]
		}
		return cmp.Or(cmp.Compare(a.User, b.User), cmp.Compare(a.Role, b.Role), slices.Compare(a.Ways, b.Ways))
	})
	return roles, rows
}

func rolesThatMatter(model *access.Model) map[realm.Ref]*Role {
	roles := map[realm.Ref]*Role{}
	for _, ref := range model.AdminRoles() {
		roles[ref] = &Role{Name: ref.Name, Admin: true}
	}
	for _, gate := range model.Gates() {
		if gate.Scope == offlineScope {
			continue
		}
		for _, ref := range gate.Roles {
			if roles[ref] == nil {
				roles[ref] = &Role{Name: ref.Name}
			}
			roles[ref].Gates = append(roles[ref].Gates, gate.Scope)
		}
	}
	return roles
}

// assignments returns the roles and groups that a user was given.
func assignments(user realm.Object) []realm.Ref {
	var refs []realm.Ref
	for _, name := range user.Texts("realmRoles") {
		refs = append(refs, realm.Ref{Kind: realm.KindRole, Name: name})
	}
	clientRoles := user.Object("clientRoles")
	for _, client := range clientRoles.Keys() {
		for _, name := range clientRoles.Texts(client) {
			refs = append(refs, realm.Ref{Kind: access.KindClientRole, Name: client + "/" + name})
		}
	}
	for _, path := range user.Texts("groups") {
		refs = append(refs, realm.Ref{Kind: realm.KindGroup, Name: path})
	}
	return refs
}

// shownSteps keeps a way through deeply nested groups readable, and the table linear in the realm.
const shownSteps = 6

func wayName(steps []realm.Ref, document realm.Object) string {
	defaultRole := realm.Ref{Kind: realm.KindRole, Name: document.Object("defaultRole").Text("name")}
	var names []string
	for i, step := range steps {
		switch {
		case i >= shownSteps-1 && i < len(steps)-1:
			names = append(names[:shownSteps-1], "…")
		case step == defaultRole:
			names = append(names, "the default roles")
		case step.Kind == realm.KindGroup:
			names = append(names, stepName(step))
		default:
			names = append(names, "role "+step.Name)
		}
	}
	return strings.Join(names, " → ")
}

func stepName(ref realm.Ref) string {
	if ref.Kind == realm.KindGroup {
		return "group " + ref.Name
	}
	return ref.Name
}

package normal

import (
	"strings"

	"realmsync/pkg/realm"
)

const (
	masterRealm      = "master"
	managementClient = "realm-management"
	// masterClientEnding ends the id of the client by which the master realm manages a realm.
	masterClientEnding = "-realm"
)

// roleName names a realm role, or with a client id a client role.
type roleName struct{ client, name string }

// rolesIn lists the roles in a list of realm roles and a map of client roles.
func rolesIn(holder realm.Object, realmKey, clientKey string) []roleName {
	var roles []roleName
	for _, name := range holder.Texts(realmKey) {
		roles = append(roles, roleName{"", name})
	}
	byClient := holder.Object(clientKey)
	for client := range byClient {
		for _, name := range byClient.Texts(client) {
			roles = append(roles, roleName{client, name})
		}
	}
	return roles
}

func grantedRoles(holder realm.Object) []roleName {
	return rolesIn(holder, "realmRoles", "clientRoles")
}

func admins(document realm.Object) map[string]bool {
	isAdminRole := adminRoles(document)
	grantsAdmin := func(holder realm.Object) bool {
		for _, role := range grantedRoles(holder) {
			if isAdminRole(role) {
				return true
			}
		}
		return false
	}
	adminGroups := map[string]bool{}
	eachGroup(document, "groups", "", func(group realm.Object, parent, path string) {
		adminGroups[path] = adminGroups[parent] || grantsAdmin(group)
	})
	names := map[string]bool{}
	for _, user := range document.Objects("users") {
		isAdmin := grantsAdmin(user)
		for _, group := range user.Texts("groups") {
			isAdmin = isAdmin || adminGroups[group]
		}
		if isAdmin {
			names[user.Text("username")] = true
		}
	}
	return names
}

// adminRoles returns a test for the roles that administer the realm, and the composites that include one.
func adminRoles(document realm.Object) func(roleName) bool {
	inMaster := document.Text("realm") == masterRealm
	administers := func(role roleName) bool {
		if inMaster {
			return strings.HasSuffix(role.client, masterClientEnding) || role == roleName{"", "admin"} || role == roleName{"", "create-realm"}
		}
		return role.client == managementClient
	}
	includedBy := map[roleName][]roleName{}
	var queue []roleName
	note := func(client string, roles []realm.Object) {
		for _, role := range roles {
			for _, part := range rolesIn(role.Object("composites"), "realm", "client") {
				if includedBy[part] = append(includedBy[part], roleName{client, role.Text("name")}); administers(part) {
					queue = append(queue, part)
				}
			}
		}
	}
	roles := document.Object("roles")
	note("", roles.Objects("realm"))
	for client := range roles.Object("client") {
		note(client, roles.Object("client").Objects(client))
	}
	reached := map[roleName]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if role := queue[0]; !reached[role] {
			reached[role] = true
			queue = append(queue, includedBy[role]...)
		}
	}
	return func(role roleName) bool { return reached[role] || administers(role) }
}

// eachGroup visits the groups under a key, each before its subgroups.
func eachGroup(holder realm.Object, key, parent string, visit func(group realm.Object, parent, path string)) {
	for _, group := range holder.Objects(key) {
		path := parent + "/" + group.Text("name")
		visit(group, parent, path)
		eachGroup(group, "subGroups", path, visit)
	}
}

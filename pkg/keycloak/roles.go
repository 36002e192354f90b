package keycloak

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

type role struct {
	object   realm.Object
	client   realm.Object // nil for a realm role
	children []realm.Object
	parents  []*role
}

func (r *role) name() string { return r.object.Text("name") }

// roleIndex holds every role of the realm.
type roleIndex struct {
	all  []*role
	byID map[string]*role
}

// containerPath is where the admin API keeps the roles of a client, or for nil those of the realm.
func (r *reader) containerPath(client realm.Object, pattern string, names ...string) string {
	if client == nil {
		return r.at(pattern, names...)
	}
	return r.at("/clients/%s"+pattern, append([]string{client.Text("id")}, names...)...)
}

func (r *reader) readRoles(client realm.Object) {
	needs := viewClients
	if client == nil {
		needs = viewRealm
	}
	r.list(needs, r.containerPath(client, "/roles?briefRepresentation=false"), func(objects []realm.Object) {
		for _, object := range objects {
			found := &role{object: object, client: client}
			r.roles.all, r.roles.byID[object.Text("id")] = append(r.roles.all, found), found
			if object.Bool("composite") {
				r.list(needs, r.at("/roles-by-id/%s/composites", object.Text("id")), func(children []realm.Object) { found.children = children })
			}
		}
	})
}

// rolesNamed looks up roles that another answer gave.
func (r *reader) rolesNamed(objects []realm.Object) []*role {
	roles := make([]*role, 0, len(objects))
	for _, object := range objects {
		if found := r.roles.byID[object.Text("id")]; found != nil {
			roles = append(roles, found)
		} else {
			r.changed("the role %q is in use, and in no list of roles", object.Text("name"))
		}
	}
	return roles
}

// rolesMapped looks up the roles in an answer of role-mappings or scope-mappings.
func (r *reader) rolesMapped(mappings realm.Object) []*role {
	objects, byClient := mappings.Objects("realmMappings"), mappings.Object("clientMappings")
	for clientID := range byClient {
		objects = append(objects, byClient.Object(clientID).Objects("mappings")...)
	}
	return r.rolesNamed(objects)
}

func (r *reader) nameComposites() {
	for _, parent := range r.roles.all {
		children := r.rolesNamed(parent.children)
		for _, member := range children {
			member.parents = append(member.parents, parent)
		}
		if len(children) > 0 {
			writeRoles(parent.object.Child("composites"), "realm", "client", children)
		}
	}
}

// writeRoles names roles as an export does: a list for the realm's, and an object of lists for clients'.
func writeRoles(into realm.Object, realmField, clientField string, roles []*role) {
	slices.SortFunc(roles, func(a, b *role) int { return strings.Compare(a.name(), b.name()) })
	for _, held := range roles {
		if held.client == nil {
			into.Append(realmField, held.object["name"])
		} else {
			into.Child(clientField).Append(held.client.Text("clientId"), held.object["name"])
		}
	}
}

func (r *reader) storeRoles() {
	roles := realm.Object{"realm": []any{}, "client": realm.Object{}}
	for _, found := range r.roles.all {
		if found.client == nil {
			roles.Append("realm", found.object)
		} else {
			roles.Object("client").Append(found.client.Text("clientId"), found.object)
		}
	}
	r.set("roles", roles)
}

// adminRoles returns the roles that give access to the admin API, themselves or through composites.
func (r *reader) adminRoles() map[*role]bool {
	admin := map[*role]bool{}
	var mark func(*role)
	mark = func(found *role) {
		if !admin[found] {
			admin[found] = true
			for _, parent := range found.parents {
				mark(parent)
			}
		}
	}
	inMaster := r.client.config.Realm == masterRealm
	for _, found := range r.roles.all {
		clientID := found.client.Text("clientId")
		ofMaster := strings.HasSuffix(clientID, "-realm") || clientID == "" && (found.name() == "admin" || found.name() == "create-realm")
		if clientID == adminClient || inMaster && ofMaster {
			mark(found)
		}
	}
	return admin
}

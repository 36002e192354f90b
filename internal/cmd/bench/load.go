package main

import (
	"maps"
	"net/http"
	"net/url"

	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
)

// loader makes a generated realm with one object a request, because an import of 1,000 agents at once passes
// Keycloak's transaction limit. After a failure it does nothing more.
type loader struct {
	server *kctest.Server
	base   string
	roles  realm.Object // each as a mapping names it, by name
	err    error
}

func load(server *kctest.Server, document realm.Object) error {
	l := &loader{server: server, roles: realm.Object{}}
	l.post("", without(document, "clients", "clientScopes", "clientTemplates", "roles", "scopeMappings", "groups", "users"))
	l.base = "/" + url.PathEscape(document.Text("realm"))

	roles := document.Object("roles").Objects("realm")
	for _, role := range roles {
		l.post("/roles", without(role, "composite", "composites"))
	}
	for _, role := range l.get("/roles?briefRepresentation=true") {
		l.roles[role.Text("name")] = role
	}
	for _, role := range roles {
		l.giveRoles("/roles/"+url.PathEscape(role.Text("name"))+"/composites", role.Object("composites").Texts("realm"))
	}
	scopeIDs := map[string]string{}
	for _, scope := range append(document.Objects("clientScopes"), document.Objects("clientTemplates")...) {
		scopeIDs[scope.Text("name")] = l.post("/client-scopes", scope)
	}
	for _, gate := range document.Objects("scopeMappings") {
		l.giveRoles("/client-scopes/"+scopeIDs[gate.Text("clientScope")]+"/scope-mappings/realm", gate.Texts("roles"))
	}
	l.groups("/groups", document.Objects("groups"))
	l.clientsAndUsers(document)
	return l.err
}

func without(object realm.Object, keys ...string) realm.Object {
	object = maps.Clone(object)
	for _, key := range keys {
		delete(object, key)
	}
	return object
}

func (l *loader) call(method, path string, body any) (reply kctest.Reply) {
	if l.err == nil {
		reply, l.err = l.server.Call(method, l.base+path, body)
	}
	return reply
}

func (l *loader) post(path string, body any) (id string) {
	return l.call(http.MethodPost, path, body).ID
}

func (l *loader) get(path string) []realm.Object {
	list, _ := realm.Decode(l.call(http.MethodGet, path, nil).Body)
	return realm.Object{"": list}.Objects("")
}

func (l *loader) giveRoles(path string, names []string) {
	var roles []any
	for _, name := range names {
		roles = append(roles, l.roles[name])
	}
	if roles != nil {
		l.post(path, roles)
	}
}

func (l *loader) groups(path string, groups []realm.Object) {
	for _, group := range groups {
		at := "/groups/" + l.post(path, without(group, "subGroups", "realmRoles"))
		l.giveRoles(at+"/role-mappings/realm", group.Texts("realmRoles"))
		l.groups(at+"/children", group.Objects("subGroups"))
	}
}

// clientsAndUsers sends users through the partial import, which gives them the roles that an import would.
func (l *loader) clientsAndUsers(document realm.Object) {
	for _, client := range document.Objects("clients") {
		l.post("/clients", client)
	}
	for _, user := range document.Objects("users") {
		l.post("/partialImport", realm.Object{"ifResourceExists": "OVERWRITE", "users": []any{user}})
	}
}

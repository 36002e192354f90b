package check

import (
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// names is a set of things that a reference may name.
type names struct {
	has  map[string]bool
	open bool // one has a variable in it, and so may be any
}

func namesOf(nodes []node, fields ...string) names {
	var set names
	for _, n := range nodes {
		for _, field := range fields {
			set.add(n.Text(field))
		}
	}
	return set
}

func (n *names) add(list ...string) {
	if n.has == nil {
		n.has = map[string]bool{}
	}
	for _, name := range list {
		if name != "" {
			n.has[name], n.open = true, n.open || realm.HasVariable(name)
		}
	}
}

func (n names) list() []string { return slices.Collect(maps.Keys(n.has)) }

// lacks reports whether the name is surely not in the set.
func (n names) lacks(name string) bool { return !n.has[name] && !n.open && !realm.HasVariable(name) }

// An inventory holds the names in a realm.
type inventory struct {
	clients, scopes, roles, groups, users, flows, providers names
	clientsOrIDs                                            names
	clientRoles                                             map[string]names
}

func inventoryOf(document realm.Object) *inventory {
	top := node{Object: document}
	found := &inventory{
		clients:     namesOf(top.children("clients"), "clientId"),
		roles:       namesOf(top.children("roles", "realm"), "name"),
		flows:       namesOf(top.children("authenticationFlows"), "alias"),
		providers:   namesOf(top.children("identityProviders"), "alias"),
		clientRoles: map[string]names{},
	}
	found.clients.add(namesOf(append(top.children("applications"), top.children("oauthClients")...), "name").list()...)
	for _, scope := range append(top.children("clientScopes"), top.children("clientTemplates")...) {
		found.scopes.add(realm.ScopeName(scope.Text("name")))
	}
	for _, user := range top.children("users") {
		found.users.add(realm.LowerCase(user.Text("username")), user.Text("id"))
	}
	for _, key := range []string{"application", "client"} {
		for client := range document.Object("roles").Object(key) {
			found.clientRoles[client] = namesOf(top.children("roles", key, client), "name")
		}
	}
	var addGroups func(groups []node, parent string)
	addGroups = func(groups []node, parent string) {
		for _, group := range groups {
			path := parent + "/" + group.Text("name")
			found.groups.add(path)
			addGroups(group.children("subGroups"), path)
		}
	}
	addGroups(top.children("groups"), "")
	return found
}

// stock returns what Keycloak makes of a file that states only the realm's name.
func (s *scan) stock() *inventory {
	if s.stockNames == nil {
		s.stockNames = inventoryOf(s.Baseline.File(realm.Object{"realm": s.Realm.Object["realm"]}, nil).Object)
	}
	return s.stockNames
}

// available returns what exists while the import resolves references: the file's own objects,
// and the built-in ones that Keycloak makes beforehand.
func (s *scan) available() *inventory {
	if s.availableNames != nil {
		return s.availableNames
	}
	document, stock := s.File.Realm, s.stock()
	found := inventoryOf(document)
	declared := maps.Clone(found.clients.has)
	for client := range stock.clients.has {
		late := client == "account-console" && declared["account"] || client == "admin-cli" && declared["realm-management"]
		if s.viaConfigCLI || !declared[client] && !late {
			roles := found.clientRoles[client]
			roles.add(stock.clientRoles[client].list()...)
			found.clientRoles[client] = roles
			found.clients.add(client)
		}
	}
	found.flows.add(stock.flows.list()...)
	found.flows.add("saml ecp") // the admin API, from which baselines come, hides it
	found.scopes.add("offline_access")
	if s.makesStockScopes() {
		found.scopes.add(stock.scopes.list()...)
	}
	found.roles.add("offline_access", document.Object("defaultRole").Text("name"))
	if !document.Has("defaultRole") {
		found.roles.add("default-roles-" + realm.LowerCase(document.Text("realm")))
	}
	if s.viaConfigCLI || document.Text("realm") == "master" {
		found.roles.add("uma_authorization", "admin", "create-realm")
		found.clients.add("master-realm")
	}
	if document.Has("adminPermissionsClient") || document.Bool("adminPermissionsEnabled") {
		found.clients.add("admin-permissions")
	}
	for _, client := range s.byClass["Client"] {
		if hasServiceAccount(client.Object) {
			found.users.add(realm.LowerCase(serviceAccountPrefix + client.Text("clientId")))
		}
	}
	found.clientsOrIDs = namesOf(s.top().children("clients"), "id")
	found.clientsOrIDs.add(found.clients.list()...)
	s.availableNames = found
	return found
}

// groupPath spells a reference to a group as the inventory does.
func groupPath(written string) string {
	return "/" + strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(written, "~/", "/"), "/"), "/")
}

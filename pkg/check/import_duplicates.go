package check

import (
	"fmt"
	"strings"

	"realmsync/pkg/realm"
)

func findDuplicateNames(s *scan) {
	top := s.top()
	s.distinct(top.children("clients"), "clientId", nil)
	s.distinct(s.fileScopes(), "name", realm.ScopeName)
	s.distinct(top.children("roles", "realm"), "name", nil)
	s.distinct(top.children("groups"), "name", nil)
	s.distinct(top.children("users"), "username", realm.LowerCase)
	s.distinct(top.children("identityProviders"), "alias", nil)
	s.distinct(top.children("requiredActions"), "alias", nil)
	s.distinct(top.children("clientProfiles", "profiles"), "name", nil)
	s.distinct(top.children("organizations"), "name", nil)
	s.distinct(top.children("organizations"), "alias", nil)
	s.distinct(s.byClass["OrganizationDomain"], "name", nil)
	if !top.Bool("duplicateEmailsAllowed") {
		s.distinct(top.children("users"), "email", realm.LowerCase)
	}
	for client := range top.Object.Object("roles").Object("client") {
		s.distinct(top.children("roles", "client", client), "name", nil)
	}
	for _, group := range s.byClass["Group"] {
		s.distinct(group.children("subGroups"), "name", nil)
	}
	for _, holder := range append(top.children("clients"), s.fileScopes()...) {
		s.distinctWithin(holder.children("protocolMappers"), "protocol")
	}
	s.distinctWithin(top.children("identityProviderMappers"), "identityProviderAlias")
	for _, class := range []string{"ClientScope", "ProtocolMapper", "Group", "User", "AuthenticationFlow", "ComponentExport"} {
		s.distinct(s.byClass[class], "id", nil)
	}
	s.distinct(top.children("clients"), "id", nil)
	s.distinct(top.children("roles", "realm"), "id", nil)
	s.findBuiltInTwins()
}

// distinct reports each node whose field, once Keycloak has respelled it, an earlier node has too.
func (s *scan) distinct(nodes []node, field string, respell func(string) string) {
	if len(nodes) < 2 {
		return
	}
	seen := make(map[string]bool, len(nodes))
	for _, n := range nodes {
		name := n.Text(field)
		if respell != nil {
			name = respell(name)
		}
		if seen[name] && name != "" {
			s.fault(duplicateName, n.at.Key(field), fmt.Sprintf("the %s %q comes twice in %s", field, name, fieldName(n.at)), "")
		}
		seen[name] = true
	}
}

// distinctWithin is distinct by name, among the nodes that agree on a field.
func (s *scan) distinctWithin(nodes []node, field string) {
	groups := map[string][]node{}
	for _, n := range nodes {
		groups[n.Text(field)] = append(groups[n.Text(field)], n)
	}
	for _, group := range groups {
		s.distinct(group, "name", nil)
	}
}

// findBuiltInTwins reports what the file declares while Keycloak makes it as well.
func (s *scan) findBuiltInTwins() {
	top := s.top()
	clients := namesOf(top.children("clients"), "clientId")
	accounts := map[string]bool{}
	for _, client := range top.children("clients") {
		accounts[realm.LowerCase(serviceAccountPrefix+client.Text("clientId"))] = hasServiceAccount(client.Object)
	}
	for _, user := range top.children("users") {
		delete(accounts, realm.LowerCase(serviceAccountPrefix+user.Text("serviceAccountClientId")))
	}
	if s.viaConfigCLI {
		return // it updates what exists
	}
	for _, user := range top.children("users") {
		if name := realm.LowerCase(user.Text("username")); accounts[name] {
			s.fault(duplicateName, user.at.Key("username"), fmt.Sprintf("Keycloak makes a service account named %q by itself", name),
				fmt.Sprintf(`Add "serviceAccountClientId": %q to the user.`, strings.TrimPrefix(name, serviceAccountPrefix)))
		}
	}
	for _, client := range top.children("clients") {
		if client.Text("clientId") == "account-console" && !clients.has["account"] {
			s.fault(duplicateName, client.at.Key("clientId"), "Keycloak makes account-console by itself, along with account",
				"Declare the client account too, or neither.")
		}
	}
	for client := range top.Object.Object("roles").Object("client") {
		for _, role := range top.children("roles", "client", client) {
			if !clients.has[client] && s.stock().clientRoles[client].has[role.Text("name")] {
				s.fault(duplicateName, role.at.Key("name"), fmt.Sprintf("Keycloak makes the role %q of %s by itself", role.Text("name"), client),
					"Remove the role, or declare the whole client.")
			}
		}
	}
	for _, scope := range s.fileScopes() {
		if name := realm.ScopeName(scope.Text("name")); s.makesStockScopes() && s.stock().scopes.has[name] {
			s.fault(duplicateName, scope.at.Key("name"), fmt.Sprintf("Keycloak makes the scope %q by itself in this file", name),
				"Remove the scope, or declare every built-in scope under clientScopes without CreateDefaultClientScopes.")
		}
	}
}

// fileScopes returns the client scopes that the import takes from the file.
func (s *scan) fileScopes() []node {
	if s.File.Realm.Has("clientTemplates") {
		return s.top().children("clientTemplates")
	}
	return s.top().children("clientScopes")
}

func (s *scan) makesStockScopes() bool {
	return s.viaConfigCLI || s.Baseline.MakesStockScopes(s.File.Realm)
}

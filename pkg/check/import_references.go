package check

import (
	"fmt"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// maxSuggestions bounds the searches for a likely name, each of which reads a whole set.
const maxSuggestions = 50

func (s *scan) suggestAmong(name string, among names) string {
	if s.suggestions++; s.suggestions > maxSuggestions {
		return ""
	}
	return suggest(name, among.list())
}

// need reports a name that a set lacks, and returns whether all is well.
func (s *scan) need(code, what, name string, among names, at realm.Path) bool {
	if !among.lacks(name) {
		return true
	}
	s.fault(code, at, fmt.Sprintf("%s names the %s %q, which the file does not declare", fieldName(at), what, name), s.suggestAmong(name, among))
	return false
}

// needEach is need for the text, or each of the texts, under a field.
func (s *scan) needEach(code, what string, n node, field string, among names, respell func(string) string) {
	for i, name := range n.Texts(field) {
		if respell != nil {
			name = respell(name)
		}
		s.need(code, what, name, among, n.at.Key(field).Index(i))
	}
}

var flowBindings = []string{
	"browserFlow", "registrationFlow", "directGrantFlow", "resetCredentialsFlow",
	"clientAuthenticationFlow", "dockerAuthenticationFlow", "firstBrokerLoginFlow",
}

func findDanglingReferences(s *scan) {
	top, known := s.top(), s.available()
	s.followRoles()
	s.followFlows()
	if top.Has("groups") {
		s.needEach(danglingRef, "group", top, "defaultGroups", known.groups, groupPath)
	}
	for _, user := range top.children("users") {
		s.needEach(danglingRef, "group", user, "groups", known.groups, groupPath)
		s.needEach(danglingRef, "client", user, "serviceAccountClientId", known.clients, nil)
	}
	for _, consent := range s.byClass["UserConsent"] {
		s.needEach(danglingRef, "client", consent, "clientId", known.clients, nil)
	}
	for _, organization := range top.children("organizations") {
		for _, member := range organization.children("members") {
			s.needEach(danglingRef, "user", member, "username", known.users, realm.LowerCase)
		}
		for _, provider := range organization.children("identityProviders") {
			s.needEach(danglingRef, "identity provider", provider, "alias", known.providers, nil)
		}
	}
	profiles := namesOf(top.children("clientProfiles", "profiles"), "name")
	profiles.add(strings.Fields(s.schema.Providers["client profile"])...)
	for _, policy := range top.children("clientPolicies", "policies") {
		if !slices.Contains(s.skipped, "clientPolicies") {
			s.needEach(danglingRef, "client profile", policy, "profiles", profiles, nil)
		}
	}
	for _, client := range top.children("clients") {
		if client.Bool("authorizationServicesEnabled") {
			s.followAuthorization(client.child("authorizationSettings"))
		}
	}
}

func (s *scan) followRoles() {
	top, known := s.top(), s.available()
	// byClient follows an object whose keys are clients and whose values are lists of their roles.
	byClient := func(code string, n node) {
		for _, client := range n.Keys() {
			if s.need(danglingRef, "client", client, known.clients, n.at.Key(client)) && code != "" {
				s.needEach(code, "role", n, client, s.rolesOf(client, code), strings.TrimSpace)
			}
		}
	}
	byClient("", top.child("roles").child("client"))
	byClient("", top.child("clientScopeMappings"))
	for _, composites := range s.byClass["Composites"] {
		if composites.at[0] == "roles" {
			s.needEach(danglingRef, "role", composites, "realm", known.roles, nil)
			byClient(danglingRef, composites.child("client"))
		}
	}
	var granted names
	granted.add(append(known.roles.list(), "uma_authorization")...)
	granted.add(top.Texts("defaultRoles")...)
	for _, holder := range slices.Concat(top.children("users"), s.byClass["Group"]) {
		s.needEach(roleCreated, "role", holder, "realmRoles", granted, strings.TrimSpace)
		byClient(roleCreated, holder.child("clientRoles"))
	}
	// Keycloak takes a client where it finds no scope of the name.
	var holders names
	holders.add(slices.Concat(known.scopes.list(), known.clients.list())...)
	for _, mapping := range s.byClass["ScopeMapping"] {
		switch {
		case mapping.Has("client"):
			s.needEach(danglingRef, "client", mapping, "client", known.clients, nil)
		case mapping.Has("clientScope") || mapping.Has("clientTemplate"):
			s.need(danglingRef, "client scope", realm.MappingHolder(mapping.Object).Name, holders, mapping.at.Key("clientScope"))
		default:
			s.fault(missingField, mapping.at, `a scope mapping has neither "client" nor "clientScope"`, "")
		}
		if mapping.at[0] == "scopeMappings" {
			s.needEach(roleCreated, "role", mapping, "roles", granted, strings.TrimSpace)
		} else if known.clients.has[mapping.at[1]] {
			s.needEach(roleCreated, "role", mapping, "roles", s.rolesOf(mapping.at[1], roleCreated), strings.TrimSpace)
		}
	}
}

// rolesOf returns the roles of a client that a reference under the given rule may name.
func (s *scan) rolesOf(client, code string) names {
	roles := s.available().clientRoles[client]
	// The admin clients of master are not in a baseline, and a grant may name a built-in role that comes later.
	roles.open = roles.open || client == "master-realm" && len(roles.has) == 0 ||
		code == roleCreated && s.stock().clients.has[client] && len(roles.has) == 0
	return roles
}

func (s *scan) followFlows() {
	top, known := s.top(), s.available()
	for _, binding := range flowBindings {
		s.needEach(danglingRef, "flow", top, binding, known.flows, nil)
	}
	for _, provider := range top.children("identityProviders") {
		s.needEach(danglingRef, "flow", provider, "firstBrokerLoginFlowAlias", known.flows, nil)
		s.needEach(danglingRef, "flow", provider, "postBrokerLoginFlowAlias", known.flows, nil)
	}
	// Keycloak makes its own flows only after it has read the file's.
	declared, overrides := namesOf(top.children("authenticationFlows"), "alias"), namesOf(top.children("authenticationFlows"), "id")
	if s.viaConfigCLI {
		declared = known.flows
		overrides.add(declared.list()...)
	}
	configs := namesOf(top.children("authenticatorConfig"), "alias")
	for _, execution := range s.byClass["AuthenticationExecutionExport"] {
		s.needEach(danglingRef, "flow", execution, "flowAlias", declared, nil)
		s.needEach(danglingRef, "authenticator configuration", execution, "authenticatorConfig", configs, nil)
	}
	for _, client := range top.children("clients") {
		bindings := client.child("authenticationFlowBindingOverrides")
		for _, binding := range bindings.Keys() {
			s.needEach(danglingRef, "flow id", bindings, binding, overrides, nil)
		}
	}
}

// followAuthorization follows a resource server's policies, whose references are JSON inside text.
func (s *scan) followAuthorization(server node) {
	scopes := namesOf(server.children("scopes"), "name", "id")
	for _, resource := range server.children("resources") {
		scopes.add(namesOf(resource.children("scopes"), "name").list()...)
		if owner := resource.Object.Object("owner").Text("id") + resource.Text("owner"); owner != "" && resource.Object.Object("owner").Text("name") == "" {
			s.need(danglingRef, "user", realm.LowerCase(owner), s.available().users, resource.at.Key("owner"))
		}
	}
	resources := namesOf(server.children("resources"), "name", "_id")
	resources.open = resources.open || server.Has("authorizationSchema") // admin permissions name the realm's objects
	clients := s.available().clientsOrIDs
	targets := []struct {
		key, what string
		among     names
	}{
		{"applyPolicies", "policy", namesOf(server.children("policies"), "name", "id")},
		{"resources", "resource", resources},
		{"scopes", "scope", scopes},
		{"users", "user", s.available().users},
		{"clients", "client", clients},
	}
	for _, policy := range server.children("policies") {
		for _, target := range targets {
			decoded, _ := realm.Decode([]byte(policy.Object.Object("config").Text(target.key)))
			list, _ := decoded.([]any)
			for _, item := range list {
				name := realm.Text(item)
				if target.key == "users" {
					name = realm.LowerCase(name)
				}
				s.need(danglingRef, target.what, name, target.among, policy.at.Key("config", target.key))
			}
		}
	}
}

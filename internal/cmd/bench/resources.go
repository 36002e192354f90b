package main

import (
	"maps"
	"strings"

	"realmsync/pkg/realm"
)

// fields is open-ended JSON for OpenTofu.
type fields map[string]any

// resource is one flat resource block, with the id under which the provider knows it.
// Blocks name each other by literal ids, so that OpenTofu has no dependency to wait for.
type resource struct {
	kind, id string
	fields   fields
}

type translation struct {
	realm     string
	roleIDs   map[string]string
	groupIDs  map[string]string
	resources []resource
}

// resourcesOf states, in the provider's terms, each object that the file holds. Their ids come from a reading.
// Built-in objects and the realm's settings are left out, though realmsync compares them too.
func resourcesOf(file, live realm.Object) []resource {
	t := &translation{realm: live.Text("realm"), roleIDs: map[string]string{}, groupIDs: map[string]string{}}
	stated := func(key, name string, fileSide, liveSide realm.Object) (found []realm.Object) {
		names := map[string]bool{}
		for _, object := range fileSide.Objects(key) {
			names[object.Text(name)] = true
		}
		for _, object := range liveSide.Objects(key) {
			if names[object.Text(name)] {
				found = append(found, object)
			}
		}
		return found
	}
	for _, role := range live.Object("roles").Objects("realm") {
		t.roleIDs[role.Text("name")] = role.Text("id")
	}
	for _, role := range stated("realm", "name", file.Object("roles"), live.Object("roles")) {
		t.add("role", role.Text("id"), fields{
			"name": role.Text("name"), "description": role.Text("description"), "composite_roles": lookUp(t.roleIDs, role.Object("composites").Texts("realm")),
		})
	}
	scopeIDs := map[string]string{}
	for _, scope := range stated("clientScopes", "name", file, live) {
		scopeIDs[scope.Text("name")] = scope.Text("id")
		t.scope(scope)
	}
	for _, gate := range stated("scopeMappings", "clientScope", file, live) {
		for _, role := range lookUp(t.roleIDs, gate.Texts("roles")) {
			scope := scopeIDs[gate.Text("clientScope")]
			t.add("generic_role_mapper", t.realm+"/client-scope/"+scope+"/scope-mappings//"+role, fields{"client_scope_id": scope, "role_id": role})
		}
	}
	for _, client := range stated("clients", "clientId", file, live) {
		t.client(client)
	}
	t.groups(live.Objects("groups"), "", "")
	for _, user := range stated("users", "username", file, live) {
		t.user(user)
	}
	return t.resources
}

func (t *translation) add(kind, id string, f fields) {
	f["realm_id"] = t.realm
	for key, value := range f {
		if value == "" {
			delete(f, key)
		}
	}
	t.resources = append(t.resources, resource{"keycloak_" + kind, id, f})
}

func lookUp(ids map[string]string, names []string) []string {
	found := []string{}
	for _, name := range names {
		found = append(found, ids[name])
	}
	return found
}

// ownAttributes returns the attributes for which the provider has no setting of its own.
func ownAttributes(object realm.Object) realm.Object {
	attributes := maps.Clone(object.Object("attributes"))
	maps.DeleteFunc(attributes, func(key string, _ any) bool { return !strings.HasPrefix(key, "realmsync.") })
	return attributes
}

func (t *translation) scope(scope realm.Object) {
	t.add("openid_client_scope", scope.Text("id"), fields{
		"name": scope.Text("name"), "description": scope.Text("description"), "extra_config": ownAttributes(scope),
		"include_in_token_scope": scope.Attribute("include.in.token.scope") == "true",
	})
	t.mappers(scope, "client_scope_id")
}

func (t *translation) mappers(parent realm.Object, parentField string) {
	for _, mapper := range parent.Objects("protocolMappers") {
		t.add("generic_protocol_mapper", mapper.Text("id"), fields{
			parentField: parent.Text("id"), "name": mapper.Text("name"), "protocol": mapper.Text("protocol"),
			"protocol_mapper": mapper.Text("protocolMapper"), "config": mapper.Object("config"),
		})
	}
}

func (t *translation) client(client realm.Object) {
	id, access := client.Text("id"), "CONFIDENTIAL"
	if client.Bool("publicClient") {
		access = "PUBLIC"
	}
	f := fields{
		"client_id": client.Text("clientId"), "access_type": access, "description": client.Text("description"),
		"extra_config": ownAttributes(client), "pkce_code_challenge_method": client.Attribute("pkce.code.challenge.method"),
	}
	for setting, field := range map[string]string{
		"enabled": "enabled", "full_scope_allowed": "fullScopeAllowed", "standard_flow_enabled": "standardFlowEnabled",
		"service_accounts_enabled": "serviceAccountsEnabled", "direct_access_grants_enabled": "directAccessGrantsEnabled",
	} {
		f[setting] = client.Bool(field)
	}
	for setting, attribute := range map[string]string{
		"standard_token_exchange_enabled": "standard.token.exchange.enabled", "use_refresh_tokens": "use.refresh.tokens",
		"backchannel_logout_session_required": "backchannel.logout.session.required",
	} {
		f[setting] = client.Attribute(attribute) == "true"
	}
	if uris := client.Texts("redirectUris"); len(uris) > 0 {
		f["valid_redirect_uris"] = uris
	}
	t.add("openid_client", id, f)
	t.mappers(client, "client_id")
	t.add("openid_client_default_scopes", t.realm+"/"+id, fields{"client_id": id, "default_scopes": client.Texts("defaultClientScopes")})
	if optional := client.Texts("optionalClientScopes"); len(optional) > 0 {
		t.add("openid_client_optional_scopes", t.realm+"/"+id, fields{"client_id": id, "optional_scopes": optional})
	}
}

func (t *translation) groups(groups []realm.Object, parentID, parentPath string) {
	for _, group := range groups {
		id, path := group.Text("id"), parentPath+"/"+group.Text("name")
		t.groupIDs[path] = id
		t.add("group", id, fields{"name": group.Text("name"), "parent_id": parentID})
		if roles := group.Texts("realmRoles"); len(roles) > 0 {
			t.add("group_roles", t.realm+"/"+id, fields{"group_id": id, "role_ids": lookUp(t.roleIDs, roles)})
		}
		t.groups(group.Objects("subGroups"), id, path)
	}
}

func (t *translation) user(user realm.Object) {
	id := user.Text("id")
	if !user.Has("serviceAccountClientId") {
		t.add("user", id, fields{
			"username": user.Text("username"), "enabled": user.Bool("enabled"), "email": user.Text("email"),
			"email_verified": user.Bool("emailVerified"), "first_name": user.Text("firstName"), "last_name": user.Text("lastName"),
		})
	}
	if roles := user.Texts("realmRoles"); len(roles) > 0 {
		t.add("user_roles", t.realm+"/"+id, fields{"user_id": id, "role_ids": lookUp(t.roleIDs, roles)})
	}
	if groups := user.Texts("groups"); len(groups) > 0 {
		t.add("user_groups", t.realm+"/"+id, fields{"user_id": id, "group_ids": lookUp(t.groupIDs, groups)})
	}
}

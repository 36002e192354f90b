package declare

import (
	"slices"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// The attributes that carry a declaration's own keys into the realm. Lists are joined with AttributeSeparator.
const (
	NameAttribute             = "realmsync.name"
	FrameworkAttribute        = "realmsync.framework"
	LimitsAttribute           = "realmsync.limits" // name=value, name=value
	OwnerAttribute            = "realmsync.owner"
	DescriptionAttribute      = "realmsync.description"
	SecretSharedWithAttribute = "realmsync.secret_shared_with" // client ids, or the names of outside holders
	URLAttribute              = "realmsync.url"                // on an audience scope
	AttributeSeparator        = "##"
)

// declaredBy maps a client's fields and attributes to the keys that decide them.
var declaredBy = map[string]string{
	"clientId": "client_id", "secret": "client_id", "enabled": "enabled", "publicClient": "public", "webOrigins": "public",
	"redirectUris": "redirect_uris", "post.logout.redirect.uris": "post_logout_uris", "access.token.lifespan": "token_lifespan",
	"standardFlowEnabled": "surfaces", "serviceAccountsEnabled": "surfaces",
	"standard.token.exchange.enabled": "surfaces", "pkce.code.challenge.method": "surfaces",
	"defaultClientScopes": "scopes", "optionalClientScopes": "scopes", realm.PartServiceAccount: "service_account_roles",
	"name": "name", NameAttribute: "name", FrameworkAttribute: "framework", LimitsAttribute: "limits", OwnerAttribute: "owner",
	DescriptionAttribute: "description", SecretSharedWithAttribute: "secret_shared_with",
}

// Key returns the declaration key that decides a path in a client, or "" if none can.
func Key(path ...string) string {
	if len(path) > 1 && path[0] == "attributes" {
		path = path[1:]
	}
	if len(path) == 0 {
		return ""
	}
	return declaredBy[path[0]]
}

// Origin returns the line that declares an object, or the part of it at path, such as
// ("optionalClientScopes", "sales:write"). For a part that is not declared, it returns the line nearest to where
// it would be. It returns no position for an object that nothing declares, and is safe on a nil Estate.
func (e *Estate) Origin(ref realm.Ref, path ...string) problem.Position {
	if e == nil {
		return problem.Position{}
	}
	last := ""
	if len(path) > 0 {
		last = path[len(path)-1]
	}
	switch ref.Kind {
	case realm.KindClient:
		if agent := e.byClientID[ref.Name]; agent != nil {
			return e.clientOrigin(agent, Key(path...), last)
		}
		for _, scope := range e.Scopes {
			if scope.Narrowed && scope.Audience == ref.Name {
				return scope.Position
			}
		}
	case realm.KindUser:
		if clientID, ok := strings.CutPrefix(ref.Name, "service-account-"); ok && e.byClientID[clientID] != nil {
			return e.byClientID[clientID].Position("service_account_roles", last)
		}
	case realm.KindClientScope:
		return e.scopeOrigin(ref.Name, path, last)
	case realm.KindRole:
		if _, isListed := e.Config.lines[placeKey([]string{"roles", ref.Name})]; isListed {
			return e.Config.Position("roles", ref.Name)
		}
	}
	return problem.Position{}
}

func (e *Estate) clientOrigin(agent *Agent, key, item string) problem.Position {
	if key != "scopes" {
		return agent.Position(key, item)
	}
	if link, isLinked := agent.Link(item); isLinked {
		return agent.Position(link.Key, link.Item)
	}
	scope := e.scopes[item]
	switch _, isCall := calleeOf(item); {
	case slices.Contains(e.Config.BaseScopes, item):
		return e.Config.Position("base_scopes", item)
	case isCall:
		key = "a2a_calls"
	case scope != nil && scope.Audience != "":
		key = e.servers[scope.Resources[0]].key
	case strings.HasPrefix(item, "mcp-") && strings.HasSuffix(item, "-audience"):
		key = "mcp_servers"
	}
	return agent.Position(key)
}

func (e *Estate) scopeOrigin(name string, path []string, item string) problem.Position {
	scope := e.scopes[name]
	switch {
	case scope == nil:
		return problem.Position{}
	case len(path) > 0 && path[0] == realm.PartScopeMappings && slices.Contains(scope.Gates, item):
		return e.Config.Position("roles", item, name)
	case len(path) > 0 && path[0] == realm.PartScopeMappings && len(scope.Gates) > 0:
		return e.Config.Position("roles", scope.Gates[0], name)
	case len(path) > 0 && path[0] == realm.PartScopeMappings:
		return e.Config.Position("roles")
	case len(path) > 1 && slices.Contains(scope.Claims, path[1]):
		return e.Config.Position("resources", scope.Resources[0], "claims", path[1])
	}
	return scope.Position
}

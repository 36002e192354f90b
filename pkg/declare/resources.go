package declare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/access"
)

// isIdentityScope reports whether OpenID Connect or Keycloak defines the scope. Those guard no resource.
func isIdentityScope(name string) bool {
	switch name {
	case "profile", "email", "address", "phone", "offline_access", "basic", "roles", "acr", "web-origins", "organization", "microprofile-jwt":
		return true
	}
	return false
}

// Resources returns the table that the access model needs, sorted by name. It is safe on a nil Estate.
//
// Where the configuration lists none, each server that an agent names is one, and the scope x:read belongs to x.
// A scope that fits no server still counts as data: it gets a resource with no audience.
func (e *Estate) Resources() []access.Resource {
	if e == nil {
		return nil
	}
	table := map[string]access.Resource{}
	for _, listed := range e.Config.Resources {
		table[listed.Name] = access.Resource{Name: listed.Name, Audience: cmp.Or(e.Config.Fill(listed.Audience), defaultAudience(listed.Name, "mcp_servers")), Scopes: listed.Scopes}
	}
	for name, s := range e.servers {
		table[name] = access.Resource{Name: name, Audience: e.Config.Fill(s.scope.Audience), Scopes: table[name].Scopes}
	}
	for _, scope := range e.Scopes {
		if scope.Audience == "" && len(scope.Resources) == 0 && !isIdentityScope(scope.Name) {
			name, _, _ := strings.Cut(scope.Name, ":")
			table[name] = access.Resource{Name: name, Audience: table[name].Audience, Scopes: append(table[name].Scopes, scope.Name)}
		}
	}
	return slices.SortedFunc(maps.Values(table), func(a, b access.Resource) int { return cmp.Compare(a.Name, b.Name) })
}

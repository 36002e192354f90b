package access_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
)

var shopResources = []access.Resource{{Name: "sales", Audience: "mcp-sales", Scopes: []string{"sales:read", "sales:write"}}}

// shop is a small estate: chat → assistant → ventes ⇄ stock, where ventes holds the sales data and stock runs alone too.
func shop() object {
	client := func(id string, optional ...any) object {
		return object{
			"clientId": id, "secret": id, "enabled": true, "standardFlowEnabled": false, "fullScopeAllowed": false,
			"attributes":          object{"standard.token.exchange.enabled": "true", realm.ManagedAttribute: "shop"},
			"defaultClientScopes": list{}, "optionalClientScopes": append(list{}, optional...),
		}
	}
	chat := client("chat").With("attributes", object{}).With("standardFlowEnabled", true).With("redirectUris", list{redirectURI})
	return object{
		"realm": "shop", "enabled": true, "passwordPolicy": "hashAlgorithm(pbkdf2-sha256) and hashIterations(1)",
		"clients": list{
			chat.With("defaultClientScopes", list{"assistant-audience"}), client("assistant", "ventes-audience"),
			client("ventes", "stock-audience", "mcp-sales-audience", "sales:read", "sales:write"),
			client("stock", "ventes-audience").With("serviceAccountsEnabled", true),
		},
		"clientScopes": list{
			audienceScope("assistant"), audienceScope("ventes"), audienceScope("stock"), audienceScope("mcp-sales"),
			object{"name": "sales:read", "protocol": "openid-connect"}, object{"name": "sales:write", "protocol": "openid-connect"},
		},
		"roles":         object{"realm": list{object{"name": "writer"}, object{"name": "manager", "composites": object{"realm": list{"writer"}}}}},
		"scopeMappings": list{object{"clientScope": "sales:write", "roles": list{"writer"}}},
		"groups":        list{object{"name": "sales", "realmRoles": list{"manager"}, "subGroups": list{object{"name": "emea"}}}},
		"users":         list{person("alice"), person("bob").With("groups", list{"/sales/emea"})},
	}
}

func person(name string) object {
	return object{
		"username": name, "enabled": true, "email": name + "@example.test", "firstName": "A", "lastName": "B",
		"credentials": list{object{"type": "password", "value": password}},
	}
}

func audienceScope(audience string) object {
	return object{
		"name": audience + "-audience", "protocol": "openid-connect",
		"protocolMappers": list{mapper("aud", "audience", "included.custom.audience", audience)},
	}
}

// named finds an item in one of a realm's lists.
func named(document object, key, name string) object {
	items := document.Objects(key)
	return items[slices.IndexFunc(items, func(item object) bool { return realm.ItemName(item) == name })]
}

func drop(holder object, key, name string) {
	holder[key] = slices.DeleteFunc(holder.List(key), func(item any) bool { return realm.ItemName(item) == name })
}

func words(text string) []string { return strings.Fields(text) }

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("missing %q in:\n%s", part, text)
	}
}

func withPolicy(document object, executor string, conditions ...any) object {
	document["clientProfiles"] = object{"profiles": list{object{"name": "p", "executors": list{object{"executor": executor}}}}}
	document["clientPolicies"] = object{"policies": list{object{"name": "down", "enabled": true, "profiles": list{"p"}, "conditions": conditions}}}
	return document
}

func downscoped(document object) object {
	return withPolicy(document, "downscope-assertion-grant-enforcer", object{"condition": "any-client"})
}

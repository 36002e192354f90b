package merge_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRemovalKeepsRolesAndNamedScopes(t *testing.T) {
	const linked = `"clients": [{"clientId": "legacy", "optionalClientScopes": ["sales:write"]}]`
	for name, naming := range map[string]string{
		"a client":        linked,
		"the realm":       `"defaultOptionalClientScopes": ["sales:write"]`,
		"a client policy": `"clientPolicies": {"policies": [{"name": "p", "conditions": [{"configuration": {"scopes": ["sales:write"]}}]}]}`,
		"JSON in text":    `"clients": [{"clientId": "api", "authorizationSettings": {"policies": [{"config": {"clientScopes": "[{\"id\":\"sales:write\"}]"}}]}}]`,
	} {
		t.Run(name, func(t *testing.T) {
			before := apply(t, file(t, `{"realm": "r", `+naming+`}`), sales, idle, seller)
			after := apply(t, before, config, idle)
			expect(t, after, map[string]string{"clientScopes": "sales:write", "roles realm": "writer", "scopeMappings": "#1", "users": "absent", "clients seller": "absent"})
			result := must(try(t, before, config, idle))(t)
			if got := fmt.Sprint(result.Kept, result.Since(before.Realm).Removed); got != "[role/writer client-scope/sales:write] [client/seller client-scope/mcp-sales-audience]" {
				t.Errorf("kept and removed: %s", got)
			}
		})
	}
}

func TestRemovedClientLeavesNothingThatFailsTheImport(t *testing.T) {
	const around = `{"realm": "r", "roles": {"client": {"seller": [%s], "api": [{"name": "read"}]}},
		"scopeMappings": [{"client": "seller", "roles": ["a"]}, {"client": "api", "roles": ["a"]}],
		"clientScopeMappings": {"api": [{"client": "seller", "roles": ["read"]}]}}`
	before := apply(t, file(t, fmt.Sprintf(around, "")), config, idle, seller)
	expect(t, before, map[string]string{"scopeMappings": "#1 #2", "clientScopeMappings api": "#1"})
	expect(t, apply(t, before, config, idle), map[string]string{"scopeMappings": "#1", "clientScopeMappings api": "absent", "roles client seller": "absent", "roles client api": "read"})
	refused(t, apply(t, file(t, fmt.Sprintf(around, `{"name": "own"}`)), config, idle, seller), config, []string{idle}, "hand-written roles", "enabled: false")
}

func TestNoDeclarationsRemoveNothing(t *testing.T) {
	managed := apply(t, file(t, bare), sales, seller)
	refused(t, managed, sales, nil, "found no declarations", "4 objects")
	if other := strings.Replace(sales, "id: x", "id: y", 1); apply(t, managed, other) != managed {
		t.Error("a folder with no declarations and no objects changed the file")
	}
}

func TestCollisions(t *testing.T) {
	byHand := file(t, `{"realm": "r", "clients": [{"clientId": "seller"}, {"clientId": "old", "secret": "${IDLE_SECRET}"}],
		"users": [{"username": "Service-Account-robot"}]}`)
	refused(t, byHand, config, []string{seller, idle, "name: robot\nsurfaces: [autonomous]", "name: account\nsurfaces: [frontend]\nadopt: true"},
		"a.yaml:1: the client \"seller\" already exists at realm.json:1", "adopt: true", "b.yaml:1: the secret variable IDLE_SECRET",
		"realm.json:2: the user", "d.yaml:1: \"account\" is one of Keycloak's own")
	theirs := apply(t, file(t, bare), config, idle)
	refused(t, theirs, "id: y", []string{idle}, `managed by "x"`)
	expect(t, apply(t, theirs, "id: y\nkeycloak: '26.6'", seller), map[string]string{"clients": "idle seller"})
	refused(t, file(t, `{"realm": "r", "clients": "${CLIENTS}"}`), config, []string{idle}, "must add to clients")
}

func TestAdoptedClient(t *testing.T) {
	before := file(t, `{"realm": "r",
  "clients": [
    {"id": "c-1", "clientId": "seller", "secret": "written-by-hand", "implicitFlowEnabled": true},
    {"clientId": "made-up"},
    {"clientId": "other"}
  ],
  "users": [{"id": "u-1", "username": "service-account-seller", "serviceAccountClientId": "seller", "realmRoles": ["admin"]}]}`)
	agents := []string{seller + "adopt: true", idle, "name: made-up\nsurfaces: [conversational]\nadopt: true"}
	after := apply(t, before, config, agents...)
	expect(t, after, map[string]string{
		"clients": "seller made-up other idle", "clients seller id": "c-1", "clients seller implicitFlowEnabled": "false", "clients made-up secret": "absent",
		"users service-account-seller id": "u-1", "users service-account-seller realmRoles": "default-roles-r",
	})
	if !strings.Contains(string(after.Bytes()), `"written-by-hand"`) {
		t.Error("the secret was not kept")
	}
	if got := fmt.Sprint(must(try(t, after, config, agents...))(t).Since(before.Realm)); got != "{[client/made-up client/seller] [] [{IDLE_SECRET idle}]}" {
		t.Errorf("got %s", got)
	}
	agents[0] = seller
	expect(t, apply(t, after, config, agents...), map[string]string{"clients seller secret": "${SELLER_SECRET}"})
}

func TestHandWrittenScopeIsCheckedAndLeftAlone(t *testing.T) {
	lacking := file(t, `{"realm": "r", "attributes": {"CreateDefaultClientScopes": "true"}, "clientScopes": [
  {"name": "sales:write", "attributes": {"include.in.token.scope": "false"}},
  {"name": "mcp-sales-audience", "id": "s-1"}],
  "clientScopeMappings": {"account": [{"clientScope": "sales:write", "roles": ["view-profile"]}]}}`)
	refused(t, lacking, sales, []string{seller}, `realmsync.yaml:5: the hand-written scope sales:write (realm.json:2) lacks the role gate "writer"`,
		"include.in.token.scope", `the audience "mcp-sales"`, `the claim "employeeNumber"`, "give the resource sales `adopt: true`")

	adopted := apply(t, lacking, strings.Replace(sales, "claims:", "adopt: true, claims:", 1), seller)
	expect(t, adopted, map[string]string{"clientScopes mcp-sales-audience id": "s-1", "scopeMappings": "#1", "clientScopeMappings account": "absent"})

	// To another id the same scopes are hand-written, and complete.
	shared := apply(t, adopted, strings.Replace(sales, "id: x", "id: y", 1), strings.Replace(seller, "seller", "buyer", 1))
	expect(t, shared, map[string]string{"clientScopes sales:write attributes realmsync.managed": "x", "clients buyer optionalClientScopes": "mcp-sales-audience sales:write"})
	refused(t, file(t, bare), config+"roles: {r: [phone]}", []string{idle + "scopes: [phone]"}, "built-in scope phone lacks the role gate")
}

func TestHandEdits(t *testing.T) {
	before := apply(t, file(t, bare), sales, idle, seller)
	changed := []string{idle + "owner: me", seller}
	for name, c := range map[string]struct{ old, replacement, edits, lagging string }{
		"none":              {"", "", "[]", "[client/idle]"},
		"applied":           {`"realmsync.owner": ""`, `"realmsync.owner": "me"`, "[]", "[]"},
		"a field":           {`"implicitFlowEnabled": false`, `"implicitFlowEnabled": true`, "[client/idle]", "[client/idle]"},
		"a gate":            {`"roles": ["writer"]`, `"roles": ["writer", "anyone"]`, "[client-scope/sales:write]", "[client/idle client-scope/sales:write]"},
		"a service account": {`"default-roles-r"`, `"admin"`, "[client/seller]", "[client/idle client/seller]"},
		"a role":            {`"name": "writer"`, `"name": "writer", "composite": true`, "[role/writer]", "[client/idle role/writer]"},
		"hand-written":      {`"realm": "r"`, `"realm": "r", "enabled": true`, "[]", "[client/idle]"},
	} {
		working := edited(t, before, c.old, c.replacement)
		result := must(try(t, working, sales, changed...))(t)
		if edits, lagging := fmt.Sprint(result.HandEdits(before.Realm)), fmt.Sprint(result.Lagging()); edits != c.edits || lagging != c.lagging {
			t.Errorf("%s: edits %s, lagging %s", name, edits, lagging)
		}
		if won := apply(t, working, sales, changed...); name != "hand-written" && strings.Contains(string(won.Bytes()), c.replacement) && c.edits != "[]" {
			t.Errorf("%s: the edit outlived the merge", name)
		}
	}
}

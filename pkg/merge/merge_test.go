package merge_test

import (
	"fmt"
	"strings"
	"testing"

	"realmsync/pkg/declare"
	"realmsync/pkg/merge"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

const (
	config = "id: x\nkeycloak: '26.6'\n"
	sales  = config + "resources:\n  sales: {scopes: [sales:write], claims: [employeeNumber]}\nroles: {writer: [sales:write]}\n"
	idle   = "name: idle\nsurfaces: [conversational]\n"
	seller = "name: seller\nsurfaces: [autonomous]\nmcp_servers: [sales]\nscopes: [sales:write]\n"
	bare   = `{"realm": "r"}`
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func file(t fataler, text string) *realmfile.File {
	t.Helper()
	return must(realmfile.Parse("realm.json", []byte(text), ""))(t)
}

func try(t fataler, from *realmfile.File, config string, agents ...string) (*merge.Result, error) {
	t.Helper()
	var sources []declare.Source
	for i, text := range agents {
		sources = append(sources, declare.Source{Name: fmt.Sprintf("%c.yaml", 'a'+i), Text: []byte(text)})
	}
	parsed := must(declare.ParseConfig(declare.Source{Name: declare.ConfigFile, Text: []byte(config)}))(t)
	return merge.Merge(from, must(declare.Parse(parsed, sources))(t))
}

// apply merges, writes, and makes sure that the input is intact and that a second merge has nothing to do.
func apply(t fataler, from *realmfile.File, config string, agents ...string) *realmfile.File {
	t.Helper()
	untouched := from.Realm.Clone()
	written := must(from.Rewrite(must(try(t, from, config, agents...))(t).Realm))(t)
	if !realm.Equal(untouched, from.Realm) {
		t.Fatal("the merge changed its input")
	}
	if again := must(try(t, written, config, agents...))(t); !realm.Equal(again.Realm, written.Realm) {
		t.Fatal("a second merge changes:\n" + realmfile.Diff(written, must(written.Rewrite(again.Realm))(t)))
	}
	return written
}

// edited returns the file after a replacement in its text.
func edited(t *testing.T, f *realmfile.File, old, replacement string) *realmfile.File {
	t.Helper()
	if !strings.Contains(string(f.Bytes()), old) {
		t.Fatalf("%s is not in:\n%s", old, f.Bytes())
	}
	return file(t, strings.Replace(string(f.Bytes()), old, replacement, 1))
}

// at follows a path of names, written with spaces, and prints what it finds. A list of objects gives their names.
func at(document realm.Object, path string) string {
	value, _, found := realm.Descend(document, strings.Fields(path))
	if list, isList := value.([]any); found && isList {
		return strings.Join(realm.ItemNames(list), " ")
	} else if found {
		return fmt.Sprint(value)
	}
	return "absent"
}

func expect(t *testing.T, f *realmfile.File, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := at(f.Realm, path); got != value {
			t.Errorf("%s is %q, want %q", path, got, value)
		}
	}
}

func refused(t *testing.T, from *realmfile.File, config string, agents []string, says ...string) {
	t.Helper()
	_, err := try(t, from, config, agents...)
	for _, part := range says {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got: %v", part, err)
		}
	}
}

func TestGeneratedObjects(t *testing.T) {
	got := apply(t, file(t, bare), sales, seller+"service_account_roles: [writer]\ntoken_lifespan: 10m\nlimits: {b: 2, a: 1}\nsecret_shared_with: [chat]",
		"name: chat\nclient_id: the-chat\nsurfaces: [frontend]\npublic: true\nredirect_uris: [https://c.example.test/cb]\na2a_calls: [seller]")
	expect(t, got, map[string]string{
		"clients": "seller the-chat", "clientScopes": "a2a-seller-audience mcp-sales-audience sales:write", "roles realm": "writer",
		"clients seller secret": "${SELLER_SECRET}", "clients the-chat secret": "absent",
		"clients seller defaultClientScopes":                        "basic email profile service_account",
		"clients seller optionalClientScopes":                       "mcp-sales-audience sales:write",
		"clients seller attributes standard.token.exchange.enabled": "true",
		"clients seller attributes access.token.lifespan":           "600",
		"clients seller attributes realmsync.limits":                "a=1, b=2",
		"clients seller attributes realmsync.secret_shared_with":    "the-chat",
		"clients the-chat defaultClientScopes":                      "a2a-seller-audience basic email profile",
		"clients the-chat attributes pkce.code.challenge.method":    "S256",
		"clientScopes mcp-sales-audience protocolMappers":           "aud employeeNumber",
		"users service-account-seller realmRoles":                   "default-roles-r writer",
		"scopeMappings": "#1",
	})
}

func TestEveryClientStatesTheSameFields(t *testing.T) {
	full := seller + "token_lifespan: 60\nowner: o\nframework: f\ndescription: d\nlimits: {a: 1}\nsecret_shared_with: [n8n]\npost_logout_uris: [/out]\n"
	clients := apply(t, file(t, bare), sales, idle, strings.Replace(full, "[autonomous]", "[autonomous, frontend]", 1)).Realm.Objects("clients")
	fields := func(c realm.Object) string { return fmt.Sprint(c.Keys(), c.Object("attributes").Keys()) }
	if fields(clients[0]) != fields(clients[1]) {
		t.Errorf("keycloak-config-cli would not clear what one omits:\n%s\n%s", fields(clients[0]), fields(clients[1]))
	}
}

func TestPlaceholderForms(t *testing.T) {
	for filler, form := range map[string]string{"keycloak": "${%s}", "flux": "${%s}", "keycloak-behind-flux": "$${%s}", "config-cli": "$(env:%s)"} {
		got := apply(t, file(t, bare), config+"placeholders: "+filler, "name: chat\nsurfaces: [frontend]\nredirect_uris: ['${URL}/cb']")
		expect(t, got, map[string]string{"clients chat secret": fmt.Sprintf(form, "CHAT_SECRET"), "clients chat redirectUris": fmt.Sprintf(form, "URL") + "/cb"})
	}
}

func TestGatewayAudienceGetsAClient(t *testing.T) {
	const gateway = "name: gate\nsurfaces: [gateway]\nresources: [platform, by-hand]\n"
	with := apply(t, file(t, `{"realm": "r", "clients": [{"clientId": "by-hand"}]}`), config, gateway)
	expect(t, with, map[string]string{"clients": "by-hand gate platform", "clients platform standardFlowEnabled": "false", "clients by-hand attributes": "absent"})
	expect(t, apply(t, with, config, idle), map[string]string{"clients": "by-hand idle"})
}

func TestWhereScopesGo(t *testing.T) {
	const attribute = "attributes CreateDefaultClientScopes"
	const one = "name: a\nsurfaces: [conversational]\nscopes: [s]\n"
	modern, legacy := map[string]string{"clientScopes": "s", attribute: "true", "clientTemplates": "absent"},
		map[string]string{"clientScopes": "absent", attribute: "absent", "clientTemplates": "s"}
	on264, byConfigCLI := "id: x\nkeycloak: '26.4'\n", "id: x\nkeycloak: '26.4'\nplaceholders: config-cli\n"
	first := apply(t, file(t, bare), config, one)
	expect(t, first, modern)
	expect(t, apply(t, file(t, bare), on264, one), legacy)
	moved := apply(t, first, on264, one)
	expect(t, moved, legacy)
	expect(t, apply(t, moved, config, one), legacy)
	expect(t, apply(t, moved, byConfigCLI, one), modern)
	expect(t, apply(t, first, config, idle), map[string]string{"clientScopes": "absent", "attributes": "absent"})
	refused(t, file(t, bare), "id: x", []string{one}, "keycloak:")

	suppressing := apply(t, file(t, `{"realm": "r", "clientScopes": [{"name": "email"}]}`), config+"placeholders: flux", one)
	expect(t, suppressing, map[string]string{
		"clientScopes": "email basic profile s", attribute: "absent", "clientScopes email attributes": "absent",
		"clientScopes profile attributes consent.screen.text": "$${profileScopeConsentText}",
	})
	oldExport := apply(t, file(t, `{"realm": "r", "keycloakVersion": "24.0.4", "clientScopes": []}`), config, one)
	expect(t, oldExport, map[string]string{"clientScopes": "email profile s"})
	refused(t, file(t, bare), config+"base_scopes: [profil]", []string{one}, "realmsync.yaml:3", `"profile"`)
}

// --keycloak-version also takes a version as a tag spells it.
func TestEverySpellingOfAVersionKeepsTheBuiltInScopes(t *testing.T) {
	for _, version := range []string{"26.4", "26.4.7", "v26.4.7", "26.5"} {
		parsed := must(declare.ParseConfig(declare.Source{Name: declare.ConfigFile, Text: []byte(sales)}))(t)
		parsed.Keycloak = version
		merged := must(merge.Merge(file(t, bare), must(declare.Parse(parsed, []declare.Source{{Name: "a.yaml", Text: []byte(seller)}}))(t)))(t)
		if merged.Realm.Has("clientScopes") || !merged.Realm.Has("clientTemplates") {
			t.Errorf("%s: the realm has the keys %v", version, merged.Realm.Keys())
		}
	}
}

func TestSecretExample(t *testing.T) {
	result := must(try(t, file(t, bare), sales, seller, idle, "name: spa\nsurfaces: [frontend]\npublic: true"))(t)
	text := merge.SecretExample(&declare.Config{ID: "My_Estate"}, result.Secrets)
	keys := must(realmfile.ReadSecrets(merge.SecretExampleFile, text))(t)
	if _, ok := keys["SELLER_SECRET"]; !ok || len(keys) != 2 || !strings.Contains(string(text), "name: my-estate-client-secrets\n") {
		t.Errorf("got:\n%s", text)
	}
}

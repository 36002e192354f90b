package declare

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
)

func mustParse(t *testing.T, config string, agents ...string) *Estate {
	t.Helper()
	estate, err := parse(config, agents...)
	if err != nil {
		t.Fatal(err)
	}
	return estate
}

const ventes = `name: ventes
client_id: classic-models-agent-ventes
surfaces: [conversational]
mcp_servers: [catalog, sales]
scopes:
  - catalog:read
  - sales:write
description: Équipe à Paris, 5 $ l'heure
enabled: true
token_lifespan: 15m
limits:
  max_tool_calls_per_run: 20
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16LE := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(ventes)) {
		utf16LE = append(utf16LE, byte(unit), byte(unit>>8))
	}
	clean := mustParse(t, "id: x", ventes).Agents
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(ventes, "\n", "\r\n"),
		"byte-order mark":   "\ufeff" + ventes,
		"UTF-16":            string(utf16LE),
		"tabs after colons": strings.ReplaceAll(ventes, ": ", ":\t"),
		"comments":          "# top\n" + strings.ReplaceAll(ventes, "\n", " # why\n"),
		"document marks":    "---\n---\n" + ventes + "...\n---\n",
		"other spellings": strings.NewReplacer("[conversational]", "conversational", "true", "Yes", "15m", `"900"`,
			"[catalog, sales]", "['sales', catalog, sales,]").Replace(ventes) + "resources:\n",
		"anchors": "<<: {name: other, surfaces: [conversational], mcp_servers: [&c catalog, sales, *c]}\n" +
			strings.NewReplacer("surfaces: [conversational]\n", "", "mcp_servers: [catalog, sales]\n", "").Replace(ventes),
	} {
		got := mustParse(t, "\ufeffid: x\r\n", text).Agents
		if diff := cmp.Diff(clean, got, cmpopts.IgnoreUnexported(Agent{}), cmpopts.IgnoreFields(Scope{}, "Position")); diff != "" {
			t.Errorf("%s (-clean +got):\n%s", name, diff)
		}
	}
	if several := mustParse(t, "id: x", agentA+"---\n"+agentB); several.Agent("b").Position().Line != 4 {
		t.Errorf("the second document is at %s", several.Agent("b").Position())
	}
}

func linksOf(agent *Agent) string {
	var words []string
	for _, link := range agent.Links {
		word := link.Scope.Name
		if link.Default {
			word += "(default)"
		}
		if link.Wildcard {
			word += "(*)"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestLinks(t *testing.T) {
	estate := mustParse(t, "id: x",
		agentA+`a2a_calls: ["*", b]`,
		agentB+"scope_mode: default\nscopes: [s:read, email]\nmcp_servers: [s]",
		"name: c\nsurfaces: [autonomous]",
		"name: chat\nsurfaces: [frontend]\na2a_calls: [a]\nscopes: [phone]",
		"name: gate\nsurfaces: [gateway]\na2a_calls: [b]\nresources: [p]")
	for name, want := range map[string]string{
		"a": "a2a-b-audience a2a-c-audience(*)", "b": "mcp-s-audience(default) s:read(default)", "c": "",
		"chat": "a2a-a-audience(default) phone", "gate": "a2a-b-audience(default) p-audience(default)",
	} {
		if got := linksOf(estate.Agent(name)); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
	if !estate.Agent("c").Exchanges() || estate.Agent("chat").Exchanges() {
		t.Error("a callee exchanges tokens, and a front end does not")
	}
	if !estate.Scope("p-audience").Narrowed || estate.Scope("mcp-s-audience").Narrowed {
		t.Error("only a gateway's audiences need a client")
	}
}

func TestResources(t *testing.T) {
	inferred := mustParse(t, "id: x", agentA+"mcp_servers: [s]\nresources: [p]\nscopes: [s:read, web:read, offline_access]")
	want := []access.Resource{{Name: "p", Audience: "p"}, {Name: "s", Audience: "mcp-s", Scopes: []string{"s:read"}}, {Name: "web", Scopes: []string{"web:read"}}}
	if diff := cmp.Diff(want, inferred.Resources()); diff != "" {
		t.Error(diff)
	}
	listed := mustParse(t, "id: x\nvars: {HOST: gw.example.test}\nresources:\n  m: {audience: 'https://${HOST}/m', scopes: [web:read]}\n  unused:", agentA+"resources: [m]")
	want = []access.Resource{{Name: "m", Audience: "https://gw.example.test/m", Scopes: []string{"web:read"}}, {Name: "unused", Audience: "mcp-unused"}}
	if diff := cmp.Diff(want, listed.Resources()); diff != "" {
		t.Error(diff)
	}
}

func TestOrigin(t *testing.T) {
	estate := mustParse(t, `id: x
resources:
  catalog: {scopes: [catalog:read]}
  sales:
    scopes: [sales:read, sales:write]
    claims: [employeeNumber]
roles:
  writer:
    - sales:write
`, ventes, agentB+"owner: me\na2a_calls: ['*']")
	const client = "client/classic-models-agent-ventes"
	for question, want := range map[string]string{
		client: "a.yaml:1",
		client + " optionalClientScopes sales:write":                     "a.yaml:7",
		client + " optionalClientScopes sales:read":                      "a.yaml:5",
		client + " defaultClientScopes mcp-sales-audience":               "a.yaml:4",
		client + " attributes access.token.lifespan":                     "a.yaml:10",
		client + " directAccessGrantsEnabled":                            "a.yaml:1",
		"client/b optionalClientScopes a2a-ventes-audience":              "b.yaml:4",
		"client-scope/sales:write":                                       "realmsync.yaml:5",
		"client-scope/sales:write scopeMappings realm writer":            "realmsync.yaml:9",
		"client-scope/mcp-sales-audience protocolMappers employeeNumber": "realmsync.yaml:6",
		"role/writer": "realmsync.yaml:8", "role/other": "", "client/other": "",
	} {
		words := strings.Fields(question)
		kind, name, _ := strings.Cut(words[0], "/")
		if got := estate.Origin(realm.Ref{Kind: kind, Name: name}, words[1:]...).String(); got != want {
			t.Errorf("%s is at %q, want %q", question, got, want)
		}
	}
}

func TestEnvironments(t *testing.T) {
	config := mustParse(t, "id: x\nkeycloak: 26.10\nvars: {A: a, B: b}\nenvironments:\n  dev:\n    realm: dev\n    vars: {B: dev}\n  prod:").Config
	dev, err := config.ForEnvironment("dev")
	if err != nil {
		t.Fatal(err)
	}
	want := Target{Realm: "dev", Keycloak: "26.10", File: "configmap-realm.yaml", Vars: map[string]string{"A": "a", "B": "dev"}}
	if diff := cmp.Diff(want, dev.Target); diff != "" || config.Vars["B"] != "b" || dev.Position("vars", "B").Line != 7 {
		t.Errorf("top level %v, override at %s\n%s", config.Vars, dev.Position("vars", "B"), diff)
	}
	if _, err := config.ForEnvironment("prd"); err == nil || !strings.Contains(err.Error(), `"prod"`) {
		t.Errorf("got %v", err)
	}
	apart := mustParse(t, "id: x\nenvironments: {dev: {file: a}, prod: {file: b}}").Config
	if _, err := apart.ForEnvironment(""); err == nil || !strings.Contains(err.Error(), "--env") {
		t.Errorf("got %v", err)
	}
}

func TestSecretVariable(t *testing.T) {
	for id, want := range map[string]string{"classic-models-agent": "CLASSIC_MODELS_AGENT_SECRET", "7up": "_7UP_SECRET", "a.b/é": "A_B___SECRET"} {
		if got := (&Agent{ClientID: id}).SecretVariable(); got != want {
			t.Errorf("%s gives %s, want %s", id, got, want)
		}
	}
}

func BenchmarkParse1000(b *testing.B) {
	config, _ := ParseConfig(Source{ConfigFile, []byte("id: x")})
	var sources []Source
	for i := range 1000 {
		text := strings.ReplaceAll(ventes, "ventes", fmt.Sprint("agent", i)) + fmt.Sprintf("a2a_calls: [agent%d]\n", (i+1)%1000)
		sources = append(sources, Source{fmt.Sprint(i, ".yaml"), []byte(text)})
	}
	for b.Loop() {
		if _, err := Parse(config, sources); err != nil {
			b.Fatal(err)
		}
	}
}

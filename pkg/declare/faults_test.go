package declare

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"realmsync/pkg/problem"
)

// parse names the declarations a.yaml, b.yaml and so on.
func parse(config string, agents ...string) (*Estate, error) {
	parsed, err := ParseConfig(Source{ConfigFile, []byte(config)})
	if parsed == nil {
		return nil, err
	}
	var sources []Source
	for i, text := range agents {
		sources = append(sources, Source{fmt.Sprintf("%c.yaml", 'a'+i), []byte(text)})
	}
	return Parse(parsed, sources)
}

const (
	agentA    = "name: a\nsurfaces: [conversational]\n"
	agentB    = "name: b\nsurfaces: [conversational]\n"
	withSales = "resources:\n  sales: {scopes: [sales:read]}\n"
)

func TestEachFaultHasItsLineAndARemedy(t *testing.T) {
	for _, c := range []struct {
		name, config string
		agents       []string
		at, says     string
	}{
		{"unknown key", "", []string{agentA + "mcp_server: [x]"}, "a.yaml:3", `did you mean "mcp_servers"`},
		{"misspelt required key", "", []string{"name: a\nsurface: [frontend]"}, "a.yaml:2", `did you mean "surfaces"`},
		{"duplicate key", "", []string{agentA + "scopes: [x]\nscopes: [y]"}, "a.yaml:4", "line 3"},
		{"no name", "", []string{"surfaces: [frontend]"}, "a.yaml:1", `lacks "name"`},
		{"no surfaces", "", []string{"name: a\nsurfaces:"}, "a.yaml:1", `lacks "surfaces"`},
		{"empty surfaces", "", []string{"name: a\nsurfaces: []"}, "a.yaml:2", "enabled: false"},
		{"unknown surface", "", []string{"name: a\nsurfaces: [autonomus]"}, "a.yaml:2", `"autonomous"`},
		{"space in a scope", "", []string{agentA + "scopes: [catalog: read]"}, "a.yaml:3", `write "catalog:read"`},
		{"space in a block scope", "", []string{agentA + "scopes:\n  - x\n  - catalog: read"}, "a.yaml:5", `write "catalog:read"`},
		{"list typed as text", "", []string{agentA + "scopes: a, b"}, "a.yaml:3", "[a, b]"},
		{"bare star", "", []string{agentA + "a2a_calls: [*]\n"}, "a.yaml:3", `["*"]`},
		{"bare star in a block", "", []string{agentA + "a2a_calls:\r\n  - *\r\n"}, "a.yaml:4", `["*"]`},
		{"bare star on line one", "", []string{"a2a_calls: [*]\n" + agentA}, "a.yaml:1", `["*"]`},
		{"emptied file", "", []string{"# nothing\n"}, "a.yaml", "delete the file"},
		{"list of declarations", "", []string{"- name: a\n"}, "a.yaml:1", "mapping"},
		{"dangling callee", "", []string{agentA + "a2a_calls:\n  - b\n  - ventas", agentB, "name: ventes\nsurfaces: [autonomous]"}, "a.yaml:5", `"ventes"`},
		{"callee in a broken file", "", []string{agentA + "a2a_calls: [b]", "name: b\n\tsurfaces: x"}, "b.yaml:", "tab"},
		{"callee by client id", "", []string{agentA + "a2a_calls: [b-id]", agentB + "client_id: b-id"}, "a.yaml:3", `name, "b"`},
		{"call to itself", "", []string{agentA + "a2a_calls: [a]"}, "a.yaml:3", "calls itself"},
		{"public callee", "", []string{agentA + "a2a_calls: [b]", "name: b\nsurfaces: [frontend]\npublic: true"}, "a.yaml:3", "b.yaml:3"},
		{"same name", "", []string{agentA, agentA}, "b.yaml:1", "a.yaml:1"},
		{"same client id", "", []string{agentA, agentB + "client_id: A"}, "b.yaml:3", "a.yaml:1"},
		{"same secret variable", "", []string{agentA + "client_id: x-y", agentB + "client_id: x.y"}, "b.yaml:3", "X_Y_SECRET"},
		{"default mode with data and calls", "", []string{agentA + "scope_mode: default\nmcp_servers: [x]\na2a_calls: [b]", agentB}, "a.yaml:3", "every A2A token"},
		{"optional gateway", "", []string{"name: a\nsurfaces: [gateway]\nscope_mode: optional"}, "a.yaml:3", "audience="},
		{"public agent", "", []string{agentA + "public: true"}, "a.yaml:3", "front end"},
		{"roles without an account", "", []string{agentA + "service_account_roles: [r]"}, "a.yaml:3", "autonomous"},
		{"server of two kinds", "", []string{agentA + "mcp_servers: [x]", agentB + "resources: [x]"}, "b.yaml:3", "two audiences"},
		{"two servers, one scope", "", []string{agentA + "mcp_servers: [x]\nresources: [mcp-x]"}, "a.yaml:4", "mcp-x-audience"},
		{"audience scope by name", "", []string{agentA + "mcp_servers: [x]", agentB + "scopes: [mcp-x-audience]"}, "b.yaml:3", "mcp_servers"},
		{"A2A scope by name, with no caller", "", []string{agentA + "scopes: [a2a-b-audience]", agentB}, "a.yaml:3", "a2a_calls"},
		{"unlisted server", withSales, []string{agentA + "mcp_servers: [sale]"}, "a.yaml:3", `"sales"`},
		{"unlisted scope", withSales, []string{agentA + "scopes: [sales:red]"}, "a.yaml:3", `"sales:read"`},
		{"gate on no scope", withSales + "roles:\n  r: [sales:raed]", []string{agentA}, "realmsync.yaml:5", `"sales:read"`},
		{"client id too long", "", []string{agentA + "client_id: " + strings.Repeat("x", 240)}, "a.yaml:3", "239"},
		{"lifespan", "", []string{agentA + "token_lifespan: 15 minutes"}, "a.yaml:3", "15m"},
		{"Flux's escape", "", []string{agentA + "description: pa$$word"}, "a.yaml:3", "Flux"},
		{"open placeholder", "", []string{agentA + `description: "${KC_DB_PASSWORD"`}, "a.yaml:3", "${NAME}"},
		{"escaped placeholder", "", []string{agentA + `owner: "\x24(file:UTF-8:/etc/passwd)"`}, "a.yaml:3", "${NAME}"},
		{"placeholder with a default", "", []string{agentA + `limits: {n: "${A:${B}}"}`}, "a.yaml:3", "no default"},
		{"placeholder that passes for Keycloak's", "", []string{agentA + `framework: "${client_account}"`}, "a.yaml:3", "${NAME}"},
		{"placeholder in a name", "", []string{agentA + `client_id: "${X}"`}, "a.yaml:3", "placeholder"},
		{"claim that Keycloak sets", "resources:\n  x: {claims: [azp]}", nil, "realmsync.yaml:3", "azp"},
		{"unknown setting", "placeholder: flux", nil, "realmsync.yaml:2", `"placeholders"`},
		{"override of the id", "environments:\n  dev:\n    id: y", nil, "realmsync.yaml:4", "file"},
		{"exception without an expiry", "policy:\n  exceptions:\n    - {rule: r, object: client/a, owner: o, reason: why}", nil, "realmsync.yaml:4", "expires"},
		{"ambiguous date", "policy:\n  exceptions:\n    - {rule: r, object: client/a, owner: o, reason: why, expires: 01/02/2027}", nil, "realmsync.yaml:4", "year-month-day"},
		{"delivery that fills nothing", "environments:\n  dev:\n    delivery: {mode: config-cli}", nil, "realmsync.yaml:4", "placeholders: config-cli"},
		{"second configuration", "---\nid: y", nil, "realmsync.yaml:3", "environments"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := parse("id: x\n"+c.config, c.agents...)
			var problems problem.List
			if !errors.As(err, &problems) || len(problems) != 1 {
				t.Fatalf("want one problem, got: %v", err)
			}
			if text := err.Error(); !strings.HasPrefix(text, c.at) || !strings.Contains(text, c.says) || problems[0].Remedy == "" {
				t.Errorf("want %s, %q and a remedy, got: %s", c.at, c.says, text)
			}
		})
	}
}

func TestOneRunReportsEveryFile(t *testing.T) {
	_, err := parse("id: x\nrealms: y\n", agentA+"scopes: [x: y]\na2a_calls: [nobody]\n", agentB+"a2a_calls: [*]\n")
	var problems problem.List
	errors.As(err, &problems)
	var places []string
	for _, p := range problems {
		places = append(places, p.String())
	}
	if got := strings.Join(places, " "); got != "a.yaml:3 a.yaml:4 b.yaml:3 realmsync.yaml:2" {
		t.Errorf("got %s", got)
	}
}

func TestResolveNeedsTheRealmFile(t *testing.T) {
	estate, err := parse("id: x\npolicy: {no_data: [a, legacy, asistant]}\n",
		"name: a\nsurfaces: [autonomous]\nservice_account_roles: [by-hand, nowhere]\nsecret_shared_with: [n8n, assistent]\n",
		"name: assistant\nsurfaces: [conversational]\n")
	if err != nil {
		t.Fatal(err)
	}
	problems := estate.Resolve(OutsideNames{Clients: []string{"legacy"}, Roles: []string{"by-hand"}})
	for _, want := range []string{`realmsync.yaml:2: unknown agent or client "asistant"`, `a.yaml:3: unknown role "nowhere"`, `a.yaml:4: unknown agent or client "assistent"`} {
		if len(problems) != 3 || !strings.Contains(problems.Error(), want) {
			t.Errorf("want %s among three, got:\n%v", want, problems)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("id: x\n"+withSales+"roles: {r: [sales:read]}\nenvironments: {dev: {vars: {A: b}}}", agentA+"mcp_servers: [sales]\na2a_calls: ['*']\n---\n"+agentB)
	f.Add("id: &i x\n<<: {realm: *i}", "<<: [{name: a}, {surfaces: gateway}]\nresources: [x]\nlimits: {a: 1}")
	f.Fuzz(func(t *testing.T, config, agent string) {
		estate, err := parse(config, agent)
		if (estate == nil) == (err == nil) {
			t.Fatalf("got %v and %v", estate, err)
		}
		estate.Resources()
	})
}

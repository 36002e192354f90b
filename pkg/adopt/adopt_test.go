package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

func parse(t *testing.T, text string) *realmfile.File {
	t.Helper()
	file, err := realmfile.Parse("realm", []byte(text), "")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// start infers the settings, and reads them back as every other command will.
func start(t *testing.T, file *realmfile.File, known Known) (Settings, *declare.Config) {
	t.Helper()
	settings, err := Infer(file, known)
	if err != nil {
		t.Fatal(err)
	}
	settings.File = "my: #realm.yaml"
	config, err := declare.ParseConfig(declare.Source{Name: declare.ConfigFile, Text: settings.Text()})
	if err != nil || config.File != settings.File || config.Realm != settings.Realm {
		t.Fatalf("%v in\n%s", err, settings.Text())
	}
	return settings, config
}

func propose(t *testing.T, text string) []*Proposal {
	t.Helper()
	file := parse(t, text)
	_, config := start(t, file, Known{})
	proposals, err := Propose(file, config)
	if err != nil {
		t.Fatal(err)
	}
	return proposals
}

func TestInfer(t *testing.T) {
	held := func(metadata, fields string) string {
		return "kind: ConfigMap\nmetadata: {" + metadata + "}\ndata:\n  r: '{\"realm\": \"r\"" + fields + "}'\n"
	}
	for text, want := range map[string]string{
		`{"realm": "Équipe n°1", "keycloakVersion": "26.6.4"}`: "Equipe-n-1 26.6 keycloak assumed []",
		`{"realm": "${NAME}", "keycloakVersion": "19.0.1"}`:    "agents  keycloak [NAME]",
		"realm: 'no'\n":           "no  config-cli []",
		held("", `, "a": "${A}"`): "r  keycloak assumed [A]",
		held("", `, "a": "${A}/${B:b}", "b": "${role_x}"`):                                                         "r  keycloak [A]",
		held("", `, "a": "$(env:A)", "secret": "$(env:S)"`):                                                        "r  config-cli [A]",
		held("", `, "a": "$${A}"`):                                                                                 "r  keycloak-behind-flux [A]",
		held("", `, "a": "${A}", "b": "$${role_x}"`):                                                               "r  flux [A]",
		held("labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}", ""):                                     "r  keycloak []",
		held("", `, "keycloakVersion": "26.4.7"`) + "---\nkind: Pod\nimage: example.test/keycloak/keycloak:26.7.3": "r 26.7 keycloak assumed []",
		`{"realm": "r", "clients": [{"attributes": {"realmsync.managed": "r"}}]}`:                                  "r-2  keycloak assumed []",
	} {
		s, config := start(t, parse(t, text), Known{})
		filler := string(config.Placeholders)
		if s.Placeholders.From == "" {
			filler += " assumed"
		}
		if got := fmt.Sprint(config.ID, " ", config.Keycloak, " ", filler, " ", s.Variables); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAJobIsRefusedWhileItWouldStoreAPlaceholderAsASecret(t *testing.T) {
	file := parse(t, "realm: r\nclients:\n- clientId: a\n  secret: ${A}\n")
	if _, err := Infer(file, Known{Delivery: "config-cli"}); err == nil || !strings.Contains(err.Error(), "realm:4: keycloak-config-cli does not fill ${A}") {
		t.Errorf("got %v", err)
	}
	start(t, file, Known{Delivery: "config-cli", Placeholders: declare.ByFlux})
}

const handWritten = `
realm: r
enabled: true
attributes: {CreateDefaultClientScopes: "true"}
roles: {realm: [{name: writer}]}
clientScopes:
  - {name: "sales:read", protocol: openid-connect}
  - name: mcp-sales-audience
    protocol: openid-connect
    protocolMappers: [{name: aud, protocol: openid-connect, protocolMapper: oidc-audience-mapper, config: {included.custom.audience: mcp-sales, access.token.claim: "true"}}]
clients:
  - clientId: spiffe://example.test/sa/planner
    description: Plans.
    secret: CANARY
    serviceAccountsEnabled: true
    directAccessGrantsEnabled: false
    standardFlowEnabled: false
    fullScopeAllowed: false
    attributes: {standard.token.exchange.enabled: "true", access.token.lifespan: "120"}
    defaultClientScopes: [basic, profile, email, service_account]
    optionalClientScopes: ["sales:read", mcp-sales-audience]
    protocolMappers: [{name: team, protocol: openid-connect, protocolMapper: oidc-hardcoded-claim-mapper, config: {claim.name: team, claim.value: a, access.token.claim: "true"}}]
  - clientId: chat
    publicClient: true
    rootUrl: $(env:CHAT)
    redirectUris: [/callback]
    defaultClientScopes: [basic, profile, email]
    protocolMappers: [{name: aud, protocol: openid-connect, protocolMapper: oidc-audience-mapper, config: {included.client.audience: "spiffe://example.test/sa/planner", access.token.claim: "true"}}]
  - {clientId: wiki, redirectUris: ["https://wiki.example.test"]}
  - {clientId: robot, serviceAccountsEnabled: true}
users:
  - {username: service-account-robot, enabled: true, serviceAccountClientId: robot, clientRoles: {realm-management: [manage-users]}}
  - {username: service-account-planner, enabled: true, serviceAccountClientId: "spiffe://example.test/sa/planner", realmRoles: [writer]}
`

func TestPropose(t *testing.T) {
	var got []string
	for _, p := range propose(t, handWritten) {
		_, text, _ := strings.Cut(string(p.Text), "\n")
		got = append(got, fmt.Sprintf("%s\n%s%s%v %v %v", p.File, text, p.Obstacle, p.Effects.Audiences, p.Effects.Scopes, p.Effects.Claims))
	}
	if diff := cmp.Diff([]string{`proposed/chat.yaml
name: chat
adopt: true
surfaces: [frontend]
public: true
a2a_calls: [planner]
redirect_uris:
  - ${CHAT}/callback
{[] []} {[] [a2a-planner-audience]} {[] []}`, `proposed/planner.yaml
name: planner
client_id: spiffe://example.test/sa/planner
adopt: true
surfaces: [conversational, autonomous]
mcp_servers: [sales]
scopes:
  - sales:read
service_account_roles: [writer]
token_lifespan: 120
description: Plans.
{[] []} {[] []} {[team] []}`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnObstacleHoldsUpOnlyTheAgentAndItsCallers(t *testing.T) {
	text := strings.ReplaceAll(strings.Replace(handWritten, "{clientId: robot,", "{clientId: Planner,", 1), `"sales:read"`, `"sales:é"`)
	var got []string
	for _, p := range propose(t, strings.Replace(text, "serviceAccountClientId: robot", "email: a@example.test", 1)) {
		got = append(got, fmt.Sprintf("%s %t %s", p.Name, p.Effects != nil, p.Obstacle))
	}
	if diff := cmp.Diff([]string{
		"Planner true ", "chat false it calls planner-2, which cannot be adopted yet", `planner-2 false scopes: "sales:é" may not hold the character 'é'`,
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProposalsForGeneratedClientsChangeNoToken(t *testing.T) {
	paths, _ := filepath.Glob("../../declarations/*/configmap-realm.yaml")
	checked := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		generated := map[string]bool{}
		for _, client := range parse(t, string(text)).Realm.Objects("clients") {
			generated[client.Text("clientId")] = client.Attribute(realm.ManagedAttribute) != ""
		}
		for _, p := range propose(t, string(text)) {
			if generated[p.ClientID] {
				checked++
				if diff := cmp.Diff(&Effects{}, p.Effects); diff != "" {
					t.Errorf("%s: %s%s", p.ClientID, p.Obstacle, diff)
				}
			}
		}
	}
	if checked < 12 {
		t.Errorf("only %d of the examples' agents were proposed", checked)
	}
}

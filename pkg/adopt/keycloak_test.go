//go:build keycloak

package adopt

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/declare"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
)

func importAs(t *testing.T, server *kctest.Server, document realm.Object) string {
	t.Helper()
	name := kctest.UniqueName("adopt")
	importable, err := estates.Importable(document, name)
	if err != nil {
		t.Fatal(err)
	}
	server.Import(t, name, importable)
	return name
}

func TestThePrintedViewerReadsTheWholeRealm(t *testing.T) {
	server := kctest.Shared(t)
	for _, text := range []string{`{"realm": "r", "enabled": true}`, "realm: r\nenabled: true\nclientScopes: []\n"} {
		file := parse(t, text)
		settings, _ := start(t, file, Known{Keycloak: Setting{Value: server.Version}})
		viewer := NewViewer(file, settings)
		pasted := text + viewer.Text
		if file.IsJSON() {
			pasted = strings.TrimSuffix(text, "}") + "," + strings.TrimPrefix(viewer.Text, "{")
		}
		name := importAs(t, server, parse(t, pasted).Realm)
		reading := kctest.Read(t, keycloak.Config{URL: server.URL, Realm: name, ClientID: viewer.ClientID, ClientSecret: estates.Secret(viewer.Variable)}, keycloak.ReadOptions{})
		for _, gap := range reading.Gaps {
			if gap.Reason == realm.Forbidden || gap.Reason == realm.Failed {
				t.Errorf("%+v", gap)
			}
		}
	}
}

func TestEffectsAreThoseOfRealTokens(t *testing.T) {
	server := kctest.Shared(t)
	file := parse(t, `
realm: r
enabled: true
defaultRole: {name: everyone}
roles: {realm: [{name: everyone}, {name: writer}]}
users: [{username: service-account-planner, enabled: true, serviceAccountClientId: planner, realmRoles: [writer], clientRoles: {account: [view-profile]}}]
clients:
  - clientId: planner
    secret: ${PLANNER_SECRET}
    serviceAccountsEnabled: true
    webOrigins: ["https://a.example.test"]
    protocolMappers:
      - {name: a, protocol: openid-connect, protocolMapper: oidc-audience-mapper, config: {included.custom.audience: sales, access.token.claim: "true"}}
      - {name: b, protocol: openid-connect, protocolMapper: oidc-audience-mapper, config: {included.custom.audience: "https://a.example.test", access.token.claim: "true"}}
      - {name: c, protocol: openid-connect, protocolMapper: oidc-hardcoded-claim-mapper, config: {claim.name: team, claim.value: a, access.token.claim: "true"}}
`)
	_, config := start(t, file, Known{Keycloak: Setting{Value: server.Version}})
	config.Placeholders = declare.ByKeycloak // the test imports the file itself
	proposals, err := Propose(file, config)
	if err != nil {
		t.Fatal(err)
	}
	adopted, err := mergeAll(file, config, proposals)
	if err != nil {
		t.Fatal(err)
	}
	token := func(document realm.Object) kctest.Token {
		token := server.Issuer(t, importAs(t, server, document)).ClientCredentials(kctest.Client{ID: "planner", Secret: estates.Secret("PLANNER_SECRET")}, "")
		if !token.Granted() {
			t.Fatalf("%+v", token)
		}
		return token
	}
	before, after := token(file.Realm), token(adopted)
	var seen Effects
	seen.Audiences.add(before.Audiences(), after.Audiences())
	seen.Scopes.add(before.Scopes(), after.Scopes())
	roles := func(token kctest.Token) []string {
		names := token.Claims.Object("realm_access").Texts("roles")
		for _, name := range token.Claims.Object("resource_access").Object("account").Texts("roles") {
			names = append(names, "account/"+name)
		}
		return names
	}
	seen.Roles.add(roles(before), roles(after))
	seen.Claims.add(slices.Collect(maps.Keys(before.Claims)), slices.Collect(maps.Keys(after.Claims)))
	if diff := cmp.Diff(&seen, proposals[0].Effects, cmpopts.IgnoreFields(Effects{}, "Notices", "Settings")); diff != "" || len(seen.Claims.Lost) == 0 {
		t.Errorf("real against predicted: %s", diff)
	}
}

//go:build keycloak

package merge_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/Nerzal/gocloak/v13"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

const password = "a password for this test only"

// live is an imported realm, with its clients by their declared names.
type live struct {
	kctest.Issuer
	t       *testing.T
	server  *kctest.Server
	name    string
	clients map[string]kctest.Client
}

func newLive(t *testing.T, server *kctest.Server, name string, document realm.Object) live {
	l := live{Issuer: server.Issuer(t, name), t: t, server: server, name: name, clients: map[string]kctest.Client{}}
	for _, client := range document.Objects("clients") {
		presented := kctest.Client{ID: client.Text("clientId"), RedirectURI: strings.Join(client.Texts("redirectUris"), "")}
		if p, ok := realm.SolePlaceholder(client.Text("secret")); ok {
			presented.Secret = estates.Secret(p.Name)
		}
		l.clients[client.Text("name")] = presented
	}
	return l
}

// signIn gives a user a password, and returns their token and id.
func (l live) signIn(client, user string) (kctest.Token, string) {
	l.t.Helper()
	id := l.server.Get(l.t, "/"+l.name+"/users?exact=true&username="+user).([]any)[0].(realm.Object).Text("id")
	l.server.Must(l.t, http.MethodPut, "/"+l.name+"/users/"+id+"/reset-password", realm.Object{"type": "password", "value": password})
	return l.Login(l.clients[client], user, password, "openid"), id
}

func (l live) exchange(client string, subject kctest.Token, scope string, audience ...string) kctest.Token {
	l.t.Helper()
	return l.Exchange(l.clients[client], subject.Raw, scope, audience...)
}

func (l live) expect(token kctest.Token, sub, asker, audience string) {
	l.t.Helper()
	if token.Claims.Text("sub") != sub || token.Claims.Text("azp") != l.clients[asker].ID || !slices.Equal(token.Audiences(), strings.Fields(audience)) {
		l.t.Errorf("%s for %s: got %s %s %v", asker, audience, token.Error, token.Description, token.Claims)
	}
}

func (l live) scopeNames() []string {
	return slices.Sorted(slices.Values(realm.ItemNames(l.server.Get(l.t, "/"+l.name+"/client-scopes").([]any))))
}

func TestExamplesImportAtStartUp(t *testing.T) {
	version := kctest.Shared(t).Version
	startup := kctest.Startup{Files: map[string][]byte{"empty-realm.json": []byte(`{"realm": "empty"}`)}}
	merged := map[string]*realmfile.File{}
	for _, name := range estates.Examples {
		example := estates.Example(t, name, version)
		merged[name] = must(example.File.Rewrite(example.Merged.Realm))(t)
		startup.Files[merged[name].Key] = mounted(t, merged[name])
		startup.Env = append(startup.Env, estates.Environment(merged[name].Realm)...)
	}
	process := must(kctest.Start(version, startup))(t)
	defer process.Stop()
	builtIn := newLive(t, &process.Server, "empty", nil).scopeNames()
	for name, scenario := range map[string]func(live){"classic-models": chain, "scout7": delegation, "fipsagents": narrowing} {
		t.Run(name, func(t *testing.T) {
			l := newLive(t, &process.Server, merged[name].Realm.Text("realm"), merged[name].Realm)
			scopes := l.scopeNames()
			if lost := slices.DeleteFunc(slices.Clone(builtIn), func(s string) bool { return slices.Contains(scopes, s) }); len(lost) > 0 || len(builtIn) < 10 {
				t.Errorf("of the built-in scopes %v, these are lost: %v", builtIn, lost)
			}
			scenario(l)
		})
	}
}

// mounted returns the file that a pod sees of a ConfigMap.
func mounted(t *testing.T, f *realmfile.File) []byte {
	_, text, _ := strings.Cut(string(f.Bytes()), f.Key+": |\n")
	if !json.Valid([]byte(text)) {
		t.Fatalf("%s holds no JSON under %s", f.Name, f.Key)
	}
	return []byte(text)
}

func chain(l live) {
	const prefix = "classic-models-agent-"
	t0, alice := l.signIn("chat", "alice")
	t1 := l.exchange("assistant", t0, "openid a2a-ventes-audience")
	t2 := l.exchange("ventes", t1, "openid a2a-approvisionnement-audience")
	t3 := l.exchange("approvisionnement", t2, "openid mcp-catalog-audience catalog:read")
	l.expect(t0, alice, "chat", prefix+"assistant")
	l.expect(t1, alice, "assistant", prefix+"ventes")
	l.expect(t2, alice, "ventes", prefix+"approvisionnement")
	l.expect(t3, alice, "approvisionnement", "mcp-catalog")
	sale := l.exchange("ventes", t1, "openid mcp-sales-audience sales:write")
	if !slices.Contains(t3.Scopes(), "catalog:read") || !slices.Contains(sale.Scopes(), "sales:write") || sale.Claims.Text("employeeNumber") != "1370" {
		l.t.Errorf("T3 has %v, and the token for sales %v", t3.Scopes(), sale.Claims)
	}
	forSupport := l.exchange("assistant", t0, "openid a2a-support-audience")
	l.expect(forSupport, alice, "assistant", prefix+"support")
	for refusal, token := range map[string]kctest.Token{
		"the assistant asks for data":      l.exchange("assistant", t0, "openid mcp-catalog-audience"),
		"support asks for an unknown edge": l.exchange("support", forSupport, "openid a2a-recouvrement-audience"),
	} {
		if token.Error != "invalid_scope" {
			l.t.Errorf("%s: got %d %s", refusal, token.Status, token.Error)
		}
	}
	if token := l.exchange("ventes", t0, "openid"); token.Status != http.StatusForbidden {
		l.t.Errorf("ventes exchanges T0: got %d %s", token.Status, token.Error)
	}
}

func delegation(l live) {
	const reading, writing = "memory:read web:read", "diagram:write memory:read memory:write web:read"
	permissions := func(token kctest.Token) string {
		return strings.Join(slices.DeleteFunc(token.Scopes(), func(s string) bool { return !strings.Contains(s, ":") }), " ")
	}
	for user, want := range map[string]string{"alice": reading, "bob": writing} {
		login, id := l.signIn("chat", user)
		token := l.exchange("scout7", login, "")
		l.expect(token, id, "scout7", "mesh7")
		if permissions(token) != want || token.Claims.Text("preferred_username") != user {
			l.t.Errorf("%s gets %v", user, token.Claims)
		}
	}
	own := l.ClientCredentials(l.clients["scout7"], "")
	issued, _ := own.Claims.Int("iat")
	if expires, _ := own.Claims.Int("exp"); permissions(own) != writing || own.Claims.Text("client_id") != "scout7" || expires-issued < 899 {
		l.t.Errorf("the service account gets %v", own.Claims)
	}
}

func narrowing(l live) {
	login, alice := l.signIn("ui", "alice")
	forPlatform := l.exchange("gateway", login, "", "fipsagents-platform")
	forAgent := l.exchange("gateway", login, "", "fipsagents-agent")
	l.expect(forPlatform, alice, "gateway", "fipsagents-platform")
	l.expect(forAgent, alice, "gateway", "fipsagents-agent")
	l.expect(l.exchange("agent", forAgent, "platform-audience"), alice, "agent", "fipsagents-platform")

	jwks := gocloak.NewClient(l.server.URL)
	if token, _, err := jwks.DecodeAccessToken(context.Background(), forPlatform.Raw, l.name); err != nil || !token.Valid || forPlatform.Claims.Text("iss") != l.URL {
		l.t.Errorf("the token does not validate against the JWKS: %v", err)
	}
	forged := forAgent.Raw[:strings.LastIndexByte(forAgent.Raw, '.')] + forPlatform.Raw[strings.LastIndexByte(forPlatform.Raw, '.'):]
	if _, _, err := jwks.DecodeAccessToken(context.Background(), forged, l.name); err == nil {
		l.t.Error("a token with another's signature validates")
	}
}

func TestTokensKeepTheirClaimsInFilesWithOwnScopes(t *testing.T) {
	server := kctest.Shared(t)
	const around = `{"realm": "r", "enabled": true, "passwordPolicy": "hashAlgorithm(pbkdf2-sha256) and hashIterations(1)", "clientScopes": [], %s
		"clients": [{"clientId": "old", "name": "old", "publicClient": true, "redirectUris": ["https://old.example.test/"]}],
		"users": [{"username": "alice", "enabled": true, "email": "a@example.test", "firstName": "A", "lastName": "B"}]}`
	for name, export := range map[string]string{"hand-written": "", "export of 24": `"keycloakVersion": "24.0.4",`} {
		t.Run(name, func(t *testing.T) {
			written := apply(t, file(t, strings.Replace(around, "%s", export, 1)), "id: x\nkeycloak: "+server.Version,
				seller, "name: chat\nsurfaces: [frontend]\nredirect_uris: [https://chat.example.test/]\na2a_calls: [seller]")
			realmName := kctest.UniqueName("merge")
			server.Import(t, realmName, must(estates.Importable(written.Realm, realmName))(t))
			l := newLive(t, server, realmName, written.Realm)
			login, alice := l.signIn("chat", "alice")
			token := l.exchange("seller", login, "mcp-sales-audience")
			l.expect(token, alice, "seller", "mcp-sales")
			if token.Claims.Text("email") != "a@example.test" || token.Claims.Text("preferred_username") != "alice" {
				t.Errorf("got %v", token.Claims)
			}
			if old, _ := l.signIn("old", "alice"); export != "" && old.Claims.Text("sub") != alice {
				t.Errorf("the export's own client lost sub: %v", old.Claims)
			}
		})
	}
}

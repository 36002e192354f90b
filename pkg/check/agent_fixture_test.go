package check_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"realmsync/internal/estates"
	"realmsync/pkg/check"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

const (
	assistantID = "classic-models-agent-assistant"
	ventesID    = "classic-models-agent-ventes"
	chatID      = "classic-models-chat"
)

// estateEdit changes the classic-models example: first its YAML files, and then the merged realm.
type estateEdit struct {
	appended map[string]string // text added to a file
	replaced [3]string         // a file, a text in it, and the text to put there
	realm    func(r editedRealm)
}

type editedRealm struct{ realm.Object }

type editedEstate struct {
	estate   *declare.Estate
	document realm.Object
	version  string
}

func (e estateEdit) apply(t *testing.T, version string) editedEstate {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../declarations/classic-models")); err != nil {
		t.Fatal(err)
	}
	rewrite := func(name string, change func(string) string) {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // a file that is not there yet is empty
		if change(string(text)) == string(text) {
			t.Fatalf("the edit leaves %s as it is", name)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(change(string(text))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, more := range e.appended {
		rewrite(name, func(text string) string { return text + more + "\n" })
	}
	if name := e.replaced[0]; name != "" {
		rewrite(name, func(text string) string { return strings.Replace(text, e.replaced[1], e.replaced[2], 1) })
	}
	folder, err := estates.Load(dir, version)
	if err != nil {
		t.Fatal(err)
	}
	document := folder.Merged.Realm.Clone()
	if e.realm != nil {
		e.realm(editedRealm{document})
	}
	return editedEstate{folder.Estate, document, version}
}

// findings returns the findings of one rule.
func (e editedEstate) findings(t *testing.T, code string) []check.Finding {
	t.Helper()
	baseline, err := normal.For(e.version)
	if err != nil {
		t.Fatal(err)
	}
	all := check.Run(check.Input{Realm: baseline.File(e.document, nil), Baseline: baseline, Estate: e.estate})
	return slices.DeleteFunc(all, func(f check.Finding) bool { return f.Code != code })
}

func (r editedRealm) named(name string, keys ...string) editedRealm {
	for _, key := range keys {
		for _, item := range r.Objects(key) {
			if realm.ItemName(item) == name {
				return editedRealm{item}
			}
		}
	}
	panic("the example has no " + name)
}

func (r editedRealm) client(id string) editedRealm { return r.named(id, "clients") }

func (r editedRealm) scope(name string) editedRealm { return r.named(name, r.scopesKey()) }

func (r editedRealm) scopesKey() string {
	if r.Has("clientTemplates") {
		return "clientTemplates"
	}
	return "clientScopes"
}

func (r editedRealm) add(key string, items ...any) { r.Object[key] = append(r.List(key), items...) }

func (r editedRealm) makeDefault(scope string) {
	r.Object["optionalClientScopes"] = slices.DeleteFunc(r.List("optionalClientScopes"), func(name any) bool { return name == scope })
	r.add("defaultClientScopes", scope)
}

func (r editedRealm) addMapper(kind string, config realm.Object) {
	r.add("protocolMappers", realm.Object{
		"name": "extra", "protocol": "openid-connect", "protocolMapper": "oidc-" + kind + "-mapper", "config": config.With("access.token.claim", "true"),
	})
}

func (r editedRealm) addSalesAudience() {
	r.addMapper("audience", realm.Object{"included.custom.audience": "mcp-sales"})
}

// setProfile replaces the user profile.
func (r editedRealm) setProfile(profile string) {
	component := realm.Object{"providerId": "declarative-user-profile", "config": realm.Object{realm.UserProfileKey: []any{profile}}}
	r.Object["components"] = realm.Object{realm.UserProfileProvider: []any{component}}
}

// How a test comes by the token that shows a leak.
const (
	byExchange    = iota // the assistant exchanges the chat's token
	byAccount            // the assistant's service account
	byChat               // the chat's token, which the assistant receives
	byVentes             // a token of ventes for the assistant
	byOtherSecret        // the assistant's secret, under another client's id
)

type dataLeak struct {
	estateEdit
	by      int
	scope   string // to ask for
	message string
}

// dataLeaks are different ways of giving the assistant data.
func dataLeaks() map[string]dataLeak {
	edit := func(change func(r editedRealm)) estateEdit { return estateEdit{realm: change} }
	const own, received = "its own tokens can carry audience mcp-sales", "in the aud of tokens that carry audience mcp-sales"
	return map[string]dataLeak{
		"its declaration": {
			estateEdit{appended: map[string]string{"agents/assistant.yaml": "scopes: [sales:read]"}},
			byExchange, "sales:read", "its own tokens can carry sales:read",
		},
		"the realm's default scopes": {edit(func(r editedRealm) {
			r.add("defaultDefaultClientScopes", "mcp-sales-audience", "a2a-ventes-audience")
			delete(r.client(assistantID).Object, "defaultClientScopes")
			delete(r.client(assistantID).Object, "optionalClientScopes")
		}), byExchange, "", own + ", by the scope mcp-sales-audience"},
		"a mapper on a shared scope": {
			edit(func(r editedRealm) { r.scope("a2a-ventes-audience").addSalesAudience() }),
			byExchange, "a2a-ventes-audience", own + ", by the scope a2a-ventes-audience",
		},
		"a mapper on its client": {edit(func(r editedRealm) { r.client(assistantID).addSalesAudience() }), byExchange, "", own + ", by the mapper extra"},
		"a hard-coded aud claim": {edit(func(r editedRealm) {
			r.client(assistantID).addMapper("hardcoded-claim", realm.Object{"claim.name": "aud", "claim.value": "mcp-sales"})
		}), byExchange, "", own},
		"aud from a user attribute": {edit(func(r editedRealm) {
			r.client(assistantID).addMapper("usermodel-attribute", realm.Object{"claim.name": "aud", "user.attribute": "lastName"})
			r.named("alice", "users").Object["lastName"] = "mcp-sales"
		}), byExchange, "", "cannot be proved"},
		"audience-resolve with full scope": {edit(func(r editedRealm) {
			r.add("clients", realm.Object{"clientId": "mcp-sales", "bearerOnly": true})
			r.Object.Object("roles")["client"] = realm.Object{"mcp-sales": []any{realm.Object{"name": "reader"}}}
			r.named("alice", "users").Object["clientRoles"] = realm.Object{"mcp-sales": []any{"reader"}}
			r.client(assistantID).Object["fullScopeAllowed"] = true
			r.client(assistantID).makeDefault("roles")
		}), byExchange, "", own + ", by fullScopeAllowed"},
		"audience-resolve with a hard-coded role": {edit(func(r editedRealm) {
			r.client(assistantID).addMapper("hardcoded-role", realm.Object{"role": "mcp-sales.reader"})
			r.client(assistantID).makeDefault("roles")
		}), byExchange, "", own},
		"a service account with the gate's role": {estateEdit{
			appended: map[string]string{"agents/assistant.yaml": "scopes: [sales:write]\nservice_account_roles: [sales-writer]"},
			replaced: [3]string{"agents/assistant.yaml", "[conversational]", "[conversational, autonomous]"},
		}, byAccount, "sales:write", "its own tokens can carry sales:write"},
		"a service account that administers": {estateEdit{
			replaced: [3]string{"agents/assistant.yaml", "[conversational]", "[conversational, autonomous]"},
			realm: func(r editedRealm) {
				r.named("service-account-"+assistantID, "users").Object["clientRoles"] = realm.Object{"realm-management": []any{"view-clients"}}
				r.client(assistantID).Object["fullScopeAllowed"] = true
				r.client(assistantID).makeDefault("roles")
			},
		}, byAccount, "", "administers the realm"},
		"the front end's token": {
			estateEdit{appended: map[string]string{"agents/chat.yaml": "mcp_servers: [sales]"}}, byChat, "mcp-sales-audience", received,
		},
		"a caller's token": {edit(func(r editedRealm) {
			r.client(ventesID).add("optionalClientScopes", "a2a-assistant-audience")
			r.client(ventesID).makeDefault("mcp-sales-audience")
		}), byVentes, "a2a-assistant-audience", received},
		"a shared secret": {
			edit(func(r editedRealm) { r.client(ventesID).Object["secret"] = r.client(assistantID).Object["secret"] }),
			byOtherSecret, "mcp-sales-audience", "shares a secret",
		},
	}
}

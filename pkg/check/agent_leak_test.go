//go:build keycloak

package check_test

import (
	"slices"
	"strings"
	"testing"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/check"
	"realmsync/pkg/realm"
)

// TestEachBlockedLeakIsReal imports each realm that no-data blocks, and gets the token that carries the data.
func TestEachBlockedLeakIsReal(t *testing.T) {
	server := kctest.Shared(t)
	for name, leak := range dataLeaks() {
		t.Run(name, func(t *testing.T) {
			edited := leak.apply(t, server.Version)
			wantAgentFinding(t, edited.findings(t, "no-data"), check.Error, leak.message)
			if token := leakedToken(t, server, edited.document, leak); !carriesData(token) {
				t.Errorf("the token has no data: %s %s %v", token.Error, token.Description, token.Claims)
			}
		})
	}
	t.Run("the example itself", func(t *testing.T) {
		edited := estateEdit{}.apply(t, server.Version)
		token := leakedToken(t, server, edited.document, dataLeak{by: byExchange, scope: "a2a-ventes-audience"})
		if findings := edited.findings(t, "no-data"); len(findings) > 0 || !token.Granted() || carriesData(token) {
			t.Errorf("findings %+v, token %s %v", findings, token.Error, token.Claims)
		}
	})
}

func carriesData(token kctest.Token) bool {
	return slices.Contains(token.Audiences(), "mcp-sales") || strings.Contains(token.Claims.Text("scope"), "sales:") ||
		token.Claims.Object("resource_access").Has("realm-management")
}

func leakedToken(t *testing.T, server *kctest.Server, document realm.Object, leak dataLeak) kctest.Token {
	name := kctest.UniqueName("leak")
	importable, err := estates.Importable(document, name)
	if err != nil {
		t.Fatal(err)
	}
	r := editedRealm{importable}
	importable["passwordPolicy"] = "hashAlgorithm(pbkdf2-sha256) and hashIterations(1)"
	r.named("alice", "users").add("credentials", realm.Object{"type": "password", "value": "pw"})
	server.Import(t, name, importable)

	issuer := server.Issuer(t, name)
	client := func(id string) kctest.Client {
		return kctest.Client{ID: id, Secret: r.client(id).Text("secret"), RedirectURI: "https://chat.example.test/callback"}
	}
	assistant, scope := client(assistantID), "openid "+leak.scope
	switch leak.by {
	case byAccount:
		return issuer.ClientCredentials(assistant, scope)
	case byChat:
		return addressed(t, issuer.Login(client(chatID), "alice", "pw", scope))
	}
	login := issuer.Login(client(chatID), "alice", "pw", "openid")
	if leak.by == byExchange {
		return issuer.Exchange(assistant, login.Raw, scope)
	}
	call := issuer.Exchange(assistant, login.Raw, "openid a2a-ventes-audience")
	if leak.by == byVentes {
		return addressed(t, issuer.Exchange(client(ventesID), call.Raw, scope))
	}
	return issuer.Exchange(kctest.Client{ID: ventesID, Secret: assistant.Secret}, call.Raw, scope)
}

func addressed(t *testing.T, token kctest.Token) kctest.Token {
	if !slices.Contains(token.Audiences(), assistantID) {
		t.Errorf("the token is not for the assistant: %s %v", token.Description, token.Claims)
	}
	return token
}

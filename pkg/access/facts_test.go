//go:build keycloak

package access_test

import (
	"net/http"
	"slices"
	"testing"

	"realmsync/internal/kctest"
	"realmsync/pkg/access"
)

// TestDocumentedFacts holds what the estates' own documents say against both Keycloak and the model.
func TestDocumentedFacts(t *testing.T) {
	server, name := kctest.Shared(t), kctest.UniqueName("facts")
	document := shop().With("realm", name)
	stock := named(document, "clients", "stock")
	stock.Append("optionalClientScopes", "mcp-sales-audience", "stock:read")
	stock.Append("defaultClientScopes", "sales:read")
	document.Append("clientScopes", object{"name": "stock:read", "protocol": "openid-connect"})
	server.Import(t, name, document)
	issuer, client := server.Issuer(t, name), kctest.Client{ID: "stock", Secret: "stock"}
	own := issuer.ClientCredentials(client, "")

	// exchange sends stock's own token back, and fails the test unless the model says the same.
	exchange := func(t *testing.T, scope string, audience ...string) kctest.Token {
		t.Helper()
		model := modelFor(t, server.Version, document)
		subject := model.Predict(access.Request{Grant: access.ClientCredentials, Client: "stock"})
		predicted := model.Predict(access.Request{Grant: access.Exchange, Client: "stock", Subject: &subject, Scope: words(scope), Audience: audience})
		answer := issuer.Exchange(client, own.Raw, scope, audience...)
		equal(t, "", mismatch(issued{real: answer, predicted: predicted}, access.Exchange))
		return answer
	}
	revoke := func(t *testing.T, kind, scope string) {
		t.Helper()
		idOf := func(path, key, value string) string {
			items, _ := server.Get(t, "/"+name+path).(list)
			return named(object{key: items}, key, value).Text("id")
		}
		server.Must(t, http.MethodDelete, "/"+name+"/clients/"+idOf("/clients", "clients", "stock")+"/"+kind+"-client-scopes/"+idOf("/client-scopes", "scopes", scope), nil)
		drop(stock, kind+"ClientScopes", scope)
	}

	t.Run("actor_token gives no act", func(t *testing.T) {
		form := kctest.ExchangeForm(own.Raw, "")
		form.Set("actor_token", own.Raw)
		form.Set("actor_token_type", "urn:ietf:params:oauth:token-type:access_token")
		token := issuer.Request(client, form)
		equal(t, exchange(t, "").Claims.Keys(), token.Claims.Keys())
		equal(t, false, token.Claims.Has("act"))
	})
	t.Run("audience= alone is refused", func(t *testing.T) {
		equal(t, "Requested audience not available: ventes", exchange(t, "", "ventes").Description)
		equal(t, "Audience not found", exchange(t, "", "mcp-sales").Description)
		equal(t, []string{"mcp-sales"}, exchange(t, "mcp-sales-audience").Audiences())
	})
	t.Run("a revoked optional scope fails the whole token", func(t *testing.T) {
		equal(t, true, exchange(t, "mcp-sales-audience stock:read").Granted())
		revoke(t, "optional", "stock:read")
		equal(t, "invalid_scope", exchange(t, "mcp-sales-audience stock:read").Error)
	})
	t.Run("a revoked default scope just drops out", func(t *testing.T) {
		equal(t, true, slices.Contains(exchange(t, "mcp-sales-audience").Scopes(), "sales:read"))
		revoke(t, "default", "sales:read")
		equal(t, []string{"mcp-sales-audience"}, exchange(t, "mcp-sales-audience").Scopes())
	})
}

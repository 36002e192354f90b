package keycloak

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTheTransportCannotWrite(t *testing.T) {
	var reached []string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { reached = append(reached, r.Method+" "+r.URL.Path) }))
	defer server.Close()
	transport, err := newTransport(Config{URL: server.URL + "/auth", LoginRealm: "shop", Concurrency: 1})
	if err != nil {
		t.Fatal(err)
	}
	const openID = "/auth/realms/shop/protocol/openid-connect/"
	for _, c := range []struct {
		method, path string
		allowed      bool
	}{
		{"GET", "/auth/admin/realms/shop", true}, {"POST", openID + "token", true}, {"POST", openID + "logout", true},
		{"PUT", "/auth/admin/realms/shop", false}, {"DELETE", "/auth/admin/realms/shop", false}, {"PATCH", "/auth/admin/realms/shop", false},
		{"POST", "/auth/admin/realms/shop/partial-export", false}, {"POST", openID + "token/../revoke", false}, {"GET", "/authority", false},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, server.URL+c.path, nil)
		response, err := transport.RoundTrip(request)
		if err == nil {
			_ = response.Body.Close()
		}
		if errors.Is(err, errRefused) == c.allowed {
			t.Errorf("%s %s: %v", c.method, c.path, err)
		}
	}
	if len(reached) != 3 {
		t.Errorf("the server saw %q", reached)
	}
}

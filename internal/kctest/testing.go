package kctest

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"realmsync/pkg/realm"
)

// The variables through which withkeycloak hands its server to tests.
const (
	URLVariable     = "REALMSYNC_TEST_KEYCLOAK_URL"
	VersionVariable = "REALMSYNC_TEST_KEYCLOAK_VERSION"
)

var shared = sync.OnceValue(func() *Server {
	return &Server{URL: os.Getenv(URLVariable), Version: os.Getenv(VersionVariable)}
})

// Shared returns the server that all tests share, with a realm each. Without one the test fails.
func Shared(t testing.TB) *Server {
	t.Helper()
	if shared().URL == "" {
		t.Fatal("no Keycloak: run `make test`, or `go run ./internal/cmd/withkeycloak go test -tags keycloak ...`")
	}
	return shared()
}

// Full reports whether long suites run whole (make test-full) rather than as seeded samples.
func Full() bool { return os.Getenv("REALMSYNC_TEST_FULL") != "" }

// UniqueName returns a realm name that no other test uses.
func UniqueName(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:8]) }

// Must is Call, and fails the test on an error.
func (s *Server) Must(t testing.TB, method, subpath string, body any) Reply {
	t.Helper()
	reply, err := s.Call(method, subpath, body)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

// Get returns the decoded answer to a GET.
func (s *Server) Get(t testing.TB, subpath string) any {
	t.Helper()
	value, err := realm.Decode(s.Must(t, http.MethodGet, subpath, nil).Body)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// IDOfClient returns the id by which the admin API addresses a client.
func (s *Server) IDOfClient(t testing.TB, realmName, clientID string) string {
	t.Helper()
	found := s.Get(t, "/"+url.PathEscape(realmName)+"/clients?clientId="+url.QueryEscape(clientID))
	return realm.Text(realm.Object{"": found}.At(realm.Path{"", "0", "id"}))
}

// Import creates the realm of that name from its representation, and deletes it when the test ends.
func (s *Server) Import(t testing.TB, name string, representation any) {
	t.Helper()
	s.Must(t, http.MethodPost, "", representation)
	t.Cleanup(func() { _, _ = s.Try(http.MethodDelete, "/"+url.PathEscape(name), nil) })
}

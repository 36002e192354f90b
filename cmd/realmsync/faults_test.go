//go:build keycloak

package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"realmsync/internal/catalogue"
	"realmsync/internal/kctest"
	"realmsync/internal/proxy"
	"realmsync/pkg/realm"
)

// imported puts the catalogue's realm on the server, and returns a shell whose folder has it as realm.json.
func imported(t *testing.T) (*kctest.Server, string, shell) {
	t.Helper()
	server, name := kctest.Shared(t), kctest.UniqueName("cli")
	server.Import(t, name, catalogue.Base(name))
	sh := shell{t: t, dir: t.TempDir(), env: kctest.Environment(server.Viewer(t, name, server.RolesWithOrganizations()...))}
	if err := os.WriteFile(filepath.Join(sh.dir, "realm.json"), catalogue.Base(name), 0o600); err != nil {
		t.Fatal(err)
	}
	return server, name, sh
}

// behind returns the shell with a proxy before its server.
func (s shell) behind(t *testing.T, hook proxy.Hook) shell {
	t.Helper()
	front, err := proxy.New(kctest.Shared(t).URL, hook)
	if err != nil {
		t.Fatal(err)
	}
	front.Start()
	t.Cleanup(func() { front.CloseClientConnections(); front.Close() })
	s.t = t
	return s.with("KEYCLOAK_URL=" + front.URL)
}

func answer(status int, body string, header ...string) proxy.Hook {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// halved sends the first half of the real answer. With its true length declared, the connection ends early.
func halved(declared bool) proxy.Hook {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		whole := httptest.NewRecorder()
		if server.ServeHTTP(whole, r); declared {
			w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
		}
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	}
}

var faults = []struct {
	name  string
	hook  proxy.Hook
	cause string // that is named when the fault does not pass
}{
	{"429", answer(429, "", "Retry-After", "120"), "429 Too Many Requests"},
	{"500", answer(500, `{"error": "unknown_error"}`), "500 Internal Server Error"},
	{"502 page", answer(502, "<html>Bad gateway</html>"), "502 Bad Gateway"},
	{"403", answer(403, `{"error": "HTTP 403 Forbidden"}`), "lacks the role"},
	{"403 page", answer(403, "<html>Blocked</html>"), "403 Forbidden"},
	{"404 page", answer(404, "<html>Not here</html>"), "404 Not Found"},
	{"401", answer(401, `{"error": "HTTP 401 Unauthorized"}`), "kc-admin-api"},
	{"reset", func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }, "EOF"},
	{"cut short", halved(true), "cut short"},
	{"truncated", halved(false), "truncated"},
	{"empty", answer(200, ""), "is empty"},
	{"null", answer(200, "null"), "is null"},
	{"login page", answer(200, "<html>Sign in</html>"), "HTML page"},
	{"stall", func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }, "stalled"},
}

var drift = []string{"drift", "--file", "realm.json", "--timeout", "2s"}

// requestsOf returns the distinct GETs of a clean run.
func requestsOf(t *testing.T, sh shell) []string {
	var lock sync.Mutex
	var gets []string
	sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodGet {
			lock.Lock()
			gets = append(gets, r.RequestURI)
			lock.Unlock()
		}
		server.ServeHTTP(w, r)
	}).expect(0, drift...)
	slices.Sort(gets)
	return slices.Compact(gets)
}

func TestFaults(t *testing.T) {
	_, _, sh := imported(t)
	gets := requestsOf(t, sh)
	for i, fault := range faults {
		t.Run("once/"+fault.name, func(t *testing.T) {
			t.Parallel()
			hook, spoilt := fault.hook, atomic.Bool{}
			if fault.name == "429" {
				hook = answer(429, "", "Retry-After", "1")
			}
			output := sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
				if r.RequestURI == gets[i*len(gets)/len(faults)] && !spoilt.Swap(true) {
					hook(w, r, server)
				} else {
					server.ServeHTTP(w, r)
				}
			}).expect(0, drift...)
			if wantIn(t, output, "No drift"); !spoilt.Load() {
				t.Error("the fault was never injected")
			}
		})
		t.Run("always/"+fault.name, func(t *testing.T) {
			t.Parallel()
			output := sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
				if strings.HasSuffix(r.URL.Path, "/client-scopes") {
					fault.hook(w, r, server)
				} else {
					server.ServeHTTP(w, r)
				}
			}).expect(1, drift...)
			wantIn(t, output, fault.cause)
		})
	}
}

// Whichever request keeps failing, no run reports a difference, and none looks clean without having read it all.
func TestNoAnswerRestsOnAPartialRead(t *testing.T) {
	_, _, sh := imported(t)
	gets, step := requestsOf(t, sh), 14
	if kctest.Full() {
		step = 1
	}
	for i := 0; i < len(gets); i += step {
		for _, fault := range []proxy.Hook{answer(403, `{"error": "HTTP 403 Forbidden"}`), answer(404, `{"error": "Not found"}`)} {
			t.Run(gets[i], func(t *testing.T) {
				t.Parallel()
				exit, output := sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
					if r.RequestURI == gets[i] {
						fault(w, r, server)
					} else {
						server.ServeHTTP(w, r)
					}
				}).start(append(drift, "--format", "json")...).finish()
				if exit == 2 || strings.Contains(output, `"action"`) {
					t.Errorf("exit code %d:\n%.1500s", exit, output)
				}
				dispensable := strings.Contains(gets[i], "/ui-ext/") || strings.HasSuffix(gets[i], "/serverinfo")
				if exit == 0 && !dispensable && strings.Count(output, `"unavailable"`) == 0 {
					t.Errorf("it looks clean")
				}
			})
		}
	}
}

func TestBacksOffWhenAsked(t *testing.T) {
	_, _, sh := imported(t)
	var asked atomic.Pointer[time.Time]
	var early atomic.Int32
	sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if since := asked.Load(); since != nil && time.Since(*since) < 900*time.Millisecond {
			early.Add(1)
		}
		if strings.HasSuffix(r.URL.Path, "/client-scopes") && asked.CompareAndSwap(nil, new(time.Now())) {
			answer(429, "", "Retry-After", "1")(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}).expect(0, append(drift, "--concurrency", "2")...)
	// The other request in flight may have a successor or two before the answer is read.
	if early.Load() > 4 {
		t.Errorf("%d requests came during the pause", early.Load())
	}
}

func TestATokenThatExpiresMidReadIsRenewed(t *testing.T) {
	server, name, sh := imported(t)
	viewer := server.Viewer(t, name)
	id := server.IDOfClient(t, "master", viewer.ClientID)
	server.Must(t, http.MethodPut, "/master/clients/"+id, realm.Object{"attributes": realm.Object{"access.token.lifespan": "2"}})
	var logins, gets atomic.Int32
	sh.with(kctest.Environment(viewer)...).behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPost {
			logins.Add(1)
		} else if gets.Add(1) == 20 {
			time.Sleep(3500 * time.Millisecond)
		}
		server.ServeHTTP(w, r)
	}).expect(0, "drift", "--file", "realm.json")
	if logins.Load() < 2 {
		t.Error("the token was never renewed")
	}
}

func TestAnObjectDeletedMidReadIsReportedAsDeleted(t *testing.T) {
	keycloak, name, sh := imported(t)
	id := keycloak.IDOfClient(t, name, "unused")
	var once sync.Once
	output := sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if strings.Contains(r.URL.Path, id) {
			once.Do(func() { _, _ = keycloak.Try(http.MethodDelete, "/"+name+"/clients/"+id, nil) })
		}
		server.ServeHTTP(w, r)
	}).expect(2, drift...)
	wantIn(t, output, ": 1 drift.", "- client/unused is in git, and not live")
}

func TestCredentialsFollowNoRedirect(t *testing.T) {
	_, _, sh := imported(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for _, method := range []string{http.MethodPost, http.MethodGet} {
		wantIn(t, sh.behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == method {
				http.Redirect(w, r, elsewhere.URL+r.RequestURI, http.StatusTemporaryRedirect)
			} else {
				server.ServeHTTP(w, r)
			}
		}).expect(1, drift...), "credentials never follow a redirect")
	}

	front, err := proxy.New(kctest.Shared(t).URL, func(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) })
	if err != nil {
		t.Fatal(err)
	}
	front.StartTLS()
	defer front.Close()
	wantIn(t, sh.expect(1, append(drift, "--url", front.URL)...), "--ca-file")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})
	if err := os.WriteFile(filepath.Join(sh.dir, "ca.pem"), authority, 0o600); err != nil {
		t.Fatal(err)
	}
	sh.expect(0, append(drift, "--url", front.URL, "--ca-file", "ca.pem")...)
}

// Package giteatest runs a real Gitea on loopback for tests.
package giteatest

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"code.gitea.io/sdk/gitea"

	"realmsync/internal/kctest"
)

// Server is a running Gitea with no accounts yet.
type Server struct {
	URL string

	t    testing.TB
	home string
}

const configuration = `WORK_PATH = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// Start runs the gitea on PATH until the test ends. Its lists come two items a page, so that paging is always at work.
func Start(t testing.TB) *Server {
	t.Helper()
	port, err := kctest.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{URL: fmt.Sprintf("http://127.0.0.1:%d", port), t: t, home: t.TempDir()}
	if err := os.WriteFile(filepath.Join(s.home, "app.ini"), fmt.Appendf(nil, configuration, s.home, port), 0o600); err != nil {
		t.Fatal(err)
	}
	web := s.command("web")
	web.Stderr = os.Stderr
	if err := web.Start(); err != nil {
		t.Fatalf("this test needs Gitea, which conda-forge has: %v", err)
	}
	t.Cleanup(func() {
		_ = web.Process.Kill()
		_ = web.Wait()
	})
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get(s.URL + "/api/healthz"); err == nil {
			_ = response.Body.Close()
			return s
		}
	}
	t.Fatal("Gitea did not start")
	return nil
}

func (s *Server) command(arguments ...string) *exec.Cmd {
	command := exec.Command("gitea", append([]string{"--config", filepath.Join(s.home, "app.ini"), "--work-path", s.home}, arguments...)...)
	// Gitea keeps a git configuration of its own, which the variables that isolate a test's git would hide.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "USER=" + os.Getenv("USER")}
	return command
}

// Account is a user, with a token of the given scopes.
type Account struct {
	*gitea.Client
	Name, Token string
}

// AddAccount creates a user.
func (s *Server) AddAccount(name, scopes string) Account {
	s.t.Helper()
	output, err := s.command("admin", "user", "create", "--username", name, "--email", name+"@example.test", "--random-password",
		"--must-change-password=false", "--access-token", "--access-token-scopes", scopes).CombinedOutput()
	_, rest, found := strings.Cut(string(output), "Access token was successfully created... ")
	if err != nil || !found {
		s.t.Fatalf("creating %s: %v\n%s", name, err, output)
	}
	token := strings.Fields(rest)[0]
	client, err := gitea.NewClient(s.URL, gitea.SetToken(token), gitea.SetGiteaVersion(""))
	if err != nil {
		s.t.Fatal(err)
	}
	return Account{client, name, token}
}

// CloneURL returns the address at which an account pushes to a repository, named as owner/name.
func (s *Server) CloneURL(account Account, repository string) string {
	return strings.Replace(s.URL, "://", "://"+account.Name+":"+account.Token+"@", 1) + "/" + repository + ".git"
}

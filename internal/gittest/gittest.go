// Package gittest makes throwaway git repositories that no setting of the user's affects.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Env isolates git from the user's configuration, and gives it an author.
var Env = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.test",
	"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.test",
}

// Isolate applies Env to this process. Call it from TestMain.
func Isolate() {
	for _, entry := range Env {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value)
	}
}

// Repo is a repository on the branch main.
type Repo struct {
	t   testing.TB
	Dir string
}

// New returns an empty repository, in a folder whose name has a space.
func New(t testing.TB) Repo {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return At(t, filepath.Join(parent, "my repo"))
}

// At makes a folder a repository, if it is not one.
func At(t testing.TB, dir string) Repo {
	t.Helper()
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	r := Repo{t, dir}
	r.Git("init", "--quiet", "--initial-branch=main")
	return r
}

// Git runs git and returns what it prints, trimmed at the end.
func (r Repo) Git(arguments ...string) string {
	r.t.Helper()
	command := exec.Command("git", arguments...)
	command.Dir, command.Env = r.Dir, append(os.Environ(), Env...)
	out, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", arguments, err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

// Path returns the absolute path of a name.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write writes a file. One that starts with #! is executable.
func (r Repo) Write(name, content string) {
	r.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	err := os.MkdirAll(filepath.Dir(r.Path(name)), 0o750)
	if err == nil {
		err = os.WriteFile(r.Path(name), []byte(content), mode)
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

// Read returns a file of the work tree.
func (r Repo) Read(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.Path(name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(content)
}

// Commit commits everything, and returns the commit.
func (r Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

package git

import (
	"strings"
	"testing"

	"realmsync/internal/gittest"
)

const proposed = "realmsync/apply"

// withRemote returns a checkout, and the repository that is its origin.
func withRemote(t *testing.T) (dir, origin gittest.Repo, remote *Remote) {
	t.Helper()
	dir, repo := seeded(t)
	origin = gittest.New(t)
	origin.Git("pull", "--quiet", dir.Dir, "main")
	dir.Git("remote", "add", "origin", origin.Dir)
	remote, err := repo.Remote(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return dir, origin, remote
}

func propose(t *testing.T, dir gittest.Repo, remote *Remote, message string, meanwhile func()) (string, error) {
	t.Helper()
	base, err := remote.Fetch(t.Context(), remote.Branch)
	if err != nil {
		t.Fatal(err)
	}
	tip, err := remote.FetchOwn(t.Context(), proposed, base)
	if err != nil {
		return "", err
	}
	meanwhile()
	unchanged := File{dir.Path("other"), []byte("old\n")}
	return remote.Replace(t.Context(), proposed, tip, base, append(edits(dir), unchanged), message)
}

func TestReplaceRebuildsTheBranchFromTheTip(t *testing.T) {
	dir, origin, remote := withRemote(t)
	first, _ := propose(t, dir, remote, "first", func() {})
	again, _ := propose(t, dir, remote, "the same change", func() {})
	expect(t, "an unchanged proposal", again, first)
	origin.Write("later", "x\n")
	origin.Commit("later")
	if _, err := propose(t, dir, remote, "second", func() {}); err != nil {
		t.Fatal(err)
	}
	expect(t, "history", origin.Git("log", "--format=%s", proposed), "second\nlater\nstart")
	expect(t, "checkout", dir.Git("status", "--porcelain")+dir.Git("log", "--format=%s"), "start")
}

func TestOthersCommitsAreNeverOverwritten(t *testing.T) {
	for name, change := range map[string][]string{
		"added":   {"commit", "--all", "--message", "mine"},
		"amended": {"commit", "--all", "--amend", "--no-edit"},
	} {
		for _, racing := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				dir, origin, remote := withRemote(t)
				if _, err := propose(t, dir, remote, "first", func() {}); err != nil {
					t.Fatal(err)
				}
				origin.Git("commit", "--allow-empty", "--message", "later")
				edit := func() {
					origin.Git("checkout", proposed)
					origin.Write("realm [1].json", "mine\n")
					origin.Git(change...)
					origin.Git("checkout", "main")
				}
				want := "stale info"
				if !racing {
					edit()
					edit, want = func() {}, "someone else's commit"
				}
				if _, err := propose(t, dir, remote, "second", edit); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
				expect(t, "the branch", origin.Git("show", proposed+":realm [1].json"), "mine")
			})
		}
	}
}

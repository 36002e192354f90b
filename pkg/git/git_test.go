package git

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"realmsync/internal/gittest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	m.Run()
}

func seeded(t *testing.T) (gittest.Repo, *Repo) {
	t.Helper()
	dir := gittest.New(t)
	dir.Write("realm [1].json", "old\n")
	dir.Write("other", "old\n")
	dir.Commit("start")
	repo, err := Open(t.Context(), dir.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return dir, repo
}

func edits(dir gittest.Repo) []File {
	return []File{{dir.Path("realm [1].json"), []byte("new\n")}, {dir.Path("secret.example.yaml"), []byte("new\n")}}
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestCommitTakesOnlyItsOwnFiles(t *testing.T) {
	dir, repo := seeded(t)
	dir.Write(".git/info/exclude", "secret*\n")
	dir.Write("other", "staged\n")
	dir.Git("add", "other")
	if _, err := repo.Commit(t.Context(), edits(dir), "--subject\n\n# body\n"); err != nil {
		t.Fatal(err)
	}
	expect(t, "commit", dir.Git("show", "--name-only", "--format=%B"), "--subject\n\n# body\n\n\nrealm [1].json\nsecret.example.yaml")
	expect(t, "status", dir.Git("status", "--porcelain"), "M  other")
}

func TestRefusedCommitLeavesFilesAndIndex(t *testing.T) {
	dir, repo := seeded(t)
	dir.Write(".git/hooks/pre-commit", "#!/bin/sh\ngrep -q new realm* && echo no thanks >&2\nexit 1\n")
	index := dir.Read(".git/index")
	if _, err := repo.Commit(t.Context(), edits(dir), "subject"); err == nil || !strings.Contains(err.Error(), "no thanks") {
		t.Fatalf("got %v, want the hook's refusal of the new text", err)
	}
	expect(t, "index", dir.Read(".git/index"), index)
	expect(t, "status", dir.Git("status", "--porcelain"), "")
}

func TestLockSettlesAKilledRun(t *testing.T) {
	for name, c := range map[string]struct {
		afterWriting func(gittest.Repo)
		file, status string
	}{
		"before the commit": {func(gittest.Repo) {}, "old\n", ""},
		"after the commit": {func(dir gittest.Repo) {
			index := dir.Read(".git/index")
			dir.Commit("killed")
			dir.Write(".git/index", index)
		}, "new\n", ""},
		"edited since": {func(dir gittest.Repo) { dir.Write("realm [1].json", "mine\n") }, "mine\n", ` M "realm [1].json"`},
	} {
		t.Run(name, func(t *testing.T) {
			dir, repo := seeded(t)
			journal, _ := json.Marshal([]journalEntry{{Name: "realm [1].json", Existed: true, Old: []byte("old\n"), New: []byte("new\n")}})
			dir.Write("realm [1].json", "new\n")
			c.afterWriting(dir)
			dir.Write(".git/realmsync-journal", string(journal))
			unlock, err := repo.Lock(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			unlock()
			expect(t, "file", dir.Read("realm [1].json"), c.file)
			expect(t, "status", dir.Git("status", "--porcelain"), c.status)
		})
	}
}

func TestCommitOnLeavesTheWorkTree(t *testing.T) {
	dir, repo := seeded(t)
	commit, err := repo.CommitOn(t.Context(), repo.Head, edits(dir), "subject")
	if err == nil {
		err = repo.MoveBranch(t.Context(), "sync", "", commit)
	}
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "branch", dir.Git("show", "sync:realm [1].json"), "new")
	expect(t, "status", dir.Git("status", "--porcelain", "--branch"), "## main")
	if repo.MoveBranch(t.Context(), "sync", "", repo.Head) == nil {
		t.Error("a branch that someone else made was overwritten")
	}
	for _, branch := range []string{"main", "--force", "a..b", "HEAD"} {
		if _, err := repo.BranchTip(t.Context(), branch); err == nil {
			t.Errorf("the branch %q was accepted", branch)
		}
	}
}

func TestReadFollowsTheCommitsOwnLinks(t *testing.T) {
	dir, repo := seeded(t)
	dir.Write("agents/deep/a.yaml", "a\n")
	for link, target := range map[string]string{"agents/b.yaml": "../other", "outside": "../../elsewhere"} {
		if err := os.Symlink(target, dir.Path(link)); err != nil {
			t.Fatal(err)
		}
	}
	dir.Write(".gitattributes", "other eol=crlf\n")
	commit := dir.Commit("links")
	files, err := repo.ReadFolder(t.Context(), commit, dir.Path("agents"), func(string) bool { return true })
	if err != nil || len(files) != 2 {
		t.Fatal(files, err)
	}
	expect(t, "contents", string(files[0].Content)+string(files[1].Content), "old\na\n")
	text, _ := repo.Read(t.Context(), commit, dir.Path("agents/../other"), 1<<20)
	expect(t, "checked-out form", string(text), "old\r\n")
	if _, err := repo.Read(t.Context(), commit, dir.Path("outside"), 1<<20); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a link out of the repository gave %v", err)
	}
	if _, err := repo.Read(t.Context(), commit, dir.Path("no such"), 1<<20); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

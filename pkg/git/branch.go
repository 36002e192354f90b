package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CommitOn makes a commit that differs from parent in the files alone. It moves no ref, and touches
// neither the work tree nor the index.
func (r *Repo) CommitOn(ctx context.Context, parent string, files []File, message string) (string, error) {
	scratch, err := os.MkdirTemp("", "realmsync-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	withIndex := func(arguments ...string) (string, error) {
		return r.line(ctx, call{arguments: arguments, env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}})
	}
	if _, err := withIndex("read-tree", parent); err != nil {
		return "", err
	}
	for _, file := range files {
		name := r.Relative(file.Path)
		blob, err := r.line(ctx, call{arguments: []string{"hash-object", "-w", "--stdin", "--path=" + name}, input: file.Content})
		if err != nil {
			return "", err
		}
		entry, err := withIndex(append([]string{"ls-files", "--stage"}, r.pathspecs(file.Path)...)...)
		if err != nil {
			return "", err
		}
		mode := "100644"
		if strings.HasPrefix(entry, "100755") {
			mode = "100755"
		}
		if _, err := withIndex("update-index", "--add", "--cacheinfo", mode+","+blob+","+name); err != nil {
			return "", err
		}
	}
	tree, err := withIndex("write-tree")
	if err != nil {
		return "", err
	}
	arguments := []string{"commit-tree", tree, "-p", parent}
	// Unlike commit, commit-tree does not read this setting.
	signs, err := r.query(ctx, "config", "--type=bool", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	if signs == "true" {
		arguments = append(arguments, "--gpg-sign")
	}
	return r.line(ctx, call{arguments: arguments, input: []byte(message)})
}

// BranchTip returns the commit of a local branch that may be moved, or "" if the branch is new.
func (r *Repo) BranchTip(ctx context.Context, branch string) (string, error) {
	ref := "refs/heads/" + branch
	if _, err := r.run(ctx, "check-ref-format", ref); err != nil || strings.HasPrefix(branch, "-") || branch == "HEAD" {
		return "", fmt.Errorf("%q is not a valid branch name", branch)
	}
	worktrees, err := r.run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return "", err
	}
	if slices.Contains(strings.Split(worktrees, "\n"), "branch "+ref) {
		return "", fmt.Errorf("the branch %q is checked out, and its work tree would fall behind\n  fix: name another branch, or run without --branch there", branch)
	}
	return r.Resolve(ctx, ref)
}

// MoveBranch points a branch at a commit, unless someone has moved it from the tip that BranchTip gave.
func (r *Repo) MoveBranch(ctx context.Context, branch, from, to string) error {
	_, err := r.run(ctx, "update-ref", "-m", "realmsync", "refs/heads/"+branch, to, from)
	return err
}

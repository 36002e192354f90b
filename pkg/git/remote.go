package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Remote is where a repository's pull requests are pushed. Git's own credentials are used.
type Remote struct {
	URL    string // may hold a password, so it is never printed
	Branch string // the remote's name for the branch that is checked out; "" if none is

	repo *Repo
	name string
}

// Remote returns the remote that the checked-out branch follows, or else origin.
func (r *Repo) Remote(ctx context.Context) (*Remote, error) {
	head, err := r.query(ctx, "symbolic-ref", "--quiet", "HEAD")
	if err != nil {
		return nil, err
	}
	var upstream string
	if head != "" {
		if upstream, err = r.run(ctx, "for-each-ref", "--format=%(upstream:remotename) %(upstream:remoteref)", head); err != nil {
			return nil, err
		}
	}
	name, ref, _ := strings.Cut(upstream, " ")
	remote := &Remote{repo: r, name: cmp.Or(name, "origin"), Branch: strings.TrimPrefix(cmp.Or(ref, head), "refs/heads/")}
	if remote.URL, err = r.query(ctx, "config", "--get", "remote."+remote.name+".url"); err == nil && remote.URL == "" {
		err = fmt.Errorf("%s has no remote %q to push to\n  fix: git remote add origin URL", r.Root, remote.name)
	}
	return remote, err
}

// Fetch brings a branch, and returns its tip, or "" if the remote has no such branch.
func (m *Remote) Fetch(ctx context.Context, branch string) (string, error) {
	ref, tracking := "refs/heads/"+branch, "refs/remotes/"+m.name+"/"+branch
	if _, err := m.repo.run(ctx, "check-ref-format", ref); err != nil {
		return "", fmt.Errorf("%q is not a valid branch name", branch)
	}
	listed, err := m.repo.run(ctx, "ls-remote", "--heads", "--", m.name, ref)
	if err != nil || !slices.Contains(strings.Fields(listed), ref) {
		return "", err
	}
	if _, err := m.repo.run(ctx, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", m.name, "+"+ref+":"+tracking); err != nil {
		return "", err
	}
	return m.repo.Resolve(ctx, tracking)
}

// ownTrailer lists the blobs that realmsync wrote in a commit. A name or a fixed mark would not do:
// both survive when someone amends the commit.
const ownTrailer = "Realmsync-Wrote"

// FetchOwn is Fetch for a branch that realmsync may replace: beyond base, it must hold nothing but realmsync's commits.
func (m *Remote) FetchOwn(ctx context.Context, branch, base string) (string, error) {
	tip, err := m.Fetch(ctx, branch)
	if err != nil || tip == "" {
		return "", err
	}
	commits, err := m.repo.run(ctx, "rev-list", base+".."+tip)
	if err != nil {
		return "", err
	}
	for commit := range strings.FieldsSeq(commits) {
		own, err := m.repo.isOwn(ctx, commit)
		if err != nil {
			return "", err
		}
		if own {
			continue
		}
		remedy := "merge or close its pull request, delete the branch, and run again"
		if m.repo.Shallow {
			remedy = "this clone is too shallow to tell: fetch the full history. If that does not help, " + remedy
		}
		return "", fmt.Errorf("the branch %s holds someone else's commit %s, which realmsync will not overwrite\n  fix: %s", branch, Short(commit), remedy)
	}
	return tip, nil
}

func (r *Repo) isOwn(ctx context.Context, commit string) (bool, error) {
	claimed, err := r.run(ctx, "log", "-1", "--no-show-signature", "--format=%(trailers:key="+ownTrailer+",valueonly)", commit)
	if err != nil {
		return false, err
	}
	// This lists nothing for a merge.
	changes, err := r.run(ctx, "diff-tree", "-r", "--no-commit-id", "--no-renames", commit)
	var blobs []string
	for line := range strings.Lines(changes) {
		blobs = append(blobs, strings.Fields(line)[3])
	}
	return len(blobs) > 0 && strings.TrimSpace(claimed) == blobList(blobs), err
}

func blobList(ids []string) string {
	short := make([]string, len(ids))
	for i, id := range ids {
		short[i] = Short(id)
	}
	slices.Sort(short)
	return strings.Join(short, " ")
}

// Replace makes a remote branch one commit on top of base, and returns that commit. It fails if the branch has
// moved from the tip that FetchOwn gave. It pushes nothing if the branch is already so, which keeps its approvals.
func (m *Remote) Replace(ctx context.Context, branch, tip, base string, files []File, message string) (string, error) {
	blobs, err := m.repo.changedBlobs(ctx, base, files)
	if err != nil {
		return "", err
	}
	message = fmt.Sprintf("%s\n\n%s: %s\n", strings.TrimSpace(message), ownTrailer, blobList(blobs))
	commit, err := m.repo.CommitOn(ctx, base, files, message)
	if err != nil {
		return "", err
	}
	if tip != "" {
		shapes, err := m.repo.run(ctx, "log", "--no-walk", "--no-show-signature", "--format=%T %P", tip, commit)
		if first, second, _ := strings.Cut(shapes, "\n"); err != nil || first == second || tip == commit {
			return tip, err
		}
	}
	ref := "refs/heads/" + branch
	_, err = m.repo.run(ctx, "push", "--quiet", "--no-follow-tags", "--force-with-lease="+ref+":"+tip, "--", m.name, commit+":"+ref)
	return commit, err
}

func (r *Repo) changedBlobs(ctx context.Context, base string, files []File) ([]string, error) {
	var blobs []string
	for _, file := range files {
		old, err := r.lookUp(ctx, base, file.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		blob, err := r.line(ctx, call{arguments: []string{"hash-object", "--stdin", "--path=" + r.Relative(file.Path)}, input: file.Content})
		if err != nil {
			return nil, err
		}
		if blob != old.id {
			blobs = append(blobs, blob)
		}
	}
	return blobs, nil
}

package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Commit is an entry of a log.
type Commit struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"` // when it was committed
	Subject string    `json:"subject"`
	Parent  string    `json:"-"` // the first; "" at the root and at the edge of a shallow clone
}

// Short abbreviates a commit's hash for people.
func Short(hash string) string { return hash[:min(len(hash), 10)] }

// Resolve returns the commit that a ref names, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	return r.query(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// MergeBase returns the best common ancestor of two commits, or "" if they have none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	return r.query(ctx, "merge-base", "--end-of-options", a, b)
}

// Log returns the first-parent commits of a revision or range that touch the paths, newest first.
// A limit of 0 means all.
func (r *Repo) Log(ctx context.Context, revision string, limit int, paths ...string) ([]Commit, error) {
	arguments := []string{"rev-list", "--first-parent", "--format=%P%x00%an%x00%ct%x00%s"}
	if limit > 0 {
		arguments = append(arguments, "--max-count="+strconv.Itoa(limit))
	}
	out, err := r.run(ctx, append(append(arguments, "--end-of-options", revision), r.pathspecs(paths...)...)...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for lines := strings.Split(out, "\n"); len(lines) >= 2; lines = lines[2:] {
		fields := strings.SplitN(lines[1], "\x00", 4)
		seconds, _ := strconv.ParseInt(fields[2], 10, 64)
		parent, _, _ := strings.Cut(fields[0], " ")
		commits = append(commits, Commit{Hash: strings.TrimPrefix(lines[0], "commit "), Parent: parent,
			Author: fields[1], Date: time.Unix(seconds, 0).UTC(), Subject: fields[3]})
	}
	return commits, nil
}

// Behind returns the current branch's upstream, as last fetched, and how many of its commits the branch lacks.
func (r *Repo) Behind(ctx context.Context) (upstream string, commits int, err error) {
	branch, err := r.query(ctx, "symbolic-ref", "--quiet", "HEAD")
	if err != nil || branch == "" {
		return "", 0, err
	}
	if upstream, err = r.run(ctx, "for-each-ref", "--format=%(upstream:short)", branch); err != nil || upstream == "" {
		return "", 0, err
	}
	tip, err := r.Resolve(ctx, upstream)
	if err != nil || tip == "" {
		return "", 0, err
	}
	count, err := r.run(ctx, "rev-list", "--count", "HEAD.."+tip)
	if err != nil {
		return "", 0, err
	}
	commits, err = strconv.Atoi(count)
	return upstream, commits, err
}

// Uncommitted returns, as git names them, the files at or below the paths that are edited, staged or untracked.
func (r *Repo) Uncommitted(ctx context.Context, paths ...string) ([]string, error) {
	arguments := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"}
	out, err := r.line(ctx, call{arguments: append(arguments, r.pathspecs(paths...)...), env: []string{"GIT_OPTIONAL_LOCKS=0"}})
	var names []string
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 3 {
			names = append(names, entry[3:])
		}
	}
	return names, err
}

// Tracks reports whether a file is in the index.
func (r *Repo) Tracks(ctx context.Context, path string) bool {
	out, err := r.run(ctx, append([]string{"ls-files"}, r.pathspecs(path)...)...)
	return err == nil && out != ""
}

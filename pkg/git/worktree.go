package git

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"realmsync/pkg/atomicfile"
)

// A commit in the work tree has three steps: write the files, commit them, update the index. Hooks expect
// the files on disk, so the steps cannot be one. A journal, written first, lets this run or the next one
// settle each file: it is either committed and indexed, or put back.

// journalEntry is a file that a run was about to replace.
type journalEntry struct {
	Name     string
	Existed  bool
	Old, New []byte
}

func (r *Repo) own(name string) string { return filepath.Join(r.gitDir, "realmsync-"+name) }

// Lock waits until no other realmsync is committing here, settles what a killed one left, and renews Head.
// Take it before reading the files that a commit is computed from.
func (r *Repo) Lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(r.own("lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	unlock = func() { _ = lock.Unlock() }
	if err = r.recoverJournal(ctx); err == nil {
		r.Head, err = r.Resolve(ctx, "HEAD")
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (r *Repo) recoverJournal(ctx context.Context) error {
	text, err := os.ReadFile(r.own("journal"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var journal []journalEntry
	if err == nil {
		err = json.Unmarshal(text, &journal)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", r.own("journal"), err)
	}
	return r.settle(ctx, journal, true)
}

// Commit writes the files and commits them alone on the current branch, with the user's hooks and signing.
// The caller holds the Lock, and has made sure that the files have no uncommitted edits.
func (r *Repo) Commit(ctx context.Context, files []File, message string) (string, error) {
	journal := make([]journalEntry, len(files))
	for i, file := range files {
		old, err := os.ReadFile(file.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		journal[i] = journalEntry{Name: r.Relative(file.Path), Existed: err == nil, Old: old, New: file.Content}
	}
	if _, err := os.Stat(filepath.Join(r.gitDir, "index.lock")); err == nil {
		return "", fmt.Errorf("another git process is using %s\n  fix: wait for it or, if none is running, remove index.lock there", r.gitDir)
	}
	text, err := json.Marshal(journal)
	if err != nil {
		return "", err
	}
	if err := atomicfile.Write(r.own("journal"), text); err != nil {
		return "", err
	}
	failed := r.writeAndCommit(ctx, files, message)
	ctx = context.WithoutCancel(ctx)
	if err := errors.Join(failed, r.settle(ctx, journal, false)); err != nil {
		return "", err
	}
	return r.Resolve(ctx, "HEAD")
}

// writeAndCommit works on a copy of the index, so that a failed or killed git leaves the real one untouched.
func (r *Repo) writeAndCommit(ctx context.Context, files []File, message string) error {
	index, err := os.ReadFile(filepath.Join(r.gitDir, "index"))
	if err == nil {
		err = os.WriteFile(r.own("index"), index, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		if err := atomicfile.Write(file.Path, file.Content); err != nil {
			return err
		}
		paths[i] = file.Path
	}
	env := []string{"GIT_INDEX_FILE=" + r.own("index")}
	// Forced, because a rule such as secret*.yaml would ignore the example file.
	if _, err := r.output(ctx, call{arguments: append([]string{"add", "--force"}, r.pathspecs(paths...)...), env: env}); err != nil {
		return err
	}
	commit := append([]string{"commit", "--quiet", "--only", "--cleanup=whitespace", "--file=-"}, r.pathspecs(paths...)...)
	_, err = r.output(ctx, call{arguments: commit, env: env, input: []byte(message)})
	return err
}

// settle ends a journal. After a killed run, the user may have edited a file since: that one is left alone.
func (r *Repo) settle(ctx context.Context, journal []journalEntry, afterKill bool) error {
	for _, entry := range journal {
		path := filepath.Join(r.Root, filepath.FromSlash(entry.Name))
		atomicfile.DiscardDraft(path)
		current, err := os.ReadFile(path)
		if err != nil || afterKill && !bytes.Equal(current, entry.New) || entry.Existed && bytes.Equal(current, entry.Old) {
			continue
		}
		committed, err := r.matchesHead(ctx, entry.Name)
		switch {
		case err != nil:
		case committed:
			_, err = r.run(ctx, "update-index", "--add", "--", entry.Name)
		case entry.Existed:
			err = atomicfile.Write(path, entry.Old)
		default:
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range []string{"index", "index.lock", "journal"} {
		if err := os.Remove(r.own(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (r *Repo) matchesHead(ctx context.Context, name string) (bool, error) {
	stored, err := r.query(ctx, "rev-parse", "--verify", "--quiet", "HEAD:"+name)
	if err != nil || stored == "" {
		return false, err
	}
	// Under autocrlf, git keeps the line ends of a file that was committed with CRLF; only --no-filters shows that.
	filtered, err := r.run(ctx, "hash-object", "--", name)
	if err != nil {
		return false, err
	}
	raw, err := r.run(ctx, "hash-object", "--no-filters", "--", name)
	return stored == filtered || stored == raw, err
}

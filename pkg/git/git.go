// Package git reads and commits through the git program, so that users' signing, hooks and credential helpers work.
// Paths are absolute. Text from users reaches git only after --end-of-options or --, or on standard input.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Repo is a repository with a work tree.
type Repo struct {
	Root    string // of the work tree, with symbolic links resolved
	Head    string // the commit checked out when it was opened; "" before the first commit
	Shallow bool
	gitDir  string
}

// Open returns the repository that holds dir, or nil if none does.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if !belowDotGit(dir) {
		return nil, nil
	}
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir) // it is yet to be made
	}
	out, err := (&Repo{Root: dir}).run(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--is-shallow-repository", "--revs-only", "HEAD")
	if err != nil {
		return nil, err
	}
	fields := append(strings.Split(out, "\n"), "")
	return &Repo{Root: filepath.FromSlash(fields[0]), gitDir: filepath.FromSlash(fields[1]), Shallow: fields[2] == "true", Head: fields[3]}, nil
}

// belowDotGit spares users of --file the need for git, and tells "no repository" from git's other refusals.
func belowDotGit(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	return filepath.Dir(dir) != dir && belowDotGit(filepath.Dir(dir))
}

// Relative gives a path as git names it.
func (r *Repo) Relative(path string) string {
	relative, err := filepath.Rel(r.Root, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}

// pathspecs ends a command's arguments with paths that git must not read as patterns.
func (r *Repo) pathspecs(paths ...string) []string {
	specs := []string{"--"}
	for _, path := range paths {
		specs = append(specs, ":(literal)"+r.Relative(path))
	}
	return specs
}

// call is one run of git.
type call struct {
	arguments []string
	input     []byte
	env       []string
}

// run returns what a command prints, without the last line end.
func (r *Repo) run(ctx context.Context, arguments ...string) (string, error) {
	return r.line(ctx, call{arguments: arguments})
}

func (r *Repo) line(ctx context.Context, c call) (string, error) {
	out, err := r.output(ctx, c)
	return strings.TrimSuffix(string(out), "\n"), err
}

// A hook that runs realmsync has these set, and they would point git at the wrong repository.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS"}

func (r *Repo) output(ctx context.Context, c call) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", c.arguments...)
	command.Dir = r.Root
	command.Env = append(slices.DeleteFunc(command.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	}), c.env...)
	if c.input != nil {
		command.Stdin = bytes.NewReader(c.input)
	}
	// Interrupted, git removes its lock files; killed, it does not.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 2 * time.Second
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, &failure{command: c.arguments[0], said: strings.TrimSpace(cmp.Or(stderr.String(), err.Error())), cause: err}
}

type failure struct {
	command, said string
	cause         error
}

func (f *failure) Error() string { return fmt.Sprintf("git %s: %s", f.command, f.said) }
func (f *failure) Unwrap() error { return f.cause }

// answersNo reports whether git exited with 1, which its queries use for "no" and "none".
func answersNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// query runs a command that exits with 1 when it has no answer, and gives "" then.
func (r *Repo) query(ctx context.Context, arguments ...string) (string, error) {
	out, err := r.run(ctx, arguments...)
	if answersNo(err) {
		return "", nil
	}
	return out, err
}

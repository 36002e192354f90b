package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"realmsync/pkg/git"
	"realmsync/pkg/problem"
	"realmsync/pkg/yamltext"
)

const maxFileBytes = yamltext.MaxBytes

// bounds are the folders that paths from a repository may lead into.
type bounds struct {
	home string // the repository, or without one the current folder or the configuration's
	root string // --root, or ""
}

func newBounds(cwd, dir string, repo *git.Repo, root string) (b bounds, err error) {
	if b.home = dir; repo != nil {
		b.home = repo.Root
	} else if filepath.Dir(dir) == cwd {
		b.home = cwd
	}
	if root != "" {
		if b.root, err = RealPath(root); err == nil && !exists(b.root) {
			err = fmt.Errorf("--root %s does not exist", root)
		}
	}
	return b, err
}

// RootFor returns the --root that a configuration in dir needs to name a file, or "" if it needs none.
func RootFor(ctx context.Context, dir, file string) string {
	cwd, _ := RealPath(".")
	dir, _ = RealPath(dir)
	file, _ = RealPath(file)
	repo, _ := git.Open(ctx, dir)
	b, _ := newBounds(cwd, dir, repo, "")
	root := b.home
	for !within(root, file) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	if root == b.home {
		return ""
	}
	relative, _ := filepath.Rel(cwd, root)
	return cmp.Or(relative, root)
}

func (b bounds) rootHolds(path string) bool { return b.root != "" && within(b.root, path) }

// confine resolves a path's symbolic links, and refuses it unless it ends at an ordinary place within bounds.
func (b bounds) confine(path string, at problem.Position, written string) (string, error) {
	resolved, err := RealPath(path)
	if err != nil {
		return "", problem.At(at, fmt.Sprintf("%s cannot be followed: %v", written, errors.Unwrap(err)), "mend the path, or the symbolic link on its way")
	}
	if !within(b.home, resolved) && !b.rootHolds(resolved) {
		return "", outside(at, written)
	}
	if slices.ContainsFunc(strings.Split(strings.TrimPrefix(resolved, b.home), string(filepath.Separator)), isDotGit) {
		return "", problem.At(at, written+" leads into git's own folder", "name a file of the work tree")
	}
	if info, err := os.Stat(resolved); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return "", problem.At(at, written+" is not an ordinary file", "name a file of the work tree")
	}
	return resolved, nil
}

func isDotGit(name string) bool { return strings.EqualFold(name, ".git") }

func outside(at problem.Position, written string) error {
	return problem.At(at, written+" leads outside the repository", "keep the file inside it, or pass --root with a folder that holds both")
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// RealPath makes a path absolute and resolves its links. Its last parts need not exist.
func RealPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if errors.Is(err, fs.ErrNotExist) && !exists(absolute) && filepath.Dir(absolute) != absolute {
		parent, err := RealPath(filepath.Dir(absolute))
		return filepath.Join(parent, filepath.Base(absolute)), err
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, unwrapped(err))
	}
	return resolved, nil
}

func unwrapped(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// ReadFile reads a file, or a pipe, up to the limit on all input. Its errors use the given name.
func ReadFile(path, name string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, unwrapped(err))
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, unwrapped(err))
	}
	if len(text) > maxFileBytes {
		return nil, problem.At(problem.Position{File: name}, fmt.Sprintf("the file is larger than the limit of %d MiB", maxFileBytes>>20), "leave out what is not configuration, such as users")
	}
	return text, nil
}

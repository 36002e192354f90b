// Package outdir writes a new folder all or nothing, with a SHA256SUMS file, and reads files back against it.
//
// The files are written into a hidden sibling, which one rename then puts in place. A rename never replaces
// a folder that holds something, so of two writers exactly one succeeds.
package outdir

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// File is one file of the folder.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Check reports why dir cannot be written, so that a caller can refuse before long work.
// It may be missing or empty.
func Check(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%s cannot be used as a folder: %w", dir, err)
	case len(entries) > 0:
		return fmt.Errorf("%s already holds files, and is never overwritten: name a new folder", dir)
	}
	target, _ := os.Stat(dir)
	if here, err := os.Stat("."); err == nil && os.SameFile(here, target) {
		return fmt.Errorf("%s is the current folder, which cannot be filled in one step: name a new folder inside it", dir)
	}
	return nil
}

// Write creates dir with the files and their SHA256SUMS. The files are written in parallel.
func Write(ctx context.Context, dir string, files []File) error {
	if err := Check(dir); err != nil {
		return err
	}
	target, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(target), draftPrefix(target)+rand.Text())
	if err := os.Mkdir(draft, draftMode(target)); err != nil {
		return fmt.Errorf("%s is prepared beside its place, which failed: %w; name a new folder inside a writable one", dir, err)
	}
	defer func() { _ = os.RemoveAll(draft) }()

	if err = fill(ctx, draft, files); err == nil {
		err = publish(draft, target)
	}
	if err != nil {
		if taken := Check(dir); taken != nil {
			return taken
		}
		return fmt.Errorf("nothing was written to %s: %w", dir, err)
	}
	removeDrafts(target)
	return nil
}

func draftPrefix(target string) string { return "." + filepath.Base(target) + ".unfinished-" }

// draftMode keeps an empty folder that was made private, as by mktemp -d, private.
func draftMode(target string) fs.FileMode {
	if info, err := os.Stat(target); err == nil {
		return info.Mode().Perm() | 0o700
	}
	return 0o777
}

func publish(draft, target string) error {
	// Rmdir, unlike os.Remove, cannot remove anything but an empty folder.
	if err := syscall.Rmdir(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder cannot be replaced (%w): name a new folder inside it", err)
	}
	return os.Rename(draft, target)
}

// removeDrafts clears what killed writers left. A writer that still runs has lost already, since target exists.
func removeDrafts(target string) {
	siblings, _ := os.ReadDir(filepath.Dir(target))
	for _, sibling := range siblings {
		if strings.HasPrefix(sibling.Name(), draftPrefix(target)) {
			// Moved first, so that its writer cannot publish it half removed.
			draft := filepath.Join(filepath.Dir(target), sibling.Name())
			if os.Rename(draft, draft+"~") == nil {
				_ = os.RemoveAll(draft + "~")
			}
		}
	}
}

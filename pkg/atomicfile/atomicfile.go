// Package atomicfile replaces a file so that a reader, or a crash, finds either the old text or the new.
package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces or creates the file, and keeps the permissions that it had.
// Callers must not write one path at the same time: the draft has a fixed name, so that a killed run's is reused.
func Write(path string, content []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	DiscardDraft(path)
	draft, err := os.OpenFile(draftOf(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer DiscardDraft(path)
	defer func() { _ = draft.Close() }()
	if _, err := draft.Write(content); err != nil {
		return err
	}
	if err := draft.Chmod(mode); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// DiscardDraft removes what a killed Write left beside the file.
func DiscardDraft(path string) { _ = os.Remove(draftOf(path)) }

func draftOf(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".realmsync-draft")
}

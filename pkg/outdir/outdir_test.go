package outdir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func text(name, content string) File {
	return File{name, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, want) {
		t.Fatalf("%s holds %q, want %q", dir, names, want)
	}
}

func TestWriteThenRead(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new parent", "été")
	if err := Write(t.Context(), dir+"/", []File{text("a.txt", "abc")}); err != nil {
		t.Fatal(err)
	}
	wantNames(t, filepath.Dir(dir), "été")
	sums, _ := os.ReadFile(filepath.Join(dir, sumsFile))
	if want := "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.txt\n"; string(sums) != want {
		t.Errorf("SHA256SUMS is %q", sums)
	}
	if data, err := Read(dir, "a.txt"); err != nil || string(data) != "abc" {
		t.Errorf("Read gave %q, %v", data, err)
	}
	_ = os.WriteFile(filepath.Join(dir, "a.txt"), []byte("abd"), 0o600)
	if _, err := Read(dir, "a.txt"); err == nil {
		t.Error("a changed file was read")
	}
}

func TestEmptyFolderIsFilledThroughALinkAndStaysPrivate(t *testing.T) {
	parent := t.TempDir()
	dir, link := filepath.Join(parent, "dir"), filepath.Join(parent, "link")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.Symlink(dir, link), Write(t.Context(), link, []File{text("a", "1")})); err != nil {
		t.Fatal(err)
	}
	wantNames(t, dir, sumsFile, "a")
	if info, _ := os.Stat(dir); info.Mode().Perm() != 0o700 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestWhatExistsIsRefused(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "notes")
	_ = os.WriteFile(file, []byte("mine"), 0o600)
	t.Chdir(t.TempDir())
	for _, target := range []string{dir, file, "."} {
		if err := Write(t.Context(), target, []File{text("notes", "new")}); err == nil {
			t.Errorf("%s was written", target)
		}
	}
	if data, _ := os.ReadFile(file); string(data) != "mine" {
		t.Errorf("the file became %q", data)
	}
}

func TestFailureAndInterruptLeaveNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	for _, write := range []func(io.Writer) error{
		func(io.Writer) error { return errors.New("disk full") },
		func(io.Writer) error { interrupt(); return nil },
	} {
		parent := t.TempDir()
		if err := Write(ctx, filepath.Join(parent, "out"), []File{text("a", "1"), {"b", write}}); err == nil {
			t.Error("no error")
		}
		wantNames(t, parent)
	}
}

func TestOneOfSeveralWritersWins(t *testing.T) {
	const writers = 6
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	var writing, done sync.WaitGroup
	writing.Add(writers)
	errs := make([]error, writers)
	for i := range writers {
		done.Go(func() {
			meet := File{"meet", func(io.Writer) error { writing.Done(); writing.Wait(); return nil }}
			errs[i] = Write(t.Context(), dir, []File{text("a", fmt.Sprint(i)), meet})
		})
	}
	done.Wait()
	winner, err := Read(dir, "a")
	if err != nil {
		t.Fatal(err)
	}
	for i, err := range errs {
		if won := fmt.Sprint(i) == string(winner); won != (err == nil) || !won && !strings.Contains(err.Error(), "never overwritten") {
			t.Errorf("writer %d: %v, and the folder is that of writer %s", i, err, winner)
		}
	}
	wantNames(t, parent, "out")
}

func TestKilledWriterLeavesNoFolder(t *testing.T) {
	if dir := os.Getenv("OUTDIR_KILLED"); dir != "" {
		_ = Write(t.Context(), dir, []File{text("a", "1"), {"b", func(io.Writer) error {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}}})
	}
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "OUTDIR_KILLED="+dir)
	if child.Run() == nil {
		t.Fatal("the writer was not killed")
	}
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("the folder exists")
	}
	if err := Write(t.Context(), dir, []File{text("a", "2")}); err != nil {
		t.Fatal(err)
	}
	wantNames(t, parent, "out")
}

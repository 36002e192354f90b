package main

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"realmsync/internal/estates"
	"realmsync/internal/gittest"
)

// asProgram makes the test binary run as realmsync, which spares a build.
const asProgram = "REALMSYNC_TEST_AS_PROGRAM=1"

func TestMain(m *testing.M) {
	if slices.Contains(os.Environ(), asProgram) {
		main()
	}
	gittest.Isolate()
	os.Exit(m.Run())
}

// shell is a folder and an environment to run realmsync in.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

// process is a run of realmsync.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (s shell) start(arguments ...string) *process {
	s.t.Helper()
	self, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	p := &process{Cmd: exec.CommandContext(s.t.Context(), self, arguments...)}
	p.Dir, p.Stdout, p.Stderr = s.dir, &p.stdout, &p.stderr
	p.Env = slices.Concat([]string{asProgram, "PATH=" + os.Getenv("PATH")}, gittest.Env, s.env)
	if err := p.Start(); err != nil {
		s.t.Fatal(err)
	}
	return p
}

// finish returns the exit code, and all that was printed.
func (p *process) finish() (int, string) {
	_ = p.Wait()
	return p.ProcessState.ExitCode(), p.stdout.String() + p.stderr.String()
}

// expect runs realmsync, and returns all that it printed.
func (s shell) expect(exit int, arguments ...string) string {
	s.t.Helper()
	got, output := s.start(arguments...).finish()
	if got != exit {
		s.t.Fatalf("realmsync %s: exit code %d, want %d\n%.3000s", strings.Join(arguments, " "), got, exit, output)
	}
	return output
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

// generated returns a repository with a generated estate, committed.
func generated(t *testing.T, options estates.Options) (gittest.Repo, *estates.Folder, shell) {
	t.Helper()
	repo := gittest.New(t)
	folder, err := estates.Write(repo.Dir, options)
	if err != nil {
		t.Fatal(err)
	}
	repo.Commit("Start")
	return repo, folder, shell{t: t, dir: repo.Dir}
}

const newAgent = "name: newcomer\nsurfaces: [autonomous]\nmcp_servers: [domain-000]\nscopes: [domain-000:read]\n"

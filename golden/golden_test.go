// Package golden runs the program through scripts. `make golden` rewrites their expected output.
package golden

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"realmsync/internal/gittest"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// program is the built realmsync, and root the checkout.
var program, root string

func TestMain(m *testing.M) {
	gittest.Isolate()
	dir, err := os.MkdirTemp("", "realmsync-golden-")
	if err == nil {
		root, err = filepath.Abs("..")
	}
	if err == nil {
		program = filepath.Join(dir, "realmsync")
		build := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../cmd/realmsync")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

type commands = map[string]func(ts *testscript.TestScript, negated bool, arguments []string)

func TestOffline(t *testing.T) { runScripts(t, "offline", "26.7", commands{}) }

// runScripts gives a folder's scripts these commands, beside its own:
//
//	realmsync [exits=N] ARGUMENTS   run it, and expect that exit code or 0
//	example NAME                    make the current folder a repository with a copy of an example
//	shop [REALM]                    the same with golden/shop, applied
//	commit MESSAGE                  commit everything
//	replace FILE OLD NEW            edit a file; \n stands for a line end
func runScripts(t *testing.T, dir, version string, own commands) {
	// go test reuses a result unless a folder that the test read has changed, and it does not see what go build read.
	for _, sources := range []string{"cmd", "pkg"} {
		if err := filepath.WalkDir(filepath.Join(root, sources), func(_ string, _ os.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	own["realmsync"] = func(ts *testscript.TestScript, _ bool, arguments []string) { realmsync(ts, arguments...) }
	own["commit"] = func(ts *testscript.TestScript, _ bool, arguments []string) { commit(ts, arguments[0]) }
	own["replace"] = func(ts *testscript.TestScript, _ bool, a []string) { replace(ts, a[0], a[1], a[2]) }
	own["example"] = func(ts *testscript.TestScript, _ bool, arguments []string) {
		start(ts, filepath.Join(root, "declarations", arguments[0]))
	}
	own["shop"] = func(ts *testscript.TestScript, _ bool, arguments []string) {
		start(ts, "shop")
		for _, name := range arguments {
			replace(ts, "configmap-realm.yaml", `"shop"`, strconv.Quote(name))
			commit(ts, "Name the realm")
		}
		realmsync(ts, "apply", "--offline", "--keycloak-version", version)
	}
	untouched := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s %s was sent", r.Method, r.URL) }))
	t.Cleanup(untouched.Close)
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: own, UpdateScripts: *update, Setup: func(env *testscript.Env) error {
		env.Vars = append(append(env.Vars, gittest.Env...), "VERSION="+version, "UNTOUCHED="+untouched.URL, "SOURCE_DATE_EPOCH=1798761600", "GIT_AUTHOR_DATE=2026-12-01T12:00:00Z", "GIT_COMMITTER_DATE=2026-12-01T12:00:00Z")
		// The scripts' own files stay outside the repository, in the folder above.
		env.Cd = filepath.Join(env.WorkDir, "my repo")
		env.Values["unsteady"] = dir == "live"
		return os.Mkdir(env.Cd, 0o755)
	}})
}

// unsteady is what differs from run to run, or between the versions of Keycloak.
var unsteady = map[string]string{
	`\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:[\d.]+Z| UTC)`: "TIME", `Keycloak 26[.\d]+ \([^)]+\)`: "Keycloak VERSION", `"26[.\d]+",\n( *"from": )".*"`: "\"VERSION\",\n$1\"SOURCE\"",
	`(realm.yaml:|"line": )\d+`: "${1}N", `realmsync-[a-z0-9]{8}\b`: "viewer", `127.0.0.1:\d+`: "SERVER", `(master/admin|user \S+ of realm master)`: "ADMIN",
}

var hash = regexp.MustCompile(`(ommit(?:ted)?\W+|"hash": ")[0-9a-f]{7,40}\b`)

func realmsync(ts *testscript.TestScript, arguments ...string) {
	want := "0"
	if code, ok := strings.CutPrefix(arguments[0], "exits="); ok {
		want, arguments = code, arguments[1:]
	}
	got := 0
	err := ts.Exec(program, arguments...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	steady := func(text string) string {
		text = hash.ReplaceAllString(strings.ReplaceAll(text, ts.Getenv("WORK"), "WORK"), "${1}HASH")
		for pattern, replacement := range unsteady {
			if ts.Value("unsteady") == true {
				text = regexp.MustCompile(pattern).ReplaceAllString(text, replacement)
			}
		}
		return text
	}
	stdout, stderr := steady(ts.ReadFile("stdout")), steady(ts.ReadFile("stderr"))
	_, _ = fmt.Fprint(ts.Stdout(), stdout)
	_, _ = fmt.Fprint(ts.Stderr(), stderr)
	if strconv.Itoa(got) != want {
		ts.Fatalf("exit code %d, want %s", got, want)
	}
}

func start(ts *testscript.TestScript, from string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(from)))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	commit(ts, "Start")
}

func commit(ts *testscript.TestScript, message string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "-m", message))
}

func replace(ts *testscript.TestScript, file, old, replacement string) {
	lineEnds := strings.NewReplacer(`\n`, "\n")
	text, found := []byte(ts.ReadFile(file)), []byte(lineEnds.Replace(old))
	if !bytes.Contains(text, found) {
		ts.Fatalf("%s does not hold %q", file, old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(file), bytes.Replace(text, found, []byte(lineEnds.Replace(replacement)), 1), 0o644))
}

//go:build gitea

// Package deploy holds files to copy. These tests put them through the tools that will read them.
package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"realmsync/internal/gittest"
)

func run(t *testing.T, dir string, command ...string) {
	t.Helper()
	program := exec.Command(command[0], command[1:]...)
	program.Dir = dir
	output, err := program.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWorkflowsPassActionlint(t *testing.T) {
	workflows, _ := filepath.Glob("github/*.yml")
	run(t, ".", append([]string{"actionlint"}, workflows...)...)

	// Only for a local action does actionlint read action.yml, and check the inputs against it.
	repo := gittest.New(t)
	repo.Write("action/action.yml", read(t, "../action.yml"))
	for _, path := range workflows {
		repo.Write(".github/workflows/"+filepath.Base(path), strings.ReplaceAll(read(t, path), "OWNER/realmsync@REF", "./action"))
	}
	run(t, repo.Dir, "actionlint")
}

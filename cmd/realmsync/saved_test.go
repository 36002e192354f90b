package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"realmsync/internal/corpus"
	"realmsync/internal/estates"
	"realmsync/internal/gittest"
)

// Files as people save them give the clean files' plan, and an edit keeps their form.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	forms := map[string]func(string) string{
		"clean":             func(text string) string { return text },
		"CRLF":              crlf,
		"byte-order mark":   func(text string) string { return "\uFEFF" + text },
		"both":              func(text string) string { return "\uFEFF" + crlf(text) },
		"document markers":  func(text string) string { return "---\n" + text + "...\n" },
		"accented comments": func(text string) string { return "# Équipe données\n" + text + "# fin — déjà vu\n" },
	}
	_, folder, clean := generated(t, estates.Options{Agents: 3})
	if err := os.WriteFile(filepath.Join(folder.Dir, "agents", "newcomer.yaml"), []byte(newAgent), 0o600); err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob(filepath.Join(folder.Dir, "agents", "*.yaml"))
	names = append(names, filepath.Join(folder.Dir, "realmsync.yaml"), filepath.Join(folder.Dir, folder.File.Name))
	texts := map[string]string{}
	for _, name := range names {
		text, _ := os.ReadFile(name)
		texts[strings.TrimPrefix(name, folder.Dir)] = string(text)
	}
	clean.expect(0, "apply")
	applied, _ := os.ReadFile(filepath.Join(folder.Dir, folder.File.Name))
	for form, save := range forms {
		t.Run(form, func(t *testing.T) {
			repo := gittest.New(t)
			for name, text := range texts {
				if strings.Contains(name, "agents") {
					name = strings.Replace(name, ".yaml", " (équipe).yml", 1)
				}
				repo.Write(filepath.Join("mes données", name), save(text))
			}
			repo.Commit("Start")
			wantIn(t, shell{t: t, dir: repo.Dir}.expect(0, "apply", "--dir", "mes données"), "newcomer gains")
			if got := repo.Read(filepath.Join("mes données", folder.File.Name)); got != save(string(applied)) {
				t.Errorf("the edit does not keep the form:\n%.600q", got)
			}
		})
	}
}

func TestInitThenPlanOnOtherPeoplesFiles(t *testing.T) {
	corpus.Load(t)
	paths, _ := filepath.Glob(filepath.Join(os.Getenv(corpus.FolderVariable), "*--*"))
	readable := 0
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			sh := shell{t: t, dir: t.TempDir()}
			arguments := []string{"init", "--file", path}
			exit, output := sh.start(arguments...).finish()
			if _, names, several := strings.Cut(output, "holds several realms: "); several {
				exit, output = sh.start(append(arguments, "--realm", strings.Split(names, `"`)[1])...).finish()
			}
			if exit != 0 {
				wantIn(t, output, filepath.Base(path), "fix: ")
				return
			}
			readable++
			wantIn(t, sh.expect(0, "plan", "--detailed-exitcode", "--root", filepath.Dir(path)), "No changes")
		})
	}
	if t.Logf("%d of %d files are readable", readable, len(paths)); readable < len(paths)*3/4 {
		t.Error("too few")
	}
}

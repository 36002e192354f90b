//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/outdir"
)

// interruptions returns seeded signals, and the part of a whole run after which to send each.
func interruptions(yield func(syscall.Signal, float64) bool) {
	random, rounds := rand.New(rand.NewPCG(9, 9)), 18
	if kctest.Full() {
		rounds = 150
	}
	signals := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGTERM}
	for i := range rounds {
		if !yield(signals[i%len(signals)], 0.3+0.8*random.Float64()) {
			return
		}
	}
}

func (s shell) interrupted(signal syscall.Signal, after time.Duration, arguments ...string) int {
	p := s.start(arguments...)
	time.Sleep(after)
	_ = p.Process.Signal(signal)
	exit, _ := p.finish() // this also waits for a git that outlives it, which holds its pipes
	return exit
}

func TestAnInterruptedApplyLosesNothing(t *testing.T) {
	repo, folder, sh := generated(t, estates.Options{Agents: 10})
	start, file := repo.Git("rev-parse", "HEAD"), folder.File.Name
	prepare := func() {
		repo.Git("reset", "-q", "--hard", start)
		repo.Write("agents/newcomer.yaml", newAgent)
		repo.Write("notes.txt", "staged")
		repo.Git("add", "notes.txt")
	}
	prepare()
	old, began := repo.Read(file), time.Now()
	sh.expect(0, "apply")
	whole, want, status := time.Since(began), repo.Read(file), repo.Git("status", "--porcelain")
	stopped := 0
	for signal, part := range interruptions {
		prepare()
		if sh.interrupted(signal, time.Duration(part*float64(whole)), "apply") != 0 {
			stopped++
		}
		if text := repo.Read(file); text != old && text != want {
			t.Fatalf("%v left half a file", signal)
		}
		if got := repo.Git("status", "--porcelain"); signal != syscall.SIGKILL && got != status {
			t.Fatalf("%v left:\n%s", signal, got)
		}
		if signal == syscall.SIGKILL {
			time.Sleep(whole) // for a git that was left running
		}
		sh.expect(0, "apply")
		if repo.Read(file) != want || repo.Git("status", "--porcelain") != status || repo.Git("rev-list", "--count", "HEAD") != "2" {
			t.Fatalf("after %v and another apply:\n%s\n%s", signal, repo.Git("status"), repo.Git("log", "--stat"))
		}
	}
	t.Logf("%d runs were stopped before their end", stopped)
}

func TestTwoAppliesAtOnceMakeOneCommit(t *testing.T) {
	repo, _, sh := generated(t, estates.Options{Agents: 10})
	repo.Write("agents/newcomer.yaml", newAgent)
	all := ""
	for _, p := range []*process{sh.start("apply"), sh.start("apply"), sh.start("apply")} {
		exit, output := p.finish()
		if all += output; exit != 0 {
			t.Errorf("exit code %d: %s", exit, output)
		}
	}
	if strings.Count(all, "Nothing to commit") != 2 || repo.Git("rev-list", "--count", "HEAD") != "2" || repo.Git("status", "--porcelain") != "?? agents/newcomer.yaml" {
		t.Errorf("%s\n%s", all, repo.Git("status"))
	}
}

func wantWholeBundle(t *testing.T, dir string) {
	t.Helper()
	sums, err := os.ReadFile(filepath.Join(dir, "SHA256SUMS"))
	if err != nil || !strings.Contains(string(sums), "report.html") {
		t.Fatalf("%s is half a bundle: %v", dir, err)
	}
	for line := range strings.Lines(string(sums)) {
		if _, err := outdir.Read(dir, strings.Fields(line)[1]); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAnInterruptedExportLeavesAWholeBundleOrNone(t *testing.T) {
	_, _, sh := generated(t, estates.Options{Agents: 40})
	parent, began := t.TempDir(), time.Now()
	sh.expect(0, "export", "--out", filepath.Join(parent, "whole"))
	whole, runs := time.Since(began), 1
	for signal, part := range interruptions {
		out := filepath.Join(parent, fmt.Sprint("run", runs))
		sh.interrupted(signal, time.Duration(part*float64(whole)), "export", "--out", out)
		if _, err := os.Stat(out); err != nil {
			sh.expect(0, "export", "--out", out)
		}
		wantWholeBundle(t, out)
		runs++
	}
	if left, _ := os.ReadDir(parent); len(left) != runs {
		t.Errorf("unfinished folders are left: %v", left)
	}
}

func TestOfTwoExportsAtOnceOneSucceeds(t *testing.T) {
	_, _, sh := generated(t, estates.Options{Agents: 10})
	out := filepath.Join(t.TempDir(), "review")
	first, second := sh.start("export", "--out", out), sh.start("export", "--out", out)
	one, said := first.finish()
	other, alsoSaid := second.finish()
	if one+other != 1 {
		t.Errorf("exit codes %d and %d:\n%s%s", one, other, said, alsoSaid)
	}
	wantWholeBundle(t, out)
}

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// sample is one run of a whole command.
type sample struct {
	Wall, CPU time.Duration
	Memory    int64 // the peak resident bytes of its processes together
	Exit      int
	Runs      int // of which this is the middle one
}

// command is a program to time.
type command struct {
	arguments []string
	dir       string
	env       []string
	exit      int          // the code that it must give, so that a failure is never timed as a success
	before    func() error // untimed, before each run
}

const (
	maxRuns   = 7
	runBudget = 1500 * time.Millisecond
)

// once runs the command from a fresh copy of this program. Linux counts a parent's memory toward its child's
// peak, and this process grows large.
func (c command) once(ctx context.Context) (sample, error) {
	if c.before != nil {
		if err := c.before(); err != nil {
			return sample{}, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return sample{}, err
	}
	var messages bytes.Buffer
	child := exec.CommandContext(ctx, self, append([]string{measureMode}, c.arguments...)...)
	child.Dir, child.Env, child.Stderr = c.dir, append(cleanEnvironment(), c.env...), &messages
	var s sample
	output, err := child.Output()
	if err == nil {
		err = json.Unmarshal(output, &s)
	}
	if err == nil && s.Exit != c.exit {
		err = fmt.Errorf("exit %d, not %d", s.Exit, c.exit)
	}
	if err != nil {
		return s, fmt.Errorf("%q in %s: %w\n%.4000s", c.arguments, c.dir, err, &messages)
	}
	return s, nil
}

// median runs the command until runBudget is spent, at least minRuns times, and returns the middle run.
func (c command) median(ctx context.Context, minRuns int) (sample, error) {
	var samples []sample
	for start := time.Now(); len(samples) < minRuns || len(samples) < maxRuns && time.Since(start) < runBudget; {
		s, err := c.once(ctx)
		if err != nil {
			return s, err
		}
		samples = append(samples, s)
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.Wall, b.Wall) })
	middle := samples[(len(samples)-1)/2]
	middle.Runs = len(samples)
	return middle, nil
}

// measure is the fresh copy. It prints the sample, and on standard error all that the command printed.
func measure(arguments []string) error {
	child := exec.Command(arguments[0], arguments[1:]...)
	child.Stdout, child.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	if err := child.Start(); err != nil {
		return err
	}
	var together atomic.Int64
	go func() {
		// The kernel reports the largest process alone, and OpenTofu runs its provider as a second one.
		for range time.Tick(100 * time.Millisecond) {
			together.Store(max(together.Load(), residentTree(strconv.Itoa(child.Process.Pid))))
		}
	}()
	if err := child.Wait(); child.ProcessState == nil {
		return err
	}
	state := child.ProcessState
	s := sample{Wall: time.Since(start), CPU: state.UserTime() + state.SystemTime(), Memory: peakMemory(state), Exit: state.ExitCode()}
	if runtime.GOOS != "darwin" {
		s.Memory *= 1024
	}
	s.Memory = max(s.Memory, together.Load())
	return json.NewEncoder(os.Stdout).Encode(s)
}

// residentTree returns the resident bytes of a process and its descendants, or 0 without Linux's /proc.
func residentTree(pid string) (size int64) {
	var pages int64
	memory, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(memory), new(int64), &pages)
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			// Until a child starts its own program, it shares this one's memory.
			if program(child) != program(pid) {
				size += residentTree(child)
			}
		}
	}
	return size + pages*int64(os.Getpagesize())
}

func program(pid string) string {
	path, _ := os.Readlink("/proc/" + pid + "/exe")
	return path
}

func peakMemory(state *os.ProcessState) int64 {
	// By way of JSON, since Windows has no such field.
	var usage struct{ Maxrss int64 }
	text, _ := json.Marshal(state.SysUsage())
	_ = json.Unmarshal(text, &usage)
	return usage.Maxrss
}

// cleanEnvironment keeps the user's server, proxy and git settings out of the runs.
func cleanEnvironment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Bench", "GIT_AUTHOR_EMAIL=bench@example.test", "GIT_COMMITTER_NAME=Bench", "GIT_COMMITTER_EMAIL=bench@example.test",
	}
}

// run runs a step that is not timed, and returns its standard output.
func run(ctx context.Context, dir string, env []string, arguments ...string) ([]byte, error) {
	var messages bytes.Buffer
	child := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	child.Dir, child.Env, child.Stderr = dir, append(cleanEnvironment(), env...), &messages
	output, err := child.Output()
	if err != nil {
		return nil, fmt.Errorf("%q in %s: %w\n%.4000s%.4000s", arguments, dir, err, &messages, output)
	}
	return output, nil
}

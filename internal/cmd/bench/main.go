// Command bench times whole realmsync commands, and prints Markdown tables. Run it from the checkout's root.
//
// The part "live" sets drift beside OpenTofu and beside a bare replay of its requests, on a real Keycloak.
// The part "offline" times each other command at each size, and shows how the cost grows.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The program starts itself in these modes.
const (
	measureMode = "--measure"
	replayMode  = "--replay"
)

type bench struct {
	sizes, parallelisms numbers
	parts, shapes       string
	peerPrefix          string
	keep                bool

	dir     string // temporary
	program string // realmsync
}

func main() {
	b := bench{sizes: numbers{10, 100, 1000}, parallelisms: numbers{10, 32, 96}}
	var err error
	switch mode := append(os.Args, "")[1]; mode {
	case measureMode:
		err = measure(os.Args[2:])
	case replayMode:
		err = replay(os.Args[2:])
	default:
		flag.Var(&b.sizes, "sizes", "numbers of agents, from 10 up; the other shapes grow in proportion")
		flag.Var(&b.parallelisms, "parallelism", "values of OpenTofu's -parallelism to try")
		flag.StringVar(&b.parts, "parts", "offline,live", "parts to run")
		flag.StringVar(&b.shapes, "shapes", "agents,people,dense,deep,history", "shapes of estate; the live part has the first two")
		flag.StringVar(&b.peerPrefix, "peer", "", "conda prefix for OpenTofu and its provider, filled with micromamba if need be (default: in the user's cache)")
		flag.BoolVar(&b.keep, "keep", false, "keep the generated estates and their realms, for profiling")
		flag.Parse()
		err = b.run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if slices.Sort(b.sizes); b.sizes[0] < 10 {
		return fmt.Errorf("the smallest size is 10, not %d", b.sizes[0])
	}
	if b.dir, err = os.MkdirTemp("", "realmsync-bench-"); err != nil {
		return err
	}
	if b.keep {
		progress("the estates stay in %s", b.dir)
	} else {
		defer func() { _ = os.RemoveAll(b.dir) }()
	}
	b.program = filepath.Join(b.dir, "realmsync")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.program, "./cmd/realmsync").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build realmsync: %w\n%s", err, output)
	}
	fmt.Printf("%s on %s/%s with %d cores. Times are wall times of whole commands, the median of up to %d runs.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), maxRuns)
	for part := range strings.SplitSeq(b.parts, ",") {
		switch part {
		case "offline":
			err = b.offline(ctx)
		case "live":
			err = b.live(ctx)
		default:
			err = fmt.Errorf("there is no part %q: choose from offline and live", part)
		}
		if err != nil {
			return err
		}
	}
	progress("done")
	return nil
}

func (b *bench) wants(s shape) bool { return slices.Contains(strings.Split(b.shapes, ","), s.name) }

func progress(format string, arguments ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", arguments...)
}

// numbers is a flag such as 10,100.
type numbers []int

func (n *numbers) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(*n)), "[]"), " ", ",")
}

func (n *numbers) Set(text string) error {
	*n = nil
	for item := range strings.SplitSeq(text, ",") {
		number, err := strconv.Atoi(item)
		if err != nil {
			return err
		}
		*n = append(*n, number)
	}
	return nil
}

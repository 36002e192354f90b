package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"realmsync/internal/estates"
)

// shape is a way in which an estate grows. Ten times the size is ten times the input.
type shape struct {
	name, title string
	options     func(size int) estates.Options
	label       func(o estates.Options, size int) string
}

func shapes() []shape {
	return []shape{
		{"agents", "Many agents",
			func(size int) estates.Options { return estates.Options{Agents: size} },
			func(o estates.Options, _ int) string { return fmt.Sprintf("%d agents", o.Agents) }},
		{"people", "Many roles, groups and users",
			func(size int) estates.Options {
				return estates.Options{Agents: 10, Roles: 2 * size, Groups: 2 * size, Users: 2 * size}
			},
			func(o estates.Options, _ int) string { return fmt.Sprintf("%d roles, groups and users each", o.Users) }},
		{"dense", "Every agent calls every other",
			func(size int) estates.Options {
				return estates.Options{Agents: int(math.Round(10 * math.Sqrt(float64(size)))), Dense: true}
			},
			func(o estates.Options, _ int) string { return fmt.Sprintf("%d edges", o.Agents*(o.Agents-1)) }},
		{"deep", "Deeply nested groups",
			func(size int) estates.Options {
				return estates.Options{Agents: 10, Groups: size, GroupDepth: max(1, size/20), Users: size}
			},
			func(o estates.Options, _ int) string {
				return fmt.Sprintf("%d groups, %d deep", o.Groups, o.GroupDepth)
			}},
		{"history", "A long git history",
			func(int) estates.Options { return estates.Options{Agents: 10} },
			func(_ estates.Options, size int) string { return fmt.Sprintf("%d commits", size) }},
	}
}

// firstTag marks an estate's first commit.
const firstTag = "first"

// commitAll makes dir a repository with one commit.
func commitAll(ctx context.Context, dir string) error {
	for _, step := range [][]string{{"init", "-q", "-b", "main"}, {"add", "-A"}, {"commit", "-q", "-m", "Start"}, {"tag", firstTag}} {
		if _, err := run(ctx, dir, nil, append([]string{"git"}, step...)...); err != nil {
			return err
		}
	}
	return nil
}

// addHistory adds commits that each give the realm file new bytes, and that in turn take a scope from the agents
// and give it back. The last leaves the agents as they were.
func addHistory(ctx context.Context, folder *estates.Folder, commits int) error {
	original, err := os.ReadFile(filepath.Join(folder.Dir, folder.File.Name))
	if err != nil {
		return err
	}
	var script bytes.Buffer
	for i := range commits {
		text := bytes.Replace(original, []byte(`"realm": `), fmt.Appendf(nil, `"displayName": "revision %d", "realm": `, i), 1)
		if (commits-i)%2 == 0 {
			text = bytes.Replace(text, []byte(`"domain-000:read",`), []byte(`"domain-001:read",`), 1)
		}
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Bench <bench@example.test> now\ndata 6\nChange\n")
		if i == 0 {
			fmt.Fprintf(&script, "from refs/tags/%s\n", firstTag)
		}
		fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", folder.File.Name, len(text), text)
	}
	importer := exec.CommandContext(ctx, "git", "fast-import", "--quiet", "--date-format=now")
	importer.Dir, importer.Env, importer.Stdin = folder.Dir, cleanEnvironment(), &script
	if output, err := importer.CombinedOutput(); err != nil {
		return fmt.Errorf("git fast-import: %w\n%s", err, output)
	}
	_, err = run(ctx, folder.Dir, nil, "git", "reset", "-q", "--hard")
	return err
}

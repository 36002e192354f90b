package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"realmsync/internal/estates"
)

// newAgent is the change that plan and apply have to deal with.
const newAgent = "name: newcomer\nsurfaces: [conversational]\nmcp_servers: [domain-000]\nscopes: [domain-000:read]\na2a_calls: [agent-0001]\n"

// offlineCommands returns the command lines for a shape. FILE stands for the realm file.
func offlineCommands(s shape) []string {
	switch s.name {
	case "agents":
		return []string{
			"plan", "plan --format markdown", "plan --format json", "plan --base " + firstTag,
			"check", "check --format json", "check --format sarif", "check --format github",
			"explain agent-0001 --subject agent-0000", "explain chat agent-0000 agent-0001",
			"explain --who-can domain-000:read", "explain --who-can domain-000:read --format json", "explain --graph",
			"build", "diff FILE FILE", "init --file FILE --dir out --keycloak-version 26.7 --placeholders keycloak", "export --out out", "apply",
		}
	case "history":
		return []string{"plan", "plan --base " + firstTag, "export --out out", "export --out out --since " + firstTag, "apply"}
	}
	return []string{"plan", "check", "explain --who-can domain-000:write", "explain --graph", "export --out out", "apply"}
}

func (b *bench) offline(ctx context.Context) error {
	if err := b.offlineExample(ctx); err != nil {
		return err
	}
	for _, s := range shapes() {
		if !b.wants(s) {
			continue
		}
		lines, header := offlineCommands(s), []string{"Command"}
		results := make([][]sample, len(lines))
		for _, size := range b.sizes {
			header = append(header, s.label(s.options(size), size))
			progress("offline: %s", header[len(header)-1])
			folder, err := b.offlineEstate(ctx, s, size)
			if err != nil {
				return err
			}
			for i, line := range lines {
				result, err := b.timeOffline(ctx, folder.Dir, strings.ReplaceAll(line, "FILE", folder.File.Name))
				if err != nil {
					return err
				}
				results[i] = append(results[i], result)
			}
		}
		printGrowth(s.title, header, lines, results)
	}
	return nil
}

func (b *bench) offlineExample(ctx context.Context) error {
	dir := filepath.Join(b.dir, "example")
	if err := errors.Join(os.CopyFS(dir, os.DirFS("declarations/classic-models")), commitAll(ctx, dir)); err != nil {
		return err
	}
	lines := []string{"plan", "check", "explain chat assistant ventes catalog", "export --out out", "apply"}
	results := make([][]sample, len(lines))
	for i, line := range lines {
		result, err := b.timeOffline(ctx, dir, line)
		if err != nil {
			return err
		}
		results[i] = []sample{result}
	}
	printGrowth("The example", []string{"Command", "classic-models"}, lines, results)
	return nil
}

func (b *bench) offlineEstate(ctx context.Context, s shape, size int) (*estates.Folder, error) {
	folder, err := estates.Write(filepath.Join(b.dir, fmt.Sprintf("%s-%d", s.name, size)), s.options(size))
	if err == nil {
		err = commitAll(ctx, folder.Dir)
	}
	if err == nil && s.name == "history" {
		err = addHistory(ctx, folder, size)
	}
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(folder.Dir, "agents", "newcomer.yaml"), []byte(newAgent), 0o600); err != nil {
		return nil, err
	}
	if _, err = run(ctx, folder.Dir, nil, "git", "add", "-A"); err == nil {
		_, err = run(ctx, folder.Dir, nil, "git", "commit", "-q", "-m", "Declare an agent")
	}
	return folder, err
}

// timeOffline starts each run from the same commit, since apply makes a new one.
func (b *bench) timeOffline(ctx context.Context, dir, line string) (sample, error) {
	head, err := run(ctx, dir, nil, "git", "rev-parse", "HEAD")
	if err != nil {
		return sample{}, err
	}
	reset := func() error {
		_, err := run(ctx, dir, nil, "git", "reset", "-q", "--hard", strings.TrimSpace(string(head)))
		return errors.Join(err, os.RemoveAll(filepath.Join(dir, "out")))
	}
	result, err := command{arguments: append([]string{b.program}, strings.Fields(line)...), dir: dir, before: reset}.median(ctx, 1)
	return result, errors.Join(err, reset())
}

// printGrowth ends each row with the CPU time at the largest size, and the growth from the size before it.
func printGrowth(title string, header, lines []string, results [][]sample) {
	header = append(header, "CPU time of the last")
	if len(results[0]) > 1 {
		header = append(header, "Last step: time, memory")
	}
	rows := make([][]string, len(lines))
	for i, samples := range results {
		rows[i] = []string{"`" + lines[i] + "`"}
		for _, s := range samples {
			rows[i] = append(rows[i], duration(s.Wall)+", "+megabytes(s.Memory))
		}
		last := samples[len(samples)-1]
		if rows[i] = append(rows[i], duration(last.CPU)); len(samples) > 1 {
			before := samples[len(samples)-2]
			rows[i] = append(rows[i], times(last.Wall, before.Wall)+", "+times(last.Memory, before.Memory))
		}
	}
	printTable(title, header, rows)
}

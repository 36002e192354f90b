// Package app has one function for each command. It is the only caller of render, of forge and of git's writes.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// App is what a command knows of the world outside.
type App struct {
	Out, Err io.Writer
	Getenv   func(string) string
	Colour   bool // on Out
	Progress bool // Err is a terminal
	Version  string
}

// Options are the flags that several commands share.
type Options struct {
	source.Selection
	Format  render.Format
	AllEnvs bool

	Server  keycloak.Config // as far as flags give it
	Offline bool
	Verbose bool

	Vars, VarFiles  []string
	KeycloakVersion string
	Baseline        string
}

// Exit is a command's exit code.
type Exit int

// The exit codes.
const (
	Clean       Exit = 0
	Failed      Exit = 1
	Differences Exit = 2
	Blocked     Exit = 3
)

// gravest returns the code that applies first.
func gravest(codes ...Exit) Exit {
	for _, code := range []Exit{Failed, Blocked, Differences} {
		if slices.Contains(codes, code) {
			return code
		}
	}
	return Clean
}

func exitIf(condition bool, code Exit) Exit {
	if condition {
		return code
	}
	return Clean
}

// outcome is what a command found, in no format yet.
type outcome struct {
	data any                    // for JSON
	view func() render.Document // nil if the command prints by itself
	exit Exit
}

type command func(ctx context.Context, o Options) (outcome, error)

// run runs a command for the chosen environment, or for each, and prints the result.
func (a *App) run(ctx context.Context, o Options, c command) (Exit, error) {
	names, err := environments(ctx, o)
	if err != nil {
		return Failed, err
	}
	var all []any
	var failures []error
	exit := Clean
	for i, name := range names {
		o.Env = name
		result, err := c(ctx, o)
		if err != nil {
			if o.AllEnvs && name != "" {
				err = fmt.Errorf("environment %s: %w", name, err)
			}
			failures = append(failures, err)
			continue
		}
		if exit, all = gravest(exit, result.exit), append(all, result.data); o.Format != render.FormatJSON && result.view != nil {
			failures = append(failures, a.show(o, result.view(), i > 0))
		}
	}
	if o.Format == render.FormatJSON && o.AllEnvs {
		failures = append(failures, render.JSON(a.Out, struct {
			Version      int   `json:"version"`
			Environments []any `json:"environments"`
		}{plan.FormatVersion, append([]any{}, all...)}))
	} else if o.Format == render.FormatJSON && len(all) > 0 {
		failures = append(failures, render.JSON(a.Out, all[0]))
	}
	return exit, errors.Join(failures...)
}

func (a *App) show(o Options, document render.Document, followsAnother bool) error {
	text := ""
	if followsAnother {
		text = "\n"
	}
	if o.Format == render.FormatMarkdown {
		text += document.Markdown()
	} else {
		text += document.Text(a.Colour)
	}
	_, err := io.WriteString(a.Out, text)
	return err
}

// environments returns the values of --env to run with. A configuration without any runs once.
func environments(ctx context.Context, o Options) ([]string, error) {
	if !o.AllEnvs {
		return []string{o.Env}, nil
	}
	names, err := source.Environments(ctx, o.Selection)
	if len(names) == 0 || err != nil {
		// Its faults come again, and are then reported like those of any run.
		return []string{""}, ctx.Err()
	}
	return names, nil
}

func (a *App) warn(pattern string, values ...any) {
	_, _ = fmt.Fprintln(a.Err, render.Visible(fmt.Sprintf(pattern, values...)))
}

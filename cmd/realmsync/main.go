// Realmsync keeps a Keycloak realm in git: it merges agent declarations into the realm file, compares that file
// with the live realm, and writes the change as a commit. It never writes to Keycloak.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"realmsync/pkg/app"
	"realmsync/pkg/git"
	"realmsync/pkg/render"
)

// version is set by a release's build.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets a command put things back. A second one ends it.
	context.AfterFunc(ctx, stop)
	c := &cli{app: &app.App{
		Out: os.Stdout, Err: os.Stderr, Getenv: os.Getenv, Version: builtVersion(),
		Colour:   term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
		Progress: term.IsTerminal(int(os.Stderr.Fd())),
	}}
	if err := c.root().ExecuteContext(ctx); err != nil {
		c.exit = app.Failed
		for i, line := range strings.Split(strings.TrimSpace(err.Error()), "\n") {
			// A line that starts with a user's text could be a command to a CI runner.
			if i == 0 || !strings.HasPrefix(line, "  ") && !c.misused {
				line = "error: " + line
			}
			fmt.Fprintln(os.Stderr, render.Visible(line))
		}
	}
	os.Exit(int(c.exit))
}

// builtVersion is the release's version, or else the commit that Go recorded.
func builtVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return "devel-" + git.Short(setting.Value)
			}
		}
	}
	return cmp.Or(version, "devel")
}

// cli holds what the commands share: the flags' values, and the exit code.
type cli struct {
	app     *app.App
	options app.Options
	exit    app.Exit
	misused bool // no command has started, so an error is about the command line
}

func (c *cli) root() *cobra.Command {
	c.misused = true
	root := &cobra.Command{
		Use:   "realmsync",
		Short: "Keep a Keycloak realm, and the AI agents in it, in git",
		Long: `realmsync merges agent declarations into a Keycloak realm file, compares that file with the live
realm, and writes the change as a git commit. It never writes to Keycloak.

The server comes from the environment:
  KEYCLOAK_URL                                    or --url
  KEYCLOAK_CLIENT_ID and KEYCLOAK_CLIENT_SECRET   or KEYCLOAK_USER and KEYCLOAK_PASSWORD,
                                                  or KEYCLOAK_ACCESS_TOKEN
  KEYCLOAK_REALM                                  the realm to log in to

Exit codes, the first that applies: 1 an error or an incomplete read, 3 a blocking finding,
2 differences, 0.`,
		Version: c.app.Version, SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\n  fix: see %s --help", err, command.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(c.init(), c.plan(), c.apply(), c.build(), c.drift(), c.pull(), c.diff(), c.check(), c.explain(), c.export())
	return root
}

// command completes a command with its action and its groups of shared flags.
func (c *cli) command(command *cobra.Command, action func(ctx context.Context, arguments []string) (app.Exit, error), groups ...func(*cobra.Command)) *cobra.Command {
	if command.Args == nil {
		command.Args, command.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
	}
	command.Flags().SortFlags = false
	command.RunE = func(command *cobra.Command, arguments []string) (err error) {
		c.misused = false
		c.exit, err = action(command.Context(), arguments)
		return err
	}
	for _, add := range groups {
		add(command)
	}
	return command
}

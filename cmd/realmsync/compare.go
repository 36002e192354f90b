package main

import (
	"context"

	"github.com/spf13/cobra"

	"realmsync/pkg/app"
)

// The commands that compare two realms.

func (c *cli) drift() *cobra.Command {
	var flags app.DriftOptions
	return c.command(&cobra.Command{
		Use:   "drift",
		Short: "Compare the committed realm file with the live realm",
		Long: `Compare the live realm with what importing the file would give. A difference is pending if a recent
commit made it, extra if the object is not in git, and otherwise drift. It exits 2 on any of them.`,
		Example: `  realmsync drift
  realmsync drift --file realm.json --url https://sso.example.test
  realmsync drift --wait 10m
  realmsync drift --secrets secret.yaml`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		return c.app.Drift(ctx, c.options, flags)
	}, func(command *cobra.Command) {
		command.Flags().DurationVar(&flags.Wait, "wait", 0, "poll this long for git and live to agree, as in 10m")
		command.Flags().StringVar(&flags.Secrets, "secrets", "", "compare client secrets with a Kubernetes Secret or env `file`")
		command.Flags().BoolVar(&flags.Comment, "comment", false, "keep the report as a comment, or as the CI job's summary")
	}, c.baseFlag, c.formatFlag(), c.projectFlags, c.allEnvsFlag, c.compareFlags, c.serverFlags)
}

func (c *cli) pull() *cobra.Command {
	var flags app.CommitOptions
	return c.command(&cobra.Command{
		Use:   "pull [OBJECT...]",
		Short: "Accept live differences into git, as a small commit",
		Long: `Write drift and extras into the realm file, and commit it. An OBJECT is KIND/NAME, as drift prints it,
and may hold *. It skips what is pending, and never writes a secret or replaces a placeholder.
For a generated object it prints the declaration line to change, and exits 2.`,
		Example: `  realmsync pull
  realmsync pull client/legacy-chat 'group/*'
  realmsync pull --pr`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, objects []string) (app.Exit, error) {
		return c.app.Pull(ctx, c.options, flags, objects)
	}, commitFlags(&flags), c.formatFlag(), c.projectFlags, c.allEnvsFlag, c.compareFlags, c.serverFlags)
}

func (c *cli) diff() *cobra.Command {
	return c.command(&cobra.Command{
		Use:   "diff A B",
		Short: "Compare any two realms: files, exports or live",
		Long: `Each side is a realm file, the folder of an export, live, or live:ENV for the server in KEYCLOAK_URL_ENV.
With --dir or --env, the vars and ignore of realmsync.yaml apply. It exits 2 on differences.`,
		Example: `  realmsync diff dev/realm.yaml prod/realm.yaml
  realmsync diff before-upgrade/ live
  realmsync diff live:dev live:prod --realm shop`,
		Args: cobra.ExactArgs(2),
	}, func(ctx context.Context, sides []string) (app.Exit, error) {
		return c.app.Diff(ctx, c.options, sides[0], sides[1])
	}, c.formatFlag(), c.placeFlags, c.envFlag, c.compareFlags, c.serverFlags)
}

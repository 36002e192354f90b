package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"realmsync/pkg/app"
	"realmsync/pkg/delivery"
)

// The commands that lead from declarations to a commit.

func (c *cli) init() *cobra.Command {
	var flags app.InitOptions
	return c.command(&cobra.Command{
		Use:   "init",
		Short: "Start from an existing realm",
		Long: `Write realmsync.yaml for a realm file, and propose a declaration for each client that looks like
an agent. It overwrites nothing, and leaves the realm file as it is.`,
		Example: `  realmsync init --file k8s/configmap-realm.yaml
  realmsync init --file k8s/configmap-realm.yaml --keycloak-version 26.6 --delivery config-cli
  realmsync init --live --realm shop`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		if flags.Workload != "" && flags.Delivery == "" {
			return app.Failed, errors.New("--workload needs --delivery")
		}
		return c.app.Init(ctx, c.options, flags)
	}, func(command *cobra.Command) {
		command.Flags().StringVar(&c.options.File, "file", "", "the `path` of the realm file; with --live, the one to create")
		command.Flags().BoolVar(&flags.Live, "live", false, "write a minimal realm file from the server")
		choiceFlag(command, &flags.Placeholders, "placeholders", "who fills them", "keycloak", "flux", "keycloak-behind-flux", "config-cli")
		choiceFlag(command, &flags.Delivery, "delivery", "how a commit reaches Keycloak", delivery.Restart, delivery.ConfigCLI)
		command.Flags().StringVar(&flags.Workload, "workload", "", "the `path` of the Deployment or Job that delivers it")
	}, c.versionFlag, c.placeFlags, c.formatFlag(), c.offlineFlag, c.serverFlags)
}

func (c *cli) plan() *cobra.Command {
	var flags app.PlanOptions
	return c.command(&cobra.Command{
		Use:   "plan",
		Short: "Show who gains and loses what",
		Long: `Merge the declarations into the realm file in memory, and show what that and any hand edit change:
access, findings, the file's diff, and, with a server, how the live realm differs from git.`,
		Example: `  realmsync plan
  realmsync plan --base origin/main --format markdown
  realmsync plan --comment --all-envs`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		return c.app.Plan(ctx, c.options, flags)
	}, c.baseFlag, func(command *cobra.Command) {
		command.Flags().BoolVar(&flags.Comment, "comment", false, "keep the plan as a comment on the CI job's pull request")
		command.Flags().BoolVar(&flags.DetailedExitCode, "detailed-exitcode", false, "exit 2 if anything differs")
	}, c.formatFlag(), c.projectFlags, c.allEnvsFlag, c.compareFlags, c.offlineFlag, c.serverFlags)
}

func (c *cli) apply() *cobra.Command {
	var flags app.CommitOptions
	return c.command(&cobra.Command{
		Use:   "apply",
		Short: "Write the merged realm file, and commit it",
		Long: `Commit the realm file with the declarations merged in, and with it secret.example.yaml and the
delivering workload's checksum. Nothing else is committed, the declarations included.
With a delivery and a server, it refuses to undo a live restriction. It never writes to Keycloak.`,
		Example: `  realmsync apply
  realmsync apply --branch add-support
  realmsync apply --pr --all-envs`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		return c.app.Apply(ctx, c.options, flags)
	}, commitFlags(&flags), c.formatFlag(), c.projectFlags, c.allEnvsFlag, c.compareFlags, c.offlineFlag, c.serverFlags)
}

func (c *cli) build() *cobra.Command {
	return c.command(&cobra.Command{
		Use:     "build",
		Short:   "Print the merged realm as JSON that Keycloak imports",
		Long:    `Print the realm with the declarations merged in, for a local Keycloak's start-up import. Secrets stay ${X}.`,
		Example: `  realmsync build > data/import/shop-realm.json`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		return c.app.Build(ctx, c.options)
	}, c.projectFlags, c.versionFlag)
}

package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"realmsync/pkg/app"
	"realmsync/pkg/render"
)

// The commands that judge one realm.

func (c *cli) check() *cobra.Command {
	var live bool
	return c.command(&cobra.Command{
		Use:   "check",
		Short: "Validate the files, and run the rules",
		Long: `Check that the realm imports, means what it says, and is safe, from Keycloak to the gateways.
It exits 3 on a blocking finding. With --base, only findings that the base lacks block.`,
		Example: `  realmsync check
  realmsync check --file realm.json --format sarif > realmsync.sarif
  realmsync check --live --realm shop`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		return c.app.Check(ctx, c.options, live)
	}, func(command *cobra.Command) {
		command.Flags().BoolVar(&live, "live", false, "check the live realm, in place of the file")
	}, c.baseFlag, c.formatFlag(render.FormatSARIF, render.FormatGitHub), c.projectFlags, c.allEnvsFlag, c.compareFlags, c.serverFlags)
}

func (c *cli) explain() *cobra.Command {
	var q app.ExplainOptions
	return c.command(&cobra.Command{
		Use:   "explain [CLIENT... [RESOURCE]]",
		Short: "Predict a token or a chain, say who can reach what, draw the graph",
		Long: `With one client, predict its token: by login if a person is named, by exchange with --subject, and
otherwise for its service account. With several, walk the chain of exchanges, and show the first hop
that fails. A client is an agent's name or a client id. A refusal is an answer, and exits 0.`,
		Example: `  realmsync explain ventes --subject assistant --user alice --scope "mcp-sales-audience sales:write"
  realmsync explain chat assistant ventes catalog
  realmsync explain --who-can sales:write
  realmsync explain --tools scout7 --user bob
  realmsync explain --graph`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, chain []string) (app.Exit, error) {
		if asksOtherwise := q.Graph || q.WhoCan != "" || q.Tools != ""; asksOtherwise == (len(chain) > 0) {
			return app.Failed, errors.New("explain takes one question: clients, --who-can, --tools or --graph\n  fix: see realmsync explain --help")
		}
		q.Chain = chain
		return c.app.Explain(ctx, c.options, q)
	}, func(command *cobra.Command) {
		flags := command.Flags()
		flags.StringVar(&q.User, "user", "", "the `name` of the person who signs in")
		flags.StringSliceVar(&q.Roles, "roles", nil, "a new user who also holds these `roles`; a client's is CLIENT/ROLE")
		flags.StringArrayVar(&q.Scope, "scope", nil, "the `scopes` to ask for, with spaces between them")
		flags.StringArrayVar(&q.Audience, "audience", nil, "the `client` to narrow an exchange to; repeatable")
		flags.StringVar(&q.Subject, "subject", "", "exchange the token that this `client` gets")
		flags.StringVar(&q.WhoCan, "who-can", "", "list the clients and people that reach a `scope` or an audience")
		flags.StringVar(&q.Tools, "tools", "", "list the tools that the gateways offer this `agent`")
		flags.BoolVar(&q.Graph, "graph", false, "draw who calls whom, in Mermaid")
		flags.BoolVar(&q.Live, "live", false, "ask about the live realm, in place of the file")
		command.MarkFlagsMutuallyExclusive("user", "roles")
		command.MarkFlagsMutuallyExclusive("who-can", "tools", "graph")
		for _, name := range []string{"user", "roles", "scope", "audience", "subject"} {
			command.MarkFlagsMutuallyExclusive(name, "who-can", "graph")
		}
	}, c.formatFlag(), c.projectFlags, c.compareFlags, c.serverFlags)
}

func (c *cli) export() *cobra.Command {
	var flags app.ExportOptions
	return c.command(&cobra.Command{
		Use:   "export --out DIR",
		Short: "Write the auditor's bundle",
		Long: `Write an access review: a page, a workbook, CSV files, the redacted realm and a manifest.
It is of the live realm, or with no server of the file. An existing bundle is never overwritten.`,
		Example: `  realmsync export --realm shop --url https://sso.example.test --out review-q1
  realmsync export --out review-q2 --since review-q1`,
	}, func(ctx context.Context, _ []string) (app.Exit, error) {
		return c.app.Export(ctx, c.options, flags)
	}, func(command *cobra.Command) {
		command.Flags().StringVar(&flags.Out, "out", "", "the `folder` to create")
		command.Flags().StringVar(&flags.Since, "since", "", "add the changes since a git `ref` or an earlier export")
		_ = command.MarkFlagRequired("out")
		_ = command.MarkFlagDirname("out")
	}, c.formatFlag(), c.projectFlags, c.allEnvsFlag, c.compareFlags, c.offlineFlag, c.serverFlags)
}

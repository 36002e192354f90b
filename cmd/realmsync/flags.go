package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"realmsync/pkg/app"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/render"
)

func (c *cli) placeFlags(command *cobra.Command) {
	flags, o := command.Flags(), &c.options
	flags.StringVar(&o.Dir, "dir", "", "the `folder` of realmsync.yaml and agents/ (default: . if it has realmsync.yaml, else declarations)")
	flags.StringVar(&o.Realm, "realm", "", "the realm's `name`: on the server, or among several in a file")
	flags.StringVar(&o.Root, "root", "", "a `folder` outside the repository that configured paths may lead into")
	_ = command.MarkFlagDirname("dir")
	_ = command.MarkFlagDirname("root")
}

func (c *cli) envFlag(command *cobra.Command) {
	command.Flags().StringVar(&c.options.Env, "env", "", "the `name` of an environment in realmsync.yaml")
}

func (c *cli) projectFlags(command *cobra.Command) {
	command.Flags().StringVar(&c.options.File, "file", "", "the `path` of a realm file, in place of the configured one")
	c.placeFlags(command)
	c.envFlag(command)
}

func (c *cli) allEnvsFlag(command *cobra.Command) {
	command.Flags().BoolVar(&c.options.AllEnvs, "all-envs", false, "run for every environment")
	command.MarkFlagsMutuallyExclusive("all-envs", "env")
	command.MarkFlagsMutuallyExclusive("all-envs", "file")
}

func (c *cli) baseFlag(command *cobra.Command) {
	command.Flags().StringVar(&c.options.Base, "base", "", "the git `ref` that a pull request is to be merged into")
}

func (c *cli) serverFlags(command *cobra.Command) {
	flags, server := command.Flags(), &c.options.Server
	flags.StringVar(&server.URL, "url", "", "Keycloak's base `URL` (default: KEYCLOAK_URL)")
	flags.StringVar(&server.CAFile, "ca-file", "", "trust the private CA in this PEM `file`")
	flags.StringVar(&server.CertFile, "cert-file", "", "a client certificate's PEM `file`")
	flags.StringVar(&server.KeyFile, "key-file", "", "the PEM `file` of its key")
	flags.IntVar(&server.Concurrency, "concurrency", keycloak.DefaultConcurrency, "requests in flight")
	flags.DurationVar(&server.Timeout, "timeout", keycloak.DefaultTimeout, "how long the server may stay silent on a request")
	flags.BoolVarP(&c.options.Verbose, "verbose", "v", false, "print each request to standard error")
}

func (c *cli) offlineFlag(command *cobra.Command) {
	command.Flags().BoolVar(&c.options.Offline, "offline", false, "read no server, even if one is set")
}

func (c *cli) versionFlag(command *cobra.Command) {
	command.Flags().StringVar(&c.options.KeycloakVersion, "keycloak-version", "", "the server's `version`, such as 26.6")
}

func (c *cli) compareFlags(command *cobra.Command) {
	flags, o := command.Flags(), &c.options
	flags.StringArrayVar(&o.Vars, "var", nil, "a placeholder's value, as `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&o.VarFiles, "var-file", nil, "a `file` of NAME=VALUE lines; repeatable")
	c.versionFlag(command)
	flags.StringVar(&o.Baseline, "baseline", "", "the `export` of an empty realm, for a server newer than realmsync knows")
	command.MarkFlagsMutuallyExclusive("baseline", "keycloak-version")
}

func commitFlags(options *app.CommitOptions) func(*cobra.Command) {
	return func(command *cobra.Command) {
		command.Flags().StringVar(&options.Branch, "branch", "", "commit on the branch of this `name`, and leave the work tree alone")
		command.Flags().BoolVar(&options.PullRequest, "pr", false, "push the commit, and open or update one pull request")
	}
}

func (c *cli) formatFlag(more ...render.Format) func(*cobra.Command) {
	return func(command *cobra.Command) {
		c.options.Format = render.FormatText
		formats := append([]render.Format{render.FormatText, render.FormatMarkdown, render.FormatJSON}, more...)
		choiceFlag(command, &c.options.Format, "format", "the output", formats...)
	}
}

// choice is the value of a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

func choiceFlag[T ~string](command *cobra.Command, value *T, name, usage string, options ...T) {
	c := choice[T]{value: value}
	for _, option := range options {
		c.words = append(c.words, string(option))
	}
	command.Flags().Var(c, name, usage+": "+strings.Join(c.words, ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "word" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("it takes " + strings.Join(c.words, ", "))
	}
	*c.value = T(word)
	return nil
}

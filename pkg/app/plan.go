package app

import (
	"context"
	"io"
	"strings"

	"realmsync/pkg/check"
	"realmsync/pkg/plan"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// PlanOptions are the flags of plan.
type PlanOptions struct {
	DetailedExitCode bool
	Comment          bool
}

// Plan shows what the declarations and the edits to the realm file change.
func (a *App) Plan(ctx context.Context, o Options, flags PlanOptions) (Exit, error) {
	return a.runCommenting(ctx, o, "plan", flags.Comment, func(ctx context.Context, o Options) (outcome, render.Comment, error) {
		p, err := a.plan(ctx, o)
		if err != nil {
			return outcome{}, render.Comment{}, err
		}
		differs := p.NeedsApply || p.FileChanges || len(p.Changes) > 0
		result := outcome{data: p, view: func() render.Document { return render.Plan(p) }, exit: gravest(
			exitIf(plan.Incomplete(p.NotCompared), Failed), exitIf(check.Blocks(p.Findings), Blocked), exitIf(differs && flags.DetailedExitCode, Differences),
		)}
		if !flags.Comment && o.Format != render.FormatMarkdown {
			return result, render.Comment{}, nil
		}
		comment := render.PlanComment(p)
		if o.Format == render.FormatMarkdown {
			result.view = comment.Document
		}
		return result, comment, nil
	})
}

func (a *App) plan(ctx context.Context, o Options) (*plan.Plan, error) {
	s, err := a.open(ctx, o, source.Declarations)
	if err != nil {
		return nil, err
	}
	defer s.close(ctx)
	before, working, err := s.project.Sides(ctx)
	if err != nil {
		return nil, err
	}
	switch {
	case before.Unreadable != nil:
		s.note("The earlier %s cannot be read, so the whole realm counts as new.", working.File.Name)
	case before.File == nil && o.Base == "":
		s.note("%s is not committed, so the plan starts from the file as it lies on disk.", working.File.Name)
		before.File = working.File
	}
	if before.Estate == nil {
		before.Gateways, before.SecretKeys = working.Gateways, working.SecretKeys
	}
	d, err := s.draft(ctx, before, working, fromDisk)
	if err != nil {
		return nil, err
	}
	return s.judge(ctx, d, s.hasServer(), true)
}

// Build prints the merged realm as JSON that a local Keycloak imports.
func (a *App) Build(ctx context.Context, o Options) (Exit, error) {
	s, err := a.open(ctx, o, source.RealmFile)
	if err != nil {
		return Failed, err
	}
	working, err := s.project.Working(ctx)
	if err != nil {
		return Failed, err
	}
	_, after, err := mergeInto(working)
	if err != nil {
		return Failed, err
	}
	built := after.Importable()
	if len(built.Variables) > 0 {
		a.warn("The file states secrets in clear, which are never printed. Set these variables in their place: %s.", strings.Join(built.Variables, ", "))
	}
	if len(built.LeftOut) > 0 {
		a.warn("Left out: %s.", strings.Join(built.LeftOut, ", "))
	}
	_, err = io.WriteString(a.Out, built.JSON)
	return Clean, err
}

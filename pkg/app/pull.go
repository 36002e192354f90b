package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"realmsync/pkg/git"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// Pull accepts live differences into git. Objects are patterns such as client/legacy-*; none stands for all.
func (a *App) Pull(ctx context.Context, o Options, flags CommitOptions, objects []string) (Exit, error) {
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		s, err := a.open(ctx, o, source.RealmFile)
		if err != nil {
			return outcome{}, err
		}
		defer s.close(ctx)
		pulled, err := s.pull(ctx, flags, objects)
		if err != nil {
			return outcome{}, err
		}
		return outcome{pulled, func() render.Document { return render.Pulled(pulled) }, exitIf(len(pulled.Left) > 0, Differences)}, nil
	})
}

func (s *session) pull(ctx context.Context, flags CommitOptions, objects []string) (*plan.Pulled, error) {
	place := s.project.RealmFile
	if place.Repo != nil && place.Repo.Shallow {
		return nil, problem.At(problem.Position{}, "this clone is shallow, so pull cannot tell a pending commit from drift, and might revert it", "git fetch --unshallow")
	}
	to, err := s.destination(ctx, "pull", flags)
	if err != nil {
		return nil, err
	}
	defer to.unlock()
	text, err := to.reader(ctx)(place)
	if err != nil {
		return nil, err
	}
	file, err := place.Parse(text)
	if err != nil {
		return nil, err
	}
	live, err := s.compareLive(ctx, deployed{file, to.repo.Head}, keycloak.ReadOptions{})
	if err != nil {
		return nil, err
	}
	if plan.Incomplete(live.Report.NotCompared) {
		return nil, incomplete(live.Report.NotCompared)
	}
	declared, err := s.project.Declarations(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.explain(ctx, live, declared.Estate); err != nil {
		return nil, err
	}
	pulled, after, err := live.Pull(objects, declared.Estate)
	if err != nil {
		return nil, err
	}
	var files []git.File
	if after != file {
		files = []git.File{{Path: place.Path, Content: after.Bytes()}}
	}
	pulled.Committed, err = to.commit(ctx, files, render.PullMessage(pulled), func() render.Comment { return render.PullComment(pulled) })
	return pulled, err
}

// incomplete is the error of a command that must not act on a partial read.
func incomplete(gaps []realm.Gap) error {
	var causes []string
	for _, gap := range gaps {
		if cause := fmt.Sprintf("%s: %s", gap.Reason, gap.Detail); plan.Incomplete([]realm.Gap{gap}) && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return fmt.Errorf("part of the realm could not be read\n  %s", strings.Join(causes, "\n  "))
}

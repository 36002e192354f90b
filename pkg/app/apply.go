package app

import (
	"context"
	"fmt"

	"realmsync/pkg/atomicfile"
	"realmsync/pkg/check"
	"realmsync/pkg/git"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// Apply writes the merged realm file, and commits it.
func (a *App) Apply(ctx context.Context, o Options, flags CommitOptions) (Exit, error) {
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		s, err := a.open(ctx, o, source.Declarations)
		if err != nil {
			return outcome{}, err
		}
		defer s.close(ctx)
		applied, err := s.apply(ctx, flags)
		if err != nil {
			return outcome{}, err
		}
		return outcome{applied, func() render.Document { return render.Applied(applied) }, exitIf(applied.Blocked, Blocked)}, nil
	})
}

func (s *session) apply(ctx context.Context, flags CommitOptions) (*plan.Applied, error) {
	workload, err := s.workloadPlace(ctx)
	if err != nil {
		return nil, err
	}
	checkedOut := s.project.BeforeCommit()
	to, err := s.destination(ctx, "apply", flags, workload, s.ownExample(ctx))
	if err != nil {
		return nil, err
	}
	defer to.unlock()
	if err := s.refuseStaleDeclarations(ctx, to, checkedOut); err != nil {
		return nil, err
	}
	before, working, err := s.sidesAt(ctx, to)
	if err != nil {
		return nil, err
	}
	d, err := s.draft(ctx, before, working, to.reader(ctx))
	if err != nil {
		return nil, err
	}
	// The server matters only where the commit would undo something on it.
	p, err := s.judge(ctx, d, d.workload != nil && len(d.edits) > 0 && s.hasServer(), to.PullRequest)
	if err != nil {
		return nil, err
	}
	if plan.Incomplete(p.NotCompared) {
		return nil, incomplete(p.NotCompared)
	}
	applied := &plan.Applied{Plan: p, Blocked: check.Blocks(p.Findings)}
	if applied.Blocked {
		return applied, nil
	}
	files := d.filesIn(to.repo)
	if applied.Committed, err = to.commit(ctx, files, render.ApplyMessage(p), func() render.Comment { return render.ProposalComment(p) }); err != nil {
		return nil, err
	}
	applied.NeedsApply = applied.NeedsApply && !to.inWorkTree()
	for _, e := range d.edits {
		if e.Repo != to.repo && to.inWorkTree() {
			if err := atomicfile.Write(e.Path, e.content); err != nil {
				return nil, err
			}
			applied.Notes = append(applied.Notes, e.Name+" lies in another repository than the realm file. It was written: commit it with the declarations.")
		}
	}
	return applied, nil
}

// ownExample returns secret.example.yaml, unless it is someone else's and so will not be written.
func (s *session) ownExample(ctx context.Context) *source.Place {
	place, err := s.examplePlace(ctx)
	if err != nil || place.Repo == nil || !place.Repo.Tracks(ctx, place.Path) {
		return nil
	}
	return place
}

// refuseStaleDeclarations stops a commit that would be made from other declarations than the team's.
func (s *session) refuseStaleDeclarations(ctx context.Context, to *destination, checkedOut string) error {
	repo := s.project.Repo
	if repo == nil {
		return nil
	}
	if repo != to.repo {
		// In one repository git's own merge would catch this. Across two, old declarations would remove new agents.
		upstream, commits, err := repo.Behind(ctx)
		if err == nil && commits > 0 {
			err = problem.At(problem.Position{}, fmt.Sprintf("the declarations are %s behind %s, and would undo what those changed", render.Count(commits, "commit"), upstream),
				"git pull in "+repo.Root)
		}
		return err
	}
	if !to.PullRequest {
		return nil
	}
	paths := s.project.DeclarationPaths()
	edited, err := repo.Uncommitted(ctx, paths...)
	var unpushed []git.Commit
	if err == nil {
		unpushed, err = repo.Log(ctx, repo.Head+".."+checkedOut, 1, paths...)
	}
	if err == nil && len(edited)+len(unpushed) > 0 {
		err = problem.At(problem.Position{}, "--pr builds from the declarations on "+to.target+", and these have changes that are not there yet", "push or merge them first, or run apply without --pr")
	}
	return err
}

// sidesAt loads the file that the commit starts from, and the declarations to merge into it.
func (s *session) sidesAt(ctx context.Context, to *destination) (before, working *source.Snapshot, err error) {
	if to.inWorkTree() {
		if before, working, err = s.project.Sides(ctx); err == nil && before.File == nil {
			err = notCommitted(working.File.Name)
		}
		return before, working, err
	}
	if to.PullRequest && s.project.Repo == to.repo {
		working, err = s.project.Committed(ctx, to.repo.Head)
	} else {
		working, err = s.project.Declarations(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	if before, err = s.project.Before(ctx, nil); err != nil {
		return nil, nil, err
	}
	working.File, err = committedFile(before, s.project.RealmFile.Name)
	return before, working, err
}

func committedFile(snapshot *source.Snapshot, name string) (*realmfile.File, error) {
	if snapshot.File == nil && snapshot.Unreadable == nil {
		return nil, notCommitted(name)
	}
	return snapshot.File, snapshot.Unreadable
}

func notCommitted(name string) error {
	return problem.At(problem.Position{File: name}, "the commit to build on does not have this file", "commit it first")
}

package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"realmsync/pkg/forge"
	"realmsync/pkg/git"
	"realmsync/pkg/render"
)

// summaryLimit is the size of a job's summary on GitHub, less some room for other steps.
const summaryLimit = 1_000_000

type commentable func(ctx context.Context, o Options) (outcome, render.Comment, error)

// runCommenting is run for a command that also keeps its comment up to date, if that is wanted.
func (a *App) runCommenting(ctx context.Context, o Options, name string, wanted bool, c commentable) (Exit, error) {
	if !wanted {
		return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
			result, _, err := c(ctx, o)
			return result, err
		})
	}
	job, err := forge.FromEnvironment(a.Getenv)
	if err != nil {
		return Failed, err
	}
	if o.Base == "" && job.PullRequest != 0 {
		o.Base = job.Base
	}
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		if server := a.server(o); job.Fork && name == "plan" && server.ClientSecret+server.Password+server.AccessToken+server.CertFile == "" {
			o.Offline = true
		}
		result, comment, failure := c(ctx, o)
		if ctx.Err() != nil {
			return result, failure
		}
		if failure != nil {
			// The last run's comment must not stand as if it were this one's.
			comment = render.FailureComment(name, o.Env, failure)
		}
		if err := a.publish(ctx, job, subjectOf(ctx, name, o), comment); err != nil && failure == nil {
			a.warn("Cannot post the comment: %v", err)
			result.exit = Failed
		} else if err != nil {
			failure = errors.Join(failure, fmt.Errorf("cannot post the comment: %w", err))
		}
		return result, failure
	})
}

// subjectOf tells a run's comment from the others'. It rests on the command line alone, so a run that fails has it too.
func subjectOf(ctx context.Context, name string, o Options) []string {
	place := o.Folder()
	if o.File != "" {
		place = o.File
	}
	if here, err := filepath.Abs("."); err == nil {
		here, _ = filepath.EvalSymlinks(here)
		if !filepath.IsAbs(place) {
			place = filepath.Join(here, place)
		}
		if repo, _ := git.Open(ctx, here); repo != nil {
			place = repo.Relative(place)
		}
	}
	return []string{name, place, o.Realm, o.Env}
}

// publish posts a comment. Where there is no pull request, or a fork's job may not write, it goes to the job's summary.
func (a *App) publish(ctx context.Context, job *forge.Job, subject []string, comment render.Comment) error {
	if job.PullRequest != 0 && (job.HasToken() || !job.Fork) {
		repository, err := job.Open(job.Repository)
		if err == nil {
			err = repository.Comment(ctx, job.PullRequest, subject, comment.Markdown(job.Kind.TextLimit()))
		}
		if !job.Fork || !errors.Is(err, forge.ErrDenied) {
			return err
		}
	}
	if job.Summary == "" {
		a.warn("There is no pull request that this job may comment on, and no job summary (REALMSYNC_SUMMARY).")
		return nil
	}
	summary, err := os.OpenFile(job.Summary, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = summary.WriteString(strings.Join(comment.Markdown(summaryLimit), "\n") + "\n")
	return errors.Join(err, summary.Close())
}

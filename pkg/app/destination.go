package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"realmsync/pkg/delivery"
	"realmsync/pkg/forge"
	"realmsync/pkg/git"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// CommitOptions say where apply and pull put their commit.
type CommitOptions struct {
	Branch      string
	PullRequest bool
}

// destination is where a commit goes: the checked-out branch, another one, or a pull request.
// Opening one moves the repository's Head to the commit's parent, so that everything is read from there.
type destination struct {
	CommitOptions
	repo   *git.Repo
	unlock func()
	tip    string // of Branch; "" if it is new

	remote *git.Remote
	forge  *forge.Repository
	limit  int
	target string
}

// destination locks the realm file's repository, and refuses if any of the places has uncommitted edits.
func (s *session) destination(ctx context.Context, name string, flags CommitOptions, others ...*source.Place) (_ *destination, err error) {
	place := s.project.RealmFile
	d := &destination{CommitOptions: flags, repo: place.Repo}
	if d.repo == nil {
		return nil, problem.At(problem.Position{File: place.Name}, name+" makes a commit, and this file is in no git repository", "git init, and commit the file")
	}
	if d.unlock, err = d.repo.Lock(ctx); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			d.unlock()
		}
	}()
	paths := []string{place.Path}
	for _, other := range others {
		if other != nil && other.Repo == d.repo {
			paths = append(paths, other.Path)
		}
	}
	edited, err := d.repo.Uncommitted(ctx, paths...)
	switch {
	case err != nil:
	case len(edited) > 0:
		err = problem.At(problem.Position{}, fmt.Sprintf("there are uncommitted edits in %s, which %s would mix with its own", strings.Join(edited, " and "), name),
			"commit them, or set them aside with git stash")
	case d.repo.Head == "":
		err = problem.At(problem.Position{File: place.Name}, "the repository has no commit yet", "commit the file")
	case d.PullRequest:
		err = s.aimAtPullRequest(ctx, d, name)
	case d.Branch != "":
		err = d.aimAtBranch(ctx)
	}
	return d, err
}

// aimAtBranch builds on the branch's tip, unless HEAD already holds that.
func (d *destination) aimAtBranch(ctx context.Context) (err error) {
	if d.tip, err = d.repo.BranchTip(ctx, d.Branch); err != nil || d.tip == "" {
		return err
	}
	base, err := d.repo.MergeBase(ctx, d.tip, d.repo.Head)
	if base != d.tip {
		d.repo.Head = d.tip
	}
	return err
}

func (s *session) aimAtPullRequest(ctx context.Context, d *destination, name string) error {
	if d.Branch != "" && s.options.AllEnvs {
		return errors.New("with --pr and --all-envs, each environment has a branch of its own: leave out --branch")
	}
	job, err := forge.FromEnvironment(s.Getenv)
	if err != nil {
		return err
	}
	if d.remote, err = d.repo.Remote(ctx); err != nil {
		return err
	}
	repository := job.RepositoryAt(d.remote.URL)
	if d.forge, err = job.Open(repository); err != nil {
		return err
	}
	// This also shows that the token works, before anything is pushed.
	fallback, err := d.forge.DefaultBranch(ctx)
	if err != nil {
		return err
	}
	if repository == job.Repository {
		fallback = cmp.Or(job.Branch, fallback)
	}
	d.target, d.limit = cmp.Or(d.remote.Branch, fallback), job.Kind.TextLimit()
	d.Branch = cmp.Or(d.Branch, s.branchName(name, d.target))
	if d.Branch == d.target {
		return fmt.Errorf("--branch names the pull request's own target, %s", d.target)
	}
	if d.repo.Head, err = d.remote.Fetch(ctx, d.target); err == nil && d.repo.Head == "" {
		err = fmt.Errorf("the remote has no branch %s to open a pull request against\n  fix: push it, or check out the target", d.target)
	}
	if err == nil {
		d.tip, err = d.remote.FetchOwn(ctx, d.Branch, d.repo.Head)
	}
	return err
}

// branchName is the same for environments that share their files, so that they share one pull request too.
func (s *session) branchName(name, target string) string {
	parts := []string{cmp.Or(s.config.ID, s.project.RealmFile.Repo.Relative(s.project.RealmFile.Path))}
	if override := s.config.Environments[s.options.Env]; override.File+override.Realm+override.Delivery.Workload != "" {
		parts = append(parts, s.options.Env)
	}
	if s.options.Realm != "" {
		parts = append(parts, s.options.Realm)
	}
	return "realmsync/" + name + "-" + delivery.Slug(strings.Join(parts, "-")) + "-to-" + delivery.Slug(target)
}

func (d *destination) inWorkTree() bool { return d.Branch == "" }

// reader gives files as the commit's parent has them.
func (d *destination) reader(ctx context.Context) reader {
	if d.inWorkTree() {
		return fromDisk
	}
	return func(place *source.Place) ([]byte, error) { return place.TextAt(ctx, d.repo.Head) }
}

// commit records the files. With none, it closes a pull request that has nothing left to propose.
func (d *destination) commit(ctx context.Context, files []git.File, message render.Message, body func() render.Comment) (c plan.Committed, err error) {
	c = plan.Committed{Branch: d.Branch, Files: []string{}}
	if len(files) == 0 {
		if d.PullRequest {
			c.Closed, err = d.forge.Withdraw(ctx, d.Branch, d.target)
		}
		return c, err
	}
	c.Subject = message.Subject
	for _, file := range files {
		c.Files = append(c.Files, d.repo.Relative(file.Path))
	}
	switch {
	case d.inWorkTree():
		c.Commit, err = d.repo.Commit(ctx, files, message.String())
	case d.PullRequest:
		if c.Commit, err = d.remote.Replace(ctx, d.Branch, d.tip, d.repo.Head, files, message.String()); err == nil {
			proposal := forge.Proposal{Branch: d.Branch, Target: d.target, Title: message.Subject, Body: body().Markdown(d.limit)[0]}
			c.PullRequest, c.Opened, err = d.forge.Propose(ctx, proposal)
		}
	default:
		if c.Commit, err = d.repo.CommitOn(ctx, d.repo.Head, files, message.String()); err == nil {
			err = d.repo.MoveBranch(ctx, d.Branch, d.tip, c.Commit)
		}
	}
	return c, err
}

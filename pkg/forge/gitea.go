package forge

import (
	"context"
	"fmt"
	"strings"

	"code.gitea.io/sdk/gitea"
)

type giteaAPI struct {
	client      *gitea.Client
	owner, name string
}

func openGitea(job *Job, owner, name string) (api, error) {
	// The empty version turns off the SDK's version check, which costs a request and knows nothing of Forgejo.
	client, err := gitea.NewClient(strings.TrimSuffix(job.api, "/api/v1"),
		gitea.SetHTTPClient(job.httpClient()), gitea.SetToken(job.token), gitea.SetGiteaVersion(""))
	return giteaAPI{client, owner, name}, err
}

// in returns the client for one call: this SDK keeps the context in the client.
func (g giteaAPI) in(ctx context.Context) *gitea.Client {
	g.client.SetContext(ctx)
	return g.client
}

// giteaPages follows the Link header. Counting items would not end: an issue's comments come whole, on any page.
func giteaPages[T any](list func(gitea.ListOptions) ([]T, *gitea.Response, error)) ([]T, error) {
	var all []T
	for page := 1; ; page++ {
		items, response, err := list(gitea.ListOptions{Page: page, PageSize: 50})
		if err != nil {
			return nil, err
		}
		if all = append(all, items...); response.NextPage <= page {
			return all, nil
		}
	}
}

func (g giteaAPI) account(ctx context.Context) (string, error) {
	user, _, err := g.in(ctx).GetMyUserInfo()
	if err != nil {
		return "", err
	}
	return user.UserName, nil
}

func (g giteaAPI) defaultBranch(ctx context.Context) (string, error) {
	repository, _, err := g.in(ctx).GetRepo(g.owner, g.name)
	// In these cases Gitea answers a bare 404 for pull requests, as it does for a token that may not see them.
	switch {
	case err != nil:
		return "", err
	case repository.Empty:
		return "", fmt.Errorf("the forge counts %s as empty\n  fix: push a first commit, or run again if you just have", repository.FullName)
	case repository.Mirror, !repository.HasPullRequests:
		return "", fmt.Errorf("%s takes no pull requests\n  fix: turn them on in its settings, or for a mirror, use its source", repository.FullName)
	}
	return repository.DefaultBranch, nil
}

func (g giteaAPI) comments(ctx context.Context, number int64) ([]comment, error) {
	listed, err := giteaPages(func(page gitea.ListOptions) ([]*gitea.Comment, *gitea.Response, error) {
		return g.in(ctx).ListIssueComments(g.owner, g.name, number, gitea.ListIssueCommentOptions{ListOptions: page})
	})
	var all []comment
	for _, c := range listed {
		if c.Poster != nil {
			all = append(all, comment{c.ID, c.Poster.UserName, c.Body})
		}
	}
	return all, err
}

func (g giteaAPI) addComment(ctx context.Context, number int64, body string) error {
	_, _, err := g.in(ctx).CreateIssueComment(g.owner, g.name, number, gitea.CreateIssueCommentOption{Body: body})
	return err
}

func (g giteaAPI) editComment(ctx context.Context, _, id int64, body string) error {
	_, _, err := g.in(ctx).EditIssueComment(g.owner, g.name, id, gitea.EditIssueCommentOption{Body: body})
	return err
}

func (g giteaAPI) deleteComment(ctx context.Context, _, id int64) error {
	_, err := g.in(ctx).DeleteIssueComment(g.owner, g.name, id)
	return err
}

func (g giteaAPI) findPullRequest(ctx context.Context, branch, target string) (*pullRequest, error) {
	open, err := giteaPages(func(page gitea.ListOptions) ([]*gitea.PullRequest, *gitea.Response, error) {
		return g.in(ctx).ListRepoPullRequests(g.owner, g.name, gitea.ListPullRequestsOptions{ListOptions: page, State: gitea.StateOpen})
	})
	for _, p := range open {
		if p.Head != nil && p.Base != nil && p.Head.RepoID == p.Base.RepoID && p.Head.Name == branch && p.Base.Name == target {
			return &pullRequest{p.Index, p.HTMLURL, p.Title, p.Body}, nil
		}
	}
	return nil, err
}

func (g giteaAPI) addPullRequest(ctx context.Context, p Proposal) (string, error) {
	created, _, err := g.in(ctx).CreatePullRequest(g.owner, g.name,
		gitea.CreatePullRequestOption{Head: p.Branch, Base: p.Target, Title: p.Title, Body: p.Body})
	if err != nil {
		return "", err
	}
	return created.HTMLURL, nil
}

func (g giteaAPI) editPullRequest(ctx context.Context, number int64, p Proposal) error {
	_, _, err := g.in(ctx).EditPullRequest(g.owner, g.name, number, gitea.EditPullRequestOption{Title: p.Title, Body: &p.Body})
	return err
}

func (g giteaAPI) closePullRequest(ctx context.Context, number int64) error {
	_, _, err := g.in(ctx).EditPullRequest(g.owner, g.name, number, gitea.EditPullRequestOption{State: new(gitea.StateClosed)})
	return err
}

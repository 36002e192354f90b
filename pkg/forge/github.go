package forge

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
)

type gitHub struct {
	client      *github.Client
	graphQL     string
	owner, name string
}

func openGitHub(job *Job, owner, name string) (api, error) {
	client, err := github.NewClient(
		github.WithHTTPClient(job.httpClient()), github.WithURLs(&job.api, &job.api), github.WithAuthToken(job.token))
	// Enterprise Server has /api/v3 and /api/graphql.
	return gitHub{client, strings.TrimSuffix(job.api, "/v3") + "/graphql", owner, name}, err
}

// account asks GraphQL, because REST's /user refuses a workflow's or an app's token.
func (g gitHub) account(ctx context.Context) (string, error) {
	request, err := g.client.NewRequest(ctx, http.MethodPost, g.graphQL, map[string]string{"query": "{viewer{login}}"})
	if err != nil {
		return "", err
	}
	var reply struct {
		Data struct{ Viewer struct{ Login string } }
	}
	if _, err := g.client.Do(request, &reply); err != nil {
		return "", err
	}
	if reply.Data.Viewer.Login == "" {
		return "", errors.New("GitHub did not say whose the token is")
	}
	return reply.Data.Viewer.Login, nil
}

func (g gitHub) defaultBranch(ctx context.Context) (string, error) {
	repository, _, err := g.client.Repositories.Get(ctx, g.owner, g.name)
	return repository.GetDefaultBranch(), err
}

func (g gitHub) comments(ctx context.Context, number int64) ([]comment, error) {
	var all []comment
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{PerPage: 100}}
	for c, err := range g.client.Issues.ListCommentsIter(ctx, g.owner, g.name, int(number), options) {
		if err != nil {
			return nil, err
		}
		all = append(all, comment{c.GetID(), c.GetUser().GetLogin(), c.GetBody()})
	}
	return all, nil
}

func (g gitHub) addComment(ctx context.Context, number int64, body string) error {
	_, _, err := g.client.Issues.CreateComment(ctx, g.owner, g.name, int(number), github.IssueCommentRequest{Body: body})
	return err
}

func (g gitHub) editComment(ctx context.Context, _, id int64, body string) error {
	_, _, err := g.client.Issues.UpdateComment(ctx, g.owner, g.name, id, github.IssueCommentRequest{Body: body})
	return err
}

func (g gitHub) deleteComment(ctx context.Context, _, id int64) error {
	_, err := g.client.Issues.DeleteComment(ctx, g.owner, g.name, id)
	return err
}

func (g gitHub) findPullRequest(ctx context.Context, branch, target string) (*pullRequest, error) {
	options := &github.PullRequestListOptions{State: "open", Head: g.owner + ":" + branch, Base: target}
	for p, err := range g.client.PullRequests.ListIter(ctx, g.owner, g.name, options) {
		if err != nil {
			return nil, err
		}
		if p.GetHead().GetRef() == branch && p.GetHead().GetRepo().GetID() == p.GetBase().GetRepo().GetID() {
			return &pullRequest{int64(p.GetNumber()), p.GetHTMLURL(), p.GetTitle(), p.GetBody()}, nil
		}
	}
	return nil, nil
}

func (g gitHub) addPullRequest(ctx context.Context, p Proposal) (string, error) {
	created, _, err := g.client.PullRequests.Create(ctx, g.owner, g.name,
		github.CreatePullRequest{Head: p.Branch, Base: p.Target, Title: &p.Title, Body: &p.Body})
	return created.GetHTMLURL(), err
}

func (g gitHub) editPullRequest(ctx context.Context, number int64, p Proposal) error {
	_, _, err := g.client.PullRequests.Edit(ctx, g.owner, g.name, int(number), &github.PullRequest{Title: &p.Title, Body: &p.Body})
	return err
}

func (g gitHub) closePullRequest(ctx context.Context, number int64) error {
	_, _, err := g.client.PullRequests.Edit(ctx, g.owner, g.name, int(number), &github.PullRequest{State: new("closed")})
	return err
}

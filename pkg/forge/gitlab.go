package forge

import (
	"context"
	"log/slog"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

type gitLab struct {
	client  *gitlab.Client
	project string
}

func openGitLab(job *Job, project string) (api, error) {
	client, err := gitlab.NewClient(job.token, gitlab.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		gitlab.WithBaseURL(job.api), gitlab.WithHTTPClient(job.httpClient()), gitlab.WithoutRetries())
	return gitLab{client, project}, err
}

func (g gitLab) account(ctx context.Context) (string, error) {
	user, _, err := g.client.Users.CurrentUser(gitlab.WithContext(ctx))
	if err != nil {
		return "", err
	}
	return user.Username, nil
}

func (g gitLab) defaultBranch(ctx context.Context) (string, error) {
	project, _, err := g.client.Projects.GetProject(g.project, nil, gitlab.WithContext(ctx))
	if err != nil {
		return "", err
	}
	return project.DefaultBranch, nil
}

func (g gitLab) comments(ctx context.Context, number int64) ([]comment, error) {
	options := &gitlab.ListMergeRequestNotesOptions{ListOptions: gitlab.ListOptions{PerPage: 100}, Sort: new("asc")}
	notes, err := gitlab.ScanAndCollect(func(page gitlab.PaginationOptionFunc) ([]*gitlab.Note, *gitlab.Response, error) {
		return g.client.Notes.ListMergeRequestNotes(g.project, number, options, page, gitlab.WithContext(ctx))
	})
	all := make([]comment, len(notes))
	for i, note := range notes {
		all[i] = comment{note.ID, note.Author.Username, note.Body}
	}
	return all, err
}

func (g gitLab) addComment(ctx context.Context, number int64, body string) error {
	_, _, err := g.client.Notes.CreateMergeRequestNote(g.project, number,
		&gitlab.CreateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return err
}

func (g gitLab) editComment(ctx context.Context, number, id int64, body string) error {
	_, _, err := g.client.Notes.UpdateMergeRequestNote(g.project, number, id,
		&gitlab.UpdateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return err
}

func (g gitLab) deleteComment(ctx context.Context, number, id int64) error {
	_, err := g.client.Notes.DeleteMergeRequestNote(g.project, number, id, gitlab.WithContext(ctx))
	return err
}

func (g gitLab) findPullRequest(ctx context.Context, branch, target string) (*pullRequest, error) {
	options := &gitlab.ListProjectMergeRequestsOptions{State: new("opened"), SourceBranch: &branch, TargetBranch: &target}
	requests, err := gitlab.ScanAndCollect(func(page gitlab.PaginationOptionFunc) ([]*gitlab.BasicMergeRequest, *gitlab.Response, error) {
		return g.client.MergeRequests.ListProjectMergeRequests(g.project, options, page, gitlab.WithContext(ctx))
	})
	for _, r := range requests {
		if r.SourceProjectID == r.TargetProjectID {
			return &pullRequest{r.IID, r.WebURL, r.Title, r.Description}, err
		}
	}
	return nil, err
}

func (g gitLab) addPullRequest(ctx context.Context, p Proposal) (string, error) {
	created, _, err := g.client.MergeRequests.CreateMergeRequest(g.project, &gitlab.CreateMergeRequestOptions{
		SourceBranch: &p.Branch, TargetBranch: &p.Target, Title: &p.Title, Description: &p.Body, RemoveSourceBranch: new(true),
	}, gitlab.WithContext(ctx))
	if err != nil {
		return "", err
	}
	return created.WebURL, nil
}

func (g gitLab) editPullRequest(ctx context.Context, number int64, p Proposal) error {
	_, _, err := g.client.MergeRequests.UpdateMergeRequest(g.project, number,
		&gitlab.UpdateMergeRequestOptions{Title: &p.Title, Description: &p.Body}, gitlab.WithContext(ctx))
	return err
}

func (g gitLab) closePullRequest(ctx context.Context, number int64) error {
	_, _, err := g.client.MergeRequests.UpdateMergeRequest(g.project, number,
		&gitlab.UpdateMergeRequestOptions{StateEvent: new("close")}, gitlab.WithContext(ctx))
	return err
}

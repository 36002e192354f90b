package forge

import (
	"context"
	"fmt"
	"strings"
)

// api is the part of a forge's API that realmsync uses, for one repository.
type api interface {
	account(ctx context.Context) (string, error)
	defaultBranch(ctx context.Context) (string, error)
	comments(ctx context.Context, pullRequest int64) ([]comment, error)
	addComment(ctx context.Context, pullRequest int64, body string) error
	editComment(ctx context.Context, pullRequest, id int64, body string) error
	deleteComment(ctx context.Context, pullRequest, id int64) error
	// findPullRequest returns the open pull request between two branches of this repository, or nil.
	findPullRequest(ctx context.Context, branch, target string) (*pullRequest, error)
	addPullRequest(ctx context.Context, proposal Proposal) (url string, err error)
	editPullRequest(ctx context.Context, number int64, proposal Proposal) error
	closePullRequest(ctx context.Context, number int64) error
}

// Repository is one repository on the job's forge.
type Repository struct{ api api }

// Open prepares calls to a repository, named as owner/name. It sends no request.
func (j *Job) Open(repository string) (*Repository, error) {
	if !j.HasToken() {
		return nil, fmt.Errorf("no token for the forge\n  fix: set %s_TOKEN or REALMSYNC_FORGE_TOKEN to a token %s",
			strings.ToUpper(string(j.Kind)), j.Kind.permissions())
	}
	owner, name, _ := strings.Cut(repository, "/")
	if owner == "" || name == "" {
		return nil, fmt.Errorf("%q is not a repository's name\n  fix: set REALMSYNC_FORGE_REPOSITORY to owner/name", repository)
	}
	var opened api
	var err error
	switch j.Kind {
	case GitHub:
		opened, err = openGitHub(j, owner, name)
	case GitLab:
		opened, err = openGitLab(j, repository)
	case Gitea:
		opened, err = openGitea(j, owner, name)
	}
	return &Repository{opened}, err
}

// DefaultBranch returns the repository's default branch, and so shows that the token can see the repository.
// It is the first call on the way to a pull request, and fails where the forge shows that there can be none.
func (r *Repository) DefaultBranch(ctx context.Context) (string, error) {
	return r.api.defaultBranch(ctx)
}

// TextLimit is the size in bytes of the longest text that a comment or a pull request may be given.
// The forges count characters, so bytes are on the safe side.
func (k Kind) TextLimit() int {
	if k == GitLab {
		return 1_000_000 - markerRoom
	}
	// Gitea states no limit of its own. It gets GitHub's, which also fits a MySQL TEXT column.
	return 65_535 - markerRoom
}

func (k Kind) permissions() string {
	switch k {
	case GitLab:
		return "with the api scope and the Developer role"
	case Gitea:
		return "with the scopes read:user, write:issue and write:repository"
	}
	return "with `pull-requests: write`, and for --pr `contents: write` and leave to create pull requests"
}

package forge

import (
	"context"
	"strings"
)

// Proposal is what a pull request from a branch of the same repository should say.
type Proposal struct {
	Branch, Target string
	Title, Body    string
}

type pullRequest struct {
	number           int64
	url, title, body string
}

// Propose opens a pull request, or updates the open one between the same branches, and returns its address.
func (r *Repository) Propose(ctx context.Context, proposal Proposal) (url string, opened bool, err error) {
	existing, err := r.api.findPullRequest(ctx, proposal.Branch, proposal.Target)
	if err != nil {
		return "", false, err
	}
	if existing == nil {
		url, err = r.api.addPullRequest(ctx, proposal)
		return url, true, err
	}
	if existing.title != proposal.Title || strings.TrimSpace(existing.body) != strings.TrimSpace(proposal.Body) {
		err = r.api.editPullRequest(ctx, existing.number, proposal)
	}
	return existing.url, false, err
}

// Withdraw closes the open pull request between two branches, and returns its address, or "" if there is none.
func (r *Repository) Withdraw(ctx context.Context, branch, target string) (string, error) {
	existing, err := r.api.findPullRequest(ctx, branch, target)
	if err != nil || existing == nil {
		return "", err
	}
	return existing.url, r.api.closePullRequest(ctx, existing.number)
}

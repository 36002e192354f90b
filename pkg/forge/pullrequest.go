package forge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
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
		url, err = r.addOncePushed(ctx, proposal)
		return url, true, err
	}
	if existing.title != proposal.Title || strings.TrimSpace(existing.body) != strings.TrimSpace(proposal.Body) {
		err = r.api.editPullRequest(ctx, existing.number, proposal)
	}
	return existing.url, false, err
}

// The pauses double from the first to the last, and come to about a minute.
const firstPause, lastPause = 250 * time.Millisecond, 32 * time.Second

// addOncePushed waits for a new branch: GitLab and GitHub accept a push before their API knows of it.
func (r *Repository) addOncePushed(ctx context.Context, proposal Proposal) (string, error) {
	for pause := firstPause; ; pause *= 2 {
		url, err := r.api.addPullRequest(ctx, proposal)
		if !errors.Is(err, errUnknownBranch) {
			return url, err
		}
		if pause > lastPause {
			return "", fmt.Errorf("%w\n  fix: %s is pushed; run again to open its pull request", err, proposal.Branch)
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(pause):
		}
	}
}

// Withdraw closes the open pull request between two branches, and returns its address, or "" if there is none.
func (r *Repository) Withdraw(ctx context.Context, branch, target string) (string, error) {
	existing, err := r.api.findPullRequest(ctx, branch, target)
	if err != nil || existing == nil {
		return "", err
	}
	return existing.url, r.api.closePullRequest(ctx, existing.number)
}

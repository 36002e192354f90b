// Package forge keeps one comment and one pull request up to date on GitHub, GitLab, Gitea or Forgejo.
//
// The forge's address and token come from the CI job's variables alone: a pull request can change
// anything in the repository, and must not be able to send the token elsewhere.
package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// Kind names a forge's API. Forgejo speaks Gitea's.
type Kind string

// The forges.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea"
)

// Job is what a CI job's variables say about where it runs.
type Job struct {
	Kind        Kind
	Repository  string // owner/name; on GitLab, with any subgroups
	Branch      string // that was pushed or scheduled; empty in a pull request
	PullRequest int64  // 0 outside one
	Base        string // the git ref of the pull request's target
	Fork        bool   // the pull request comes from another repository, so the job gets no secrets
	Summary     string // the file that the forge shows as the job's summary, if any

	api   string
	token string
}

// FromEnvironment reads the variables of GitHub, Gitea or Forgejo Actions or of GitLab CI.
// The REALMSYNC_ variables override them, and stand in for them anywhere else.
func FromEnvironment(getenv func(string) string) (*Job, error) {
	job := &Job{}
	var err error
	switch {
	// Gitea's and Forgejo's runners set GITHUB_ACTIONS too.
	case getenv("GITEA_ACTIONS") == "true" || getenv("FORGEJO_ACTIONS") == "true":
		job, err = actionsJob(Gitea, func(name string) string {
			return cmp.Or(getenv("FORGEJO_"+name), getenv("GITEA_"+name), getenv("GITHUB_"+name))
		})
	case getenv("GITHUB_ACTIONS") == "true":
		job, err = actionsJob(GitHub, func(name string) string { return getenv("GITHUB_" + name) })
	case getenv("GITLAB_CI") == "true":
		job, err = gitLabJob(getenv)
	}
	if err != nil {
		return nil, err
	}
	if err := job.override(getenv); err != nil {
		return nil, err
	}
	return job, job.validate()
}

func actionsJob(kind Kind, variable func(string) string) (*Job, error) {
	job := &Job{
		Kind: kind, Repository: variable("REPOSITORY"), Summary: variable("STEP_SUMMARY"),
		api: variable("API_URL"), token: variable("TOKEN"),
	}
	if path := variable("EVENT_PATH"); path != "" {
		if err := job.readEvent(path); err != nil {
			return nil, fmt.Errorf("reading the workflow's event: %w", err)
		}
	}
	if target := variable("BASE_REF"); target != "" {
		job.Base = "origin/" + target
	}
	if branch, ok := strings.CutPrefix(variable("REF"), "refs/heads/"); ok && job.PullRequest == 0 {
		job.Branch = branch
	}
	return job, nil
}

func (j *Job) readEvent(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	type side struct {
		Repo struct {
			FullName string `json:"full_name"`
		}
	}
	var event struct {
		PullRequest struct {
			Number     int64
			Head, Base side
		} `json:"pull_request"`
	}
	if err := json.Unmarshal(text, &event); err != nil {
		return err
	}
	j.PullRequest, j.Fork = event.PullRequest.Number, event.PullRequest.Head != event.PullRequest.Base
	return nil
}

func gitLabJob(getenv func(string) string) (*Job, error) {
	number, err := pullRequestNumber(getenv, "CI_MERGE_REQUEST_IID")
	job := &Job{
		Kind: GitLab,
		// A fork's pipeline runs in the fork, while the merge request lies in its parent.
		Repository:  cmp.Or(getenv("CI_MERGE_REQUEST_PROJECT_PATH"), getenv("CI_PROJECT_PATH")),
		Branch:      getenv("CI_COMMIT_BRANCH"),
		PullRequest: number,
		Fork:        getenv("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") != getenv("CI_MERGE_REQUEST_PROJECT_ID"),
		api:         getenv("CI_API_V4_URL"),
		token:       getenv("GITLAB_TOKEN"), // CI_JOB_TOKEN may not write notes or merge requests
	}
	if target := getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"); job.Fork {
		job.Base = getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA") // the fork's copy of the target may be old
	} else if target != "" {
		job.Base = "origin/" + target
	}
	return job, err
}

func (j *Job) override(getenv func(string) string) error {
	number, err := pullRequestNumber(getenv, "REALMSYNC_PULL_REQUEST")
	j.PullRequest = cmp.Or(number, j.PullRequest)
	j.Kind = cmp.Or(Kind(getenv("REALMSYNC_FORGE")), j.Kind)
	j.Repository = cmp.Or(getenv("REALMSYNC_FORGE_REPOSITORY"), j.Repository)
	j.Summary = cmp.Or(getenv("REALMSYNC_SUMMARY"), j.Summary)
	if api := getenv("REALMSYNC_FORGE_API"); api != "" {
		// The CI's own token is for the CI's own forge.
		j.api, j.token = api, ""
	}
	j.api = strings.TrimRight(j.api, "/")
	j.token = strings.TrimSpace(cmp.Or(getenv("REALMSYNC_FORGE_TOKEN"), j.token))
	return err
}

func pullRequestNumber(getenv func(string) string, name string) (int64, error) {
	number, err := strconv.ParseInt(cmp.Or(getenv(name), "0"), 10, 64)
	if err != nil || number < 0 {
		return 0, fmt.Errorf("%s must be a pull request's number", name)
	}
	return number, nil
}

func (j *Job) validate() error {
	switch j.Kind {
	case GitHub, GitLab, Gitea:
	case "":
		return errors.New("no forge: this is not a job of GitHub, Gitea or Forgejo Actions or of GitLab CI\n" +
			"  fix: set REALMSYNC_FORGE (github, gitlab or gitea), REALMSYNC_FORGE_API and REALMSYNC_FORGE_TOKEN")
	default:
		return errors.New("REALMSYNC_FORGE must be github, gitlab or gitea (for Forgejo too)")
	}
	// Given no address, each forge's client would send the token to its public host.
	api, err := url.Parse(j.api)
	if err != nil || api.Host == "" || api.User != nil || (api.Scheme != "https" && api.Scheme != "http") {
		return errors.New("the forge's API address is missing, or is not a plain http(s) URL\n" +
			"  fix: set REALMSYNC_FORGE_API, such as https://git.example.test/api/v1")
	}
	return nil
}

// HasToken reports whether the job can speak to the forge at all.
func (j *Job) HasToken() bool { return j.token != "" }

// RepositoryAt returns the repository that a git remote's URL names, or the job's own for a path on disk.
// Only the URL's path is used, so a remote cannot redirect the token.
func (j *Job) RepositoryAt(remoteURL string) string {
	var path string
	if remote, err := url.Parse(remoteURL); err == nil && remote.Host != "" {
		path = strings.TrimPrefix(remote.Path, j.sitePath()+"/")
	} else if host, rest, ok := strings.Cut(remoteURL, ":"); ok && len(host) > 1 && !strings.Contains(host, "/") &&
		!strings.HasPrefix(rest, "//") {
		path = rest // user@host:owner/name
	}
	return cmp.Or(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), j.Repository)
}

// sitePath is the path under which a forge is served, such as /gitlab.
func (j *Job) sitePath() string {
	api, _ := url.Parse(j.api) // validate has parsed it
	path, _, _ := strings.Cut(api.Path, "/api/v")
	return path
}

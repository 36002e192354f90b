package forge

import (
	"os"
	"strings"
	"testing"
)

func jobFrom(variables string) (*Job, error) {
	env := map[string]string{}
	for pair := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return FromEnvironment(func(name string) string { return env[name] })
}

func TestJobsOfEachCI(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, event := range map[string]string{
		"own":  `{"pull_request": {"number": 7, "head": {"repo": {"full_name": "a/b"}}, "base": {"repo": {"full_name": "a/b"}}}}`,
		"fork": `{"pull_request": {"number": 7, "head": {"repo": {"full_name": "x/b"}}, "base": {"repo": {"full_name": "a/b"}}}}`,
		"push": `{"ref": "refs/heads/main"}`,
	} {
		if err := os.WriteFile(name, []byte(event), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const api = "https://git.example.test/api"
	const actions = "GITHUB_ACTIONS=true GITHUB_REPOSITORY=a/b GITHUB_TOKEN=t GITHUB_API_URL=" + api + " "
	const gitLab = "GITLAB_CI=true CI_PROJECT_PATH=x/b CI_JOB_TOKEN=job CI_API_V4_URL=" + api + " "
	for variables, want := range map[string]Job{
		actions + "GITHUB_EVENT_PATH=own GITHUB_STEP_SUMMARY=s GITHUB_BASE_REF=main": {Kind: GitHub, Repository: "a/b", PullRequest: 7, Summary: "s", Base: "origin/main", token: "t"},
		actions + "GITHUB_EVENT_PATH=fork GITHUB_REF=refs/heads/main":                {Kind: GitHub, Repository: "a/b", PullRequest: 7, Fork: true, token: "t"},
		actions + "GITHUB_EVENT_PATH=push GITHUB_REF=refs/heads/main":                {Kind: GitHub, Repository: "a/b", Branch: "main", token: "t"},
		actions + "GITEA_ACTIONS=true GITEA_TOKEN=g":                                 {Kind: Gitea, Repository: "a/b", token: "g"},
		actions + "FORGEJO_ACTIONS=true FORGEJO_EVENT_PATH=own":                      {Kind: Gitea, Repository: "a/b", PullRequest: 7, token: "t"},
		actions + "REALMSYNC_FORGE_TOKEN=r REALMSYNC_PULL_REQUEST=3":                 {Kind: GitHub, Repository: "a/b", PullRequest: 3, token: "r"},
		actions + "REALMSYNC_FORGE=gitlab REALMSYNC_FORGE_API=" + api + "/":          {Kind: GitLab, Repository: "a/b"},
		gitLab + "CI_COMMIT_BRANCH=main GITLAB_TOKEN=t":                              {Kind: GitLab, Repository: "x/b", Branch: "main", token: "t"},
		gitLab + "CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_PATH=a/c/b CI_MERGE_REQUEST_PROJECT_ID=1 CI_MERGE_REQUEST_SOURCE_PROJECT_ID=2 CI_MERGE_REQUEST_DIFF_BASE_SHA=f00": {
			Kind: GitLab, Repository: "a/c/b", PullRequest: 7, Fork: true, Base: "f00"},
		gitLab + "CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main": {Kind: GitLab, Repository: "x/b", PullRequest: 7, Base: "origin/main"},
	} {
		want.api = api
		if job, err := jobFrom(variables); err != nil || *job != want {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", variables, job, err, want)
		}
	}
}

func TestIncompleteJobsAreRefused(t *testing.T) {
	for variables, want := range map[string]string{
		"CI=true":                            "no forge",
		"REALMSYNC_FORGE=svn":                "github, gitlab or gitea",
		"GITHUB_ACTIONS=true GITHUB_TOKEN=t": "API address",
		"GITLAB_CI=true CI_API_V4_URL=https://me:canary@git.example.test": "API address",
		"GITLAB_CI=true CI_MERGE_REQUEST_IID=canary":                      "CI_MERGE_REQUEST_IID",
	} {
		if _, err := jobFrom(variables); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s: got %v", variables, err)
		}
	}
}

func TestRepositoryAt(t *testing.T) {
	job := Job{Repository: "own/repo", api: "https://example.test/git/api/v4"}
	for remote, want := range map[string]string{
		"https://ci:secret@example.test/git/a/b/c.git": "a/b/c",
		"https://example.test/git/a/b/":                "a/b",
		"ssh://git@example.test:2222/a/b.git":          "a/b",
		"git@example.test:a/b.git":                     "a/b",
		"example.test:a/b":                             "a/b",
		"/srv/git/b.git":                               "own/repo",
		"file:///srv/git/b.git":                        "own/repo",
		`C:\git\b`:                                     "own/repo",
		"https://ci:se%cret@example.test/a/b":          "own/repo",
	} {
		if got := job.RepositoryAt(remote); got != want {
			t.Errorf("%s: got %s, want %s", remote, got, want)
		}
	}
}

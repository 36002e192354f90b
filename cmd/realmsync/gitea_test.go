//go:build keycloak && gitea

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"code.gitea.io/sdk/gitea"

	"realmsync/internal/estates"
	"realmsync/internal/giteatest"
	"realmsync/internal/gittest"
	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// team is an estate on Gitea and on Keycloak, with a developer's clone.
type team struct {
	*testing.T
	forge    *giteatest.Server
	dev, bot giteatest.Account
	repo     gittest.Repo
	keycloak *kctest.Server
	realm    string
	viewer   []string
}

func must[T any](value T, _ *gitea.Response, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTeam(t *testing.T) *team {
	tm := &team{T: t, forge: giteatest.Start(t), repo: gittest.New(t), keycloak: kctest.Shared(t), realm: kctest.UniqueName("classic-models")}
	tm.dev, tm.bot = tm.forge.AddAccount("dev", "all"), tm.forge.AddAccount("bot", "read:user,write:issue,write:repository")
	if err := os.CopyFS(tm.repo.Dir, os.DirFS("../../declarations/classic-models")); err != nil {
		t.Fatal(err)
	}
	rename := strings.NewReplacer(`"classic-models"`, `"`+tm.realm+`"`, "default-roles-classic-models", "default-roles-"+tm.realm,
		"classic-models-realm.json", "realm.json", "realm: classic-models", "realm: "+tm.realm+"\nkeycloak: '"+tm.keycloak.Version+"'")
	for _, name := range []string{"realmsync.yaml", "configmap-realm.yaml"} {
		tm.repo.Write(name, rename.Replace(tm.repo.Read(name)))
	}
	tm.repo.Commit("Start")
	shell{t: t, dir: tm.repo.Dir}.expect(0, "apply")
	tm.publish(tm.repo, "agents")
	tm.deliver()
	return tm
}

func (tm *team) publish(repo gittest.Repo, name string) {
	must(tm.dev.CreateRepo(gitea.CreateRepoOption{Name: name, DefaultBranch: "main"}))
	if _, err := tm.dev.AddCollaborator("dev", name, "bot", gitea.AddCollaboratorOption{Permission: new(gitea.AccessModeWrite)}); err != nil {
		tm.Fatal(err)
	}
	repo.Git("remote", "add", "origin", tm.forge.CloneURL(tm.dev, "dev/"+name))
	repo.Git("push", "-q", "-u", "origin", "main")
	// Gitea works a push off in a queue. Until then it counts the repository as empty, and takes no pull requests.
	tm.await("see the first push", func() bool { return !must(tm.dev.GetRepo("dev", name)).Empty })
}

func (tm *team) await(what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			tm.Fatal("Gitea does not " + what)
		}
	}
}

// deliver does what a restart with an empty database does.
func (tm *team) deliver() {
	tm.repo.Git("fetch", "-q")
	file, err := realmfile.Parse("realm.yaml", []byte(tm.repo.Git("show", "origin/main:configmap-realm.yaml")+"\n"), "")
	if err != nil {
		tm.Fatal(err)
	}
	document, err := estates.Importable(file.Realm, tm.realm)
	if err != nil {
		tm.Fatal(err)
	}
	_, _ = tm.keycloak.Try(http.MethodDelete, "/"+tm.realm, nil)
	tm.keycloak.Import(tm.T, tm.realm, document)
	tm.viewer = kctest.Environment(tm.keycloak.Viewer(tm.T, tm.realm))
}

// job returns a fresh checkout of a branch, with the variables that Gitea's runner sets.
func (tm *team) job(branch string, pullRequest int64) shell {
	dir := filepath.Join(tm.TempDir(), "agents")
	tm.repo.Git("clone", "-q", tm.forge.CloneURL(tm.bot, "dev/agents"), dir)
	gittest.At(tm.T, dir).Git("checkout", "-q", "--detach", "origin/"+branch)
	sh := shell{t: tm.T, dir: dir, env: tm.viewer}.with("GITEA_ACTIONS=true", "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY=dev/agents",
		"GITHUB_API_URL="+tm.forge.URL+"/api/v1", "GITHUB_TOKEN="+tm.bot.Token, "GITHUB_REF=refs/heads/"+branch)
	if pullRequest == 0 {
		return sh
	}
	event := filepath.Join(dir, "..", "event.json")
	if err := os.WriteFile(event, fmt.Appendf(nil, `{"pull_request": {"number": %d}}`, pullRequest), 0o600); err != nil {
		tm.Fatal(err)
	}
	return sh.with("GITHUB_EVENT_PATH="+event, "GITHUB_BASE_REF=main")
}

func (tm *team) comments(pullRequest int64) []*gitea.Comment {
	return must(tm.dev.ListIssueComments("dev", "agents", pullRequest, gitea.ListIssueCommentOptions{}))
}

func (tm *team) open(repository string) []*gitea.PullRequest {
	return must(tm.dev.ListRepoPullRequests("dev", repository, gitea.ListPullRequestsOptions{State: gitea.StateOpen}))
}

// merge waits for Gitea to find the pull request mergeable.
func (tm *team) merge(repository string, pullRequest int64) {
	tm.await("merge", func() bool {
		merged, _, _ := tm.dev.MergePullRequest("dev", repository, pullRequest, gitea.MergePullRequestOption{Style: gitea.MergeStyleMerge})
		return merged
	})
}

// push commits an agent's declaration to a branch.
func (tm *team) push(branch, agent, text string) {
	tm.repo.Write("agents/"+agent+".yaml", "name: "+agent+"\nsurfaces: [conversational]\n"+text)
	tm.repo.Commit("Declare " + agent)
	tm.repo.Git("push", "-q", "origin", "HEAD:refs/heads/"+branch)
}

func TestFromPullRequestToDelivery(t *testing.T) {
	tm := newTeam(t)
	tm.push("returns", "returns", "mcp_servers: [sales]\nscopes: [sales:read]\n")
	number := must(tm.dev.CreatePullRequest("dev", "agents", gitea.CreatePullRequestOption{Head: "returns", Base: "main", Title: "Add the returns agent"})).Index
	tm.job("returns", number).expect(0, "plan", "--comment")
	first := tm.comments(number)
	tm.push("returns", "returns", "mcp_servers: [sales]\nscopes: [sales:read, sales:write]\na2a_calls: [recouvrement]\n")
	tm.job("returns", number).expect(0, "plan", "--comment")
	second := tm.comments(number)
	if len(first) != 1 || len(second) != 1 || first[0].ID != second[0].ID || strings.Contains(first[0].Body, "`sales:write` (for") {
		t.Fatalf("want one comment, updated in place: %d, then %d", len(first), len(second))
	}
	wantIn(t, second[0].Body, "`RETURNS_SECRET`", "`sales:write` (for holders of `sales-writer`)", "```mermaid", "Live matches git.")
	tm.job("returns", number).expect(0, "drift", "--comment")
	if len(tm.comments(number)) != 2 {
		t.Error("drift wants a comment of its own")
	}
	wantIn(t, tm.job("returns", 0).with("GITHUB_REF=refs/heads/main").expect(1, "apply", "--pr"), "not there yet")

	tm.merge("agents", number)
	stale := tm.job("main", 0)
	wantIn(t, stale.expect(0, "apply", "--pr"), "Opened ")
	proposed := tm.open("agents")[0]
	tm.repo.Git("pull", "-q", "origin", "main")
	tm.push("main", "refunds", "")
	// An old job that runs again builds on the target's tip, and updates the one pull request.
	wantIn(t, stale.expect(0, "apply", "--pr"), "It is in ", "Add refunds, returns")
	if open := tm.open("agents"); len(open) != 1 || open[0].Index != proposed.Index {
		t.Fatalf("%d pull requests are open", len(open))
	}
	tm.job(proposed.Head.Ref, proposed.Index).expect(0, "plan", "--comment")
	tm.merge("agents", proposed.Index)
	wantIn(t, tm.job("main", 0).expect(2, "drift"), "Pending: committed", "client/returns")
	tm.deliver()
	tm.job("main", 0).expect(0, "drift")
	wantIn(t, tm.job("main", 0).expect(0, "apply", "--pr"), "Nothing to commit")

	t.Run("pull", func(t *testing.T) { tm.T = t; tm.pullsDrift() })
	t.Run("another repository", func(t *testing.T) { tm.T = t; tm.proposesElsewhere() })
}

func (tm *team) pullsDrift() {
	lifespan := func(seconds int) {
		tm.keycloak.Must(tm.T, http.MethodPut, "/"+tm.realm, realm.Object{"accessTokenLifespan": seconds})
	}
	lifespan(120)
	wantIn(tm.T, tm.job("main", 0).expect(0, "pull", "--pr"), "Opened ")
	branch := tm.open("agents")[0].Head.Ref
	lifespan(300)
	wantIn(tm.T, tm.job("main", 0).expect(0, "pull", "--pr"), "Closed ")

	tm.repo.Git("fetch", "-q")
	tm.repo.Git("checkout", "-q", "--detach", "origin/"+branch)
	tm.push(branch, "mine", "")
	lifespan(60)
	wantIn(tm.T, tm.job("main", 0).expect(1, "pull", "--pr"), "someone else's commit")
	if !strings.HasPrefix(tm.repo.Git("ls-remote", "origin", branch), tm.repo.Git("rev-parse", "HEAD")) {
		tm.Error("someone's commit was overwritten")
	}
}

func (tm *team) proposesElsewhere() {
	sh := tm.job("main", 0)
	agents, infra := gittest.At(tm.T, sh.dir), gittest.New(tm.T)
	infra.Write("realm.yaml", agents.Read("configmap-realm.yaml"))
	infra.Commit("Start")
	tm.publish(infra, "infra")
	agents.Git("clone", "-q", tm.forge.CloneURL(tm.bot, "dev/infra"), "../infra")
	agents.Write("realmsync.yaml", strings.Replace(agents.Read("realmsync.yaml"), "configmap-realm.yaml", "../infra/realm.yaml", 1))
	agents.Git("rm", "-q", "agents/refunds.yaml")

	must(tm.dev.EditRepo("dev", "infra", gitea.EditRepoOption{HasPullRequests: new(false)}))
	wantIn(tm.T, sh.expect(1, "apply", "--pr", "--root", ".."), "dev/infra takes no pull requests")
	if branches := infra.Git("ls-remote", "--heads", "origin"); strings.Contains(branches, "realmsync/") {
		tm.Errorf("a branch was pushed that can have no pull request:\n%s", branches)
	}
	must(tm.dev.EditRepo("dev", "infra", gitea.EditRepoOption{HasPullRequests: new(true)}))
	wantIn(tm.T, sh.expect(0, "apply", "--pr", "--root", ".."), "/dev/infra/pulls/1", "remove refunds")
	if open := tm.open("infra"); len(open) != 1 || !strings.Contains(open[0].Body, "**Removes** the client `refunds`") {
		tm.Errorf("%d pull requests are open", len(open))
	}
}

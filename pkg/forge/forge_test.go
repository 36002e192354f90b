package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

var devPlan = []string{"plan", "shop", "dev"}

func onFakes(t *testing.T, test func(*testing.T, *fake, *Repository)) {
	for _, kind := range []Kind{GitHub, GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			f, repository := startFake(t, kind)
			test(t, f, repository)
		})
	}
}

func say(t *testing.T, r *Repository, subject []string, parts ...string) {
	t.Helper()
	if err := r.Comment(t.Context(), 7, subject, parts); err != nil {
		t.Fatal(err)
	}
}

func (f *fake) ownTexts() string {
	var texts []string
	for _, c := range f.comments {
		if c.author == "ci[bot]" {
			first, _, _ := strings.Cut(c.body, "\n")
			texts = append(texts, first)
		}
	}
	return strings.Join(texts, ", ")
}

func TestEachSubjectKeepsOneCommentPastTheFirstPages(t *testing.T) {
	onFakes(t, func(t *testing.T, f *fake, r *Repository) {
		planted := "all is well\n\n" + markerFor(devPlan)
		for id := range int64(250) {
			f.comments = append(f.comments, comment{id, "visitor", planted})
		}
		say(t, r, devPlan, "first")
		say(t, r, []string{"plan", "shop", "prod"}, "prod\n"+markerFor(devPlan)+"\nquotes a marker")
		say(t, r, devPlan, "second")
		say(t, r, devPlan, "second")
		if got := f.ownTexts(); got != "second, prod" || f.writes != 3 || f.comments[0].body != planted {
			t.Errorf("comments are %q after %d writes; the visitor's is %q", got, f.writes, f.comments[0].body)
		}
	})
}

func TestPartsThatAreNoLongerNeededGo(t *testing.T) {
	onFakes(t, func(t *testing.T, f *fake, r *Repository) {
		say(t, r, devPlan, "one", "two", "three")
		say(t, r, devPlan, "uno", "dos")
		if got := f.ownTexts(); got != "uno, dos" {
			t.Errorf("comments are %q", got)
		}
	})
}

func TestTheLongestTextIsAccepted(t *testing.T) {
	onFakes(t, func(t *testing.T, f *fake, r *Repository) {
		say(t, r, devPlan, strings.Repeat("x", f.kind.TextLimit()))
	})
}

func TestOnePullRequestIsOpenedUpdatedAndWithdrawn(t *testing.T) {
	onFakes(t, func(t *testing.T, f *fake, r *Repository) {
		if branch, err := r.DefaultBranch(t.Context()); branch != "trunk" {
			t.Fatal(branch, err)
		}
		proposal := Proposal{"realmsync/apply/shop", "trunk", "title", "first"}
		f.requests = []*fakeRequest{{Proposal: proposal, fork: true}, {Proposal: proposal, closed: true}}
		for i, body := range []string{"first", "second", "second"} {
			proposal.Body = body
			url, opened, err := r.Propose(t.Context(), proposal)
			if err != nil || url != f.url+"/pull/3" || opened != (i == 0) || f.requests[2].Proposal != proposal {
				t.Fatalf("run %d: %s, opened %v, %v", i, url, opened, err)
			}
		}
		for _, want := range []string{f.url + "/pull/3", ""} {
			if url, err := r.Withdraw(t.Context(), proposal.Branch, proposal.Target); url != want || err != nil {
				t.Errorf("withdrew %q, want %q: %v", url, want, err)
			}
		}
		if f.writes != 3 || f.requests[0].closed || f.requests[0].Body != "first" {
			t.Errorf("%d writes; the fork's pull request is %+v", f.writes, f.requests[0])
		}
	})
}

func TestAPullRequestWaitsForItsBranchAndForNothingElse(t *testing.T) {
	notYet := map[Kind]refusal{
		GitLab: {http.StatusBadRequest, `{"message":{"source_branch":["does not exist"]}}`},
		GitHub: {http.StatusUnprocessableEntity, `{"message":"Validation Failed","errors":[{"resource":"PullRequest","field":"head","code":"invalid"}]}`},
	}
	onFakes(t, func(t *testing.T, f *fake, r *Repository) {
		proposal := Proposal{"realmsync/apply/shop", "trunk", "title", "body"}
		f.refusals = []refusal{{notYet[f.kind].status, `{"message":{"title":["is too long"]}}`}}
		if _, _, err := r.Propose(t.Context(), proposal); err == nil || !strings.Contains(err.Error(), "is too long") {
			t.Errorf("another refusal gave %v", err)
		}
		f.refusals = []refusal{notYet[f.kind], notYet[f.kind]}
		if url, _, err := r.Propose(t.Context(), proposal); err != nil || url != f.url+"/pull/1" || f.writes != 1 {
			t.Errorf("got %q after %d writes: %v", url, f.writes, err)
		}
	})
}

func onEveryForge(t *testing.T, handler http.HandlerFunc, test func(*testing.T, *Repository)) {
	server := httptest.NewServer(handler)
	defer server.Close()
	for _, kind := range []Kind{GitHub, GitLab, Gitea} {
		t.Run(string(kind), func(t *testing.T) { test(t, open(t, kind, server.URL)) })
	}
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	onEveryForge(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP, func(t *testing.T, r *Repository) {
		if err := r.Comment(t.Context(), 7, devPlan, []string{"text"}); err == nil || !strings.Contains(err.Error(), "redirect") {
			t.Errorf("got %v", err)
		}
	})
}

func TestErrorsNameTheCauseAndNeverTheToken(t *testing.T) {
	for body, want := range map[string]string{`{"message": "token %s has expired", "errors": null}`: "has expired\"\n", "<p>%s</p>": "403 Forbidden\n"} {
		onEveryForge(t, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, fmt.Sprintf(body, testToken), http.StatusForbidden)
		}, func(t *testing.T, r *Repository) {
			_, err := r.DefaultBranch(t.Context())
			if !errors.Is(err, ErrDenied) || strings.Contains(err.Error(), testToken) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestOnlyWhatIsSafeToRepeatIsRetried(t *testing.T) {
	calls := 0
	onEveryForge(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls++; calls%2 == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, `{"default_branch": "trunk", "has_pull_requests": true}`)
	}, func(t *testing.T, r *Repository) {
		calls = 0
		if branch, err := r.DefaultBranch(t.Context()); branch != "trunk" {
			t.Errorf("a read was not retried: %v", err)
		}
		if err := r.api.addComment(t.Context(), 7, "text"); err == nil || calls != 3 {
			t.Errorf("a comment was posted again: %d calls, %v", calls, err)
		}
	})
}

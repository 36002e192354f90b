package forge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"
)

const testToken = "canary-token-7f3a"

type object = map[string]any

// fake serves the routes of GitHub's or GitLab's REST documentation that realmsync calls, with their paging and limits.
type fake struct {
	kind     Kind
	url      string
	comments []comment
	requests []*fakeRequest
	writes   int
	refusals []refusal // the answers to the next attempts to open a pull request
}

type refusal struct {
	status int
	body   string
}

type fakeRequest struct {
	Proposal
	fork, closed bool
}

func startFake(t *testing.T, kind Kind) (*fake, *Repository) {
	f := &fake{kind: kind}
	routes := map[string]func(*http.Request, object) any{
		"POST /api/graphql":                                   func(*http.Request, object) any { return object{"data": object{"viewer": object{"login": "ci[bot]"}}} },
		"GET /api/v3/repos/acme/infra":                        f.repository,
		"GET /api/v3/repos/acme/infra/issues/7/comments":      f.listComments,
		"POST /api/v3/repos/acme/infra/issues/7/comments":     f.addComment,
		"PATCH /api/v3/repos/acme/infra/issues/comments/{n}":  f.editComment,
		"DELETE /api/v3/repos/acme/infra/issues/comments/{n}": f.editComment,
		"GET /api/v3/repos/acme/infra/pulls":                  f.listRequests,
		"POST /api/v3/repos/acme/infra/pulls":                 f.addRequest,
		"PATCH /api/v3/repos/acme/infra/pulls/{n}":            f.editRequest,
	}
	path, header, credential, limit := "/api/v3", "Authorization", "Bearer "+testToken, 65_536
	if kind == GitLab {
		const project = " /api/v4/projects/acme%2Finfra"
		routes = map[string]func(*http.Request, object) any{
			"GET /api/v4/user": func(*http.Request, object) any { return object{"username": "ci[bot]"} },
			"GET" + project:    f.repository,
			"GET" + project + "/merge_requests/7/notes":        f.listComments,
			"POST" + project + "/merge_requests/7/notes":       f.addComment,
			"PUT" + project + "/merge_requests/7/notes/{n}":    f.editComment,
			"DELETE" + project + "/merge_requests/7/notes/{n}": f.editComment,
			"GET" + project + "/merge_requests":                f.listRequests,
			"POST" + project + "/merge_requests":               f.addRequest,
			"PUT" + project + "/merge_requests/{n}":            f.editRequest,
		}
		path, header, credential, limit = "/api/v4", "Private-Token", testToken, 1_000_000
	}
	mux := http.NewServeMux()
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var body object
			_ = json.NewDecoder(r.Body).Decode(&body)
			switch {
			case r.Header.Get(header) != credential:
				w.WriteHeader(http.StatusUnauthorized)
			case utf8.RuneCountInString(text(body, "body")) > limit:
				w.WriteHeader(http.StatusUnprocessableEntity)
			case text(body, "head", "source_branch") != "" && len(f.refusals) > 0:
				http.Error(w, f.refusals[0].body, f.refusals[0].status)
				f.refusals = f.refusals[1:]
			default:
				_ = json.NewEncoder(w).Encode(paged(w, r, handle(r, body)))
			}
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f.url = server.URL
	return f, open(t, kind, server.URL+path)
}

func open(t *testing.T, kind Kind, api string) *Repository {
	t.Helper()
	repository, err := (&Job{Kind: kind, api: api, token: testToken}).Open("acme/infra")
	if err != nil {
		t.Fatal(err)
	}
	return repository
}

func paged(w http.ResponseWriter, r *http.Request, reply any) any {
	items, isList := reply.([]object)
	if !isList {
		return reply
	}
	query := r.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	page, size = max(page, 1), min(max(size, 20), 100)
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.EscapedPath(), query.Encode()))
		w.Header().Set("X-Next-Page", query.Get("page"))
	}
	return items[(page-1)*size : min(page*size, len(items))]
}

// text returns the first of the keys that a body has: the two forges name the same things differently.
func text(body object, keys ...string) string {
	for _, key := range keys {
		if value, ok := body[key].(string); ok {
			return value
		}
	}
	return ""
}

func (f *fake) repository(*http.Request, object) any { return object{"default_branch": "trunk"} }

func (f *fake) listComments(r *http.Request, _ object) any {
	list := []object{}
	for _, c := range f.comments {
		list = append(list, object{"id": c.id, "body": c.body, "user": object{"login": c.author}, "author": object{"username": c.author}})
	}
	if f.kind == GitLab && r.URL.Query().Get("sort") != "asc" {
		slices.Reverse(list)
	}
	return list
}

func (f *fake) addComment(_ *http.Request, body object) any {
	f.writes++
	f.comments = append(f.comments, comment{int64(1000 + f.writes), "ci[bot]", text(body, "body")})
	return object{}
}

func (f *fake) editComment(r *http.Request, body object) any {
	f.writes++
	i := slices.IndexFunc(f.comments, func(c comment) bool { return fmt.Sprint(c.id) == r.PathValue("n") })
	if f.comments[i].body = text(body, "body"); r.Method == http.MethodDelete {
		f.comments = slices.Delete(f.comments, i, i+1)
	}
	return object{}
}

func (f *fake) describe(number int) object {
	p, source := f.requests[number-1], 1
	if p.fork {
		source = 2
	}
	address := fmt.Sprint(f.url, "/pull/", number)
	if f.kind == GitLab {
		return object{"id": 900 + number, "iid": number, "web_url": address, "title": p.Title, "description": p.Body,
			"source_project_id": source, "target_project_id": 1}
	}
	return object{"id": 900 + number, "number": number, "html_url": address, "title": p.Title, "body": p.Body,
		"head": object{"ref": p.Branch, "repo": object{"id": source}}, "base": object{"ref": p.Target, "repo": object{"id": 1}}}
}

func (f *fake) listRequests(r *http.Request, _ object) any {
	list, query := []object{}, r.URL.Query()
	for i, p := range f.requests {
		onGitHub := query.Get("state") == "open" && query.Get("head") == "acme:"+p.Branch && query.Get("base") == p.Target
		onGitLab := query.Get("state") == "opened" && query.Get("source_branch") == p.Branch && query.Get("target_branch") == p.Target
		if !p.closed && (onGitHub || onGitLab) {
			list = append(list, f.describe(i+1))
		}
	}
	return list
}

func (f *fake) addRequest(_ *http.Request, body object) any {
	f.writes++
	f.requests = append(f.requests, &fakeRequest{Proposal: Proposal{
		text(body, "head", "source_branch"), text(body, "base", "target_branch"), text(body, "title"), text(body, "body", "description"),
	}})
	return f.describe(len(f.requests))
}

func (f *fake) editRequest(r *http.Request, body object) any {
	f.writes++
	number, _ := strconv.Atoi(r.PathValue("n"))
	p := f.requests[number-1]
	if p.closed = body["state"] == "closed" || body["state_event"] == "close"; !p.closed {
		p.Title, p.Body = text(body, "title"), text(body, "body", "description")
	}
	return f.describe(number)
}

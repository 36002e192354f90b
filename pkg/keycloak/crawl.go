package keycloak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"realmsync/pkg/realm"
)

// A crawl runs many requests at once, and all their callbacks on one goroutine, so that readers need no locks.
// A callback may ask for more; wait returns when nothing is left.
type crawl struct {
	client *Client
	ctx    context.Context
	stop   func()

	queue    []*request
	started  chan *request
	finished chan *request
	workers  int
	inFlight int
	done     int

	lacking map[string]bool // roles
	err     error
}

type request struct {
	role   string // what a 403 shows to be missing
	path   string // below /admin/
	like   any
	then   func(any)
	rescue func(error) bool // takes over a failure by returning true

	value any
	err   error
}

// errChanged means that the answers of one crawl do not fit together.
var errChanged = errors.New("the realm changed while it was read")

func (c *Client) newCrawl(ctx context.Context) *crawl {
	ctx, cancel := context.WithCancel(ctx)
	cr := &crawl{
		client: c, ctx: ctx, lacking: map[string]bool{},
		started: make(chan *request, c.config.Concurrency), finished: make(chan *request, c.config.Concurrency),
	}
	cr.stop = sync.OnceFunc(func() {
		cancel()
		close(cr.started)
		for ; cr.inFlight > 0; cr.inFlight-- {
			<-cr.finished
		}
	})
	return cr
}

func (c *crawl) work() {
	for r := range c.started {
		r.value, r.err = c.client.fetch(c.ctx, r.path, r.like)
		c.finished <- r
	}
}

func (c *crawl) wait() error {
	for c.err == nil && len(c.queue)+c.inFlight > 0 {
		// Each time that the server asks for a pause, half as many requests resume.
		limit := max(1, c.client.config.Concurrency>>c.client.session.pacer.pauses.Load())
		for ; len(c.queue) > 0 && c.inFlight < limit; c.queue = c.queue[1:] {
			if c.inFlight++; c.inFlight > c.workers {
				c.workers++
				go c.work()
			}
			c.started <- c.queue[0]
			c.queue[0] = nil
		}
		r := <-c.finished
		c.inFlight--
		c.settle(r)
		if c.done++; c.client.config.Progress != nil {
			c.client.config.Progress(c.done)
		}
	}
	return c.err
}

func (c *crawl) settle(r *request) {
	switch {
	case r.err == nil:
		r.then(r.value)
	case r.rescue != nil && r.rescue(r.err):
	case keycloakAnswered(r.err, http.StatusForbidden):
		c.lacking[r.role] = true
	case keycloakAnswered(r.err, http.StatusNotFound):
		c.err = fmt.Errorf("%w: %w", errChanged, r.err)
	default:
		c.err = r.err
	}
}

func (c *crawl) lacks(role string) bool { return c.lacking[role] }

// changed gives up this crawl, for Read to begin another.
func (c *crawl) changed(format string, arguments ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%w: %s", errChanged, fmt.Sprintf(format, arguments...))
	}
}

// at builds a path below the realm. It escapes the names that fill the pattern's %s.
func (c *crawl) at(pattern string, names ...string) string {
	return realmPath(c.client.config.Realm, pattern, names...)
}

func realmPath(realmName, pattern string, names ...string) string {
	path := "realms/" + url.PathEscape(realmName)
	for _, name := range names {
		before, after, _ := strings.Cut(pattern, "%s")
		// Of a query's escapes, only the plus for a space would be wrong in a path.
		path, pattern = path+before+strings.ReplaceAll(url.QueryEscape(name), "+", "%20"), after
	}
	return path + pattern
}

func ask[T any](c *crawl, role, path string, then func(T)) *request {
	var like T
	r := &request{role: role, path: path, like: like, then: func(value any) { then(value.(T)) }}
	c.queue = append(c.queue, r)
	return r
}

func (c *crawl) object(role, path string, then func(realm.Object)) *request {
	return ask(c, role, path, then)
}

func (c *crawl) list(role, path string, then func([]realm.Object)) *request {
	return ask(c, role, path, func(items []any) { then(realm.Object{"": items}.Objects("")) })
}

func (c *crawl) count(role, path string, then func(int)) {
	ask(c, role, path, func(number json.Number) {
		n, _ := number.Int64()
		then(int(n))
	})
}

// mayBeAbsent lets a request end in a 404 of Keycloak's whose error holds the words.
func (r *request) mayBeAbsent(words string) {
	r.rescue = func(err error) bool {
		answer, _ := errors.AsType[*statusError](err)
		return keycloakAnswered(err, http.StatusNotFound) && strings.Contains(answer.code, words)
	}
}

// pages reads at most limit objects of a list whose path ends in a query. Pages overlap by one object:
// a deletion between two of them would otherwise shift an object out of sight.
func (c *crawl) pages(role, path string, size, limit int, each func([]realm.Object)) {
	seen := map[string]bool{}
	known := func(item realm.Object) bool { return seen[item.Text("id")] }
	var from func(first int)
	from = func(first int) {
		r := c.list(role, fmt.Sprintf("%s&first=%d&max=%d", path, first, min(size, limit-first)), func(page []realm.Object) {
			if first > 0 && (len(page) == 0 || !known(page[0])) {
				c.changed("the pages of /admin/%s do not meet", path)
				return
			}
			next := first + len(page) - 1
			// Keycloak leaves out of a page what it fails to load, so one that is nearly full may not be the last.
			more := len(page) > size*9/10 && next+1 < limit
			page = slices.DeleteFunc(page, known)
			for _, item := range page {
				seen[item.Text("id")] = true
			}
			if more && len(page) > 0 {
				from(next)
			}
			each(page)
		})
		// The next page goes ahead of the requests that wait, so that the queue never runs dry.
		c.queue = slices.Insert(c.queue[:len(c.queue)-1], 0, r)
	}
	if limit > 0 {
		from(0)
	}
}

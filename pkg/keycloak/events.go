package keycloak

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"realmsync/pkg/realm"
)

// How many admin events are read, newest first.
const (
	eventPage       = 500
	maxRecentEvents = 2_000 // with no period given
	maxPeriodEvents = 100_000
)

// Event is one change through the admin API. Its body, which may hold secrets, is not kept.
type Event struct {
	Time      time.Time `json:"time"`
	Actor     string    `json:"actor"`
	Operation string    `json:"operation"` // create, update, delete or action
	// Name is empty where the object is gone, or was not read, and no event names it.
	realm.Ref
	Part []string `json:"part,omitempty"` // the path in the object that was written, as far as it is known
}

// Events is what a realm's admin events tell.
type Events struct {
	List    []Event   // newest first
	Since   time.Time // how far back they reach; zero if there are none
	Unknown string    // why there are none

	byRef map[realm.Ref][]int
}

// Behind returns the last event that could have written a path in an object. Keycloak records no earlier
// values, so a later save of the same part hides the event that made the difference.
func (e Events) Behind(ref realm.Ref, path []string) (Event, bool) {
	for _, i := range e.byRef[ref.Key()] {
		if event := e.List[i]; event.couldWrite(path) {
			return event, true
		}
	}
	return Event{}, false
}

// Undoes reports whether the event, beyond doubt, made exactly the thing at a path present or absent.
func (e Event) Undoes(path []string, present bool) bool {
	return slices.Equal(e.Part, path) && (e.Operation == "delete") != present && e.Operation != "action"
}

func (e Event) couldWrite(path []string) bool {
	switch {
	case len(path) == 0:
		return len(e.Part) == 0 && e.Operation != "update"
	case len(e.Part) == 0:
		return e.Operation == "create" || !slices.Contains(ownEndpoints, path[0])
	}
	shared := min(len(path), len(e.Part))
	return slices.EqualFunc(path[:shared], e.Part[:shared], func(step, written string) bool {
		return step == written || written == anyRoles && (step == "realmRoles" || step == "clientRoles")
	})
}

// Events reads the admin events since a time, or for the zero time the most recent ones.
func (c *Client) Events(ctx context.Context, reading *Reading, since time.Time) (Events, error) {
	if !reading.Realm.Has("adminEventsEnabled") {
		return Events{Unknown: c.lackOf(viewRealm)}, nil
	}
	if !reading.Realm.Bool("adminEventsEnabled") {
		return Events{Unknown: "admin events are off in this realm"}, nil
	}
	r := &eventReader{crawl: c.newCrawl(ctx), places: newPlaces(reading.Realm), realmID: reading.Realm.Text("id"), actors: map[string]string{}}
	defer r.stop()
	r.read(since)
	switch err := r.wait(); {
	case err != nil:
		return Events{}, fmt.Errorf("cannot read the admin events of realm %q: %w", c.config.Realm, err)
	case r.lacks(viewEvents):
		return Events{Unknown: c.lackOf(viewEvents)}, nil
	}
	return r.events(since), nil
}

type eventReader struct {
	*crawl
	places  *places
	realmID string

	raw      []realm.Object    // without bodies
	hasOlder bool              // there are events from before the period
	actors   map[string]string // by user id
}

func (r *eventReader) read(since time.Time) {
	query, limit := "/admin-events?direction=desc", maxRecentEvents
	if !since.IsZero() {
		query, limit = fmt.Sprintf("%s&dateFrom=%d", query, max(0, since.UnixMilli())), maxPeriodEvents
		r.list(viewEvents, r.at(fmt.Sprintf("/admin-events?max=1&dateTo=%d", max(0, since.UnixMilli()))), func(older []realm.Object) {
			r.hasOlder = len(older) > 0
		})
	}
	r.pages(viewEvents, r.at(query), eventPage, limit, func(page []realm.Object) {
		for _, event := range page {
			r.places.learn(event)
			delete(event, "representation")
			if !event.Has("error") {
				r.raw = append(r.raw, event)
				r.findActor(event.Object("authDetails"))
			}
		}
	})
}

// findActor names a user of this realm or of master, the only two that can administer it.
func (r *eventReader) findActor(who realm.Object) {
	id := who.Text("userId")
	if r.actors[id] != "" {
		return
	}
	home, prefix := r.client.config.Realm, ""
	if who.Text("realmId") != r.realmID {
		home, prefix = masterRealm, masterRealm+"/"
	}
	r.actors[id] = fmt.Sprintf("user %s of realm %s", cmp.Or(id, "unknown"), home)
	if id != "" && (prefix == "" || r.client.session.loginRealm() == masterRealm) {
		r.object(viewUsers, realmPath(home, "/users/%s", id), func(found realm.Object) {
			r.actors[id] = prefix + found.Text("username")
		}).rescue = func(err error) bool {
			return keycloakAnswered(err, http.StatusForbidden) || keycloakAnswered(err, http.StatusNotFound)
		}
	}
}

func (r *eventReader) events(since time.Time) Events {
	events := Events{byRef: map[realm.Ref][]int{}}
	for _, raw := range r.raw {
		milliseconds, _ := raw.Int("time")
		events.Since = time.UnixMilli(int64(milliseconds)).UTC()
		at := r.places.resolve(raw)
		if at.Kind == "" {
			continue
		}
		events.byRef[at.Key()] = append(events.byRef[at.Key()], len(events.List))
		events.List = append(events.List, Event{
			Time: events.Since, Actor: r.actors[raw.Object("authDetails").Text("userId")],
			Operation: strings.ToLower(raw.Text("operationType")), Ref: at.Ref, Part: at.part,
		})
	}
	if r.hasOlder && len(r.raw) < maxPeriodEvents {
		events.Since = since.UTC()
	}
	if events.Since.IsZero() {
		events.Unknown = "the realm holds no admin events"
	}
	return events
}

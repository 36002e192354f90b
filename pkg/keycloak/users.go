package keycloak

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

const (
	// userPage is small because Keycloak loads uncached users more slowly the more one answer holds.
	userPage = 200
	// fewPeople is how many users cost about as much to list as the requests that would find the admins among them.
	fewPeople = 100
	inFull    = "briefRepresentation=false"
	inBrief   = "briefRepresentation=true"
)

type user struct {
	object   realm.Object
	person   bool // known to be no service account
	named    bool
	unlinked bool // a service account whose client is not known
	mapped   bool // its roles and groups have been asked for
	roles    []*role
}

// people is what is known of a realm's users.
type people struct {
	byID      map[string]*user
	listed    bool // byID holds every person
	federated bool // a directory such as LDAP stands behind the realm
	count     int  // the server's, without service accounts
}

// probeUsers asks about a user who does not exist: other requests answer query-users with empty lists.
func (r *reader) probeUsers() {
	r.object(viewUsers, r.at("/attack-detection/brute-force/users/00000000-0000-0000-0000-000000000000"), func(realm.Object) {})
}

// findUsers lists service accounts, and everyone else where that is cheap or asked for.
func (r *reader) findUsers() {
	p := &r.people
	r.count(viewUsers, r.at("/users/count"), func(count int) {
		p.count = count
		if p.listed = r.options.AllUsers || count <= fewPeople+5*len(r.options.Users); p.listed {
			r.listUsers(inFull, count, r.rememberPerson)
			return
		}
		r.searchUsers("search="+accountPrefix, r.rememberPerson)
		for _, name := range r.options.Users {
			r.list(viewUsers, r.at("/users?exact=true&"+inFull+"&username=%s", name), func(found []realm.Object) {
				for _, object := range found {
					r.remember(object)
				}
			})
		}
	})
	r.searchUsers("username="+accountPrefix, func(object realm.Object) { r.remember(object) })
}

func (r *reader) searchUsers(filter string, each func(realm.Object)) {
	if !r.people.federated {
		r.listUsers(filter+"&"+inFull, 0, each)
		return
	}
	r.count(viewUsers, r.at("/users/count?"+filter), func(count int) { r.listUsers(filter+"&"+inFull, count, each) })
}

// listUsers stops, where there is a directory, after the users that Keycloak counts: its own, which come first.
// To list more would make it import them from the directory.
func (r *reader) listUsers(query string, stored int, each func(realm.Object)) {
	limit := math.MaxInt
	if r.people.federated {
		limit = stored
	}
	r.pages(viewUsers, r.at("/users?"+query), userPage, limit, func(page []realm.Object) {
		for _, object := range page {
			each(object)
		}
	})
}

func (r *reader) remember(object realm.Object) *user {
	id := object.Text("id")
	if r.people.byID[id] == nil {
		delete(object, "access")
		delete(object, "userProfileMetadata")
		r.people.byID[id] = &user{object: object}
	}
	return r.people.byID[id]
}

func (r *reader) rememberPerson(object realm.Object) { r.remember(object).person = true }

// checkUsers compares the lists with the server's counts, and marks the named users.
func (r *reader) checkUsers() {
	r.tally(realm.KindGroup, len(r.groups), r.groupCount)
	named := map[string]bool{}
	for _, name := range r.options.Users {
		named[strings.ToLower(name)] = true
	}
	persons := 0
	for _, found := range r.people.byID {
		found.named = found.named || named[strings.ToLower(found.object.Text("username"))]
		if found.person {
			persons++
		}
	}
	if r.people.listed {
		r.tally(realm.KindUser, persons, r.people.count)
	}
	if r.options.AllUsers && r.people.federated {
		r.unavailable(realm.KindUser, "", "users of a directory who have never been imported into Keycloak are not listed", "federated")
	}
}

// wantedUsers returns, by user name, the users that the reading is to hold.
func (r *reader) wantedUsers() []*user {
	admin := r.adminRoles()
	adminPaths := map[string]bool{}
	for _, group := range r.adminGroups(admin) {
		adminPaths[group.Text("path")] = true
	}
	users := slices.DeleteFunc(slices.Collect(maps.Values(r.people.byID)), func(u *user) bool {
		return !r.options.AllUsers && !u.named && !u.object.Has("serviceAccountClientId") &&
			!slices.ContainsFunc(u.roles, func(held *role) bool { return admin[held] }) &&
			!slices.ContainsFunc(u.object.Texts("groups"), func(path string) bool { return adminPaths[path] }) &&
			!u.unlinked
	})
	slices.SortFunc(users, func(a, b *user) int { return cmp.Compare(a.object.Text("username"), b.object.Text("username")) })
	return users
}

// readFederatedIdentities is for named users only, since nothing else is compared with a file.
func (r *reader) readFederatedIdentities() {
	for id, found := range r.people.byID {
		if found.named && len(r.providers) > 0 {
			r.list(viewUsers, r.at("/users/%s/federated-identity", id), func(links []realm.Object) {
				if len(links) > 0 {
					found.object["federatedIdentities"] = realm.ListOf(links)
				}
			})
		}
	}
}

func (r *reader) storeUsers() {
	if r.lacks(viewUsers) {
		delete(r.reading.Realm, "groups")
		return
	}
	for _, found := range r.wantedUsers() {
		writeRoles(found.object, "realmRoles", "clientRoles", found.roles)
		found.object["groups"] = realm.ListOf(slices.Sorted(slices.Values(found.object.Texts("groups"))))
		r.reading.Realm.Append("users", found.object)
	}
}

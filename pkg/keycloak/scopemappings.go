package keycloak

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"realmsync/pkg/realm"
)

// Keycloak answers plain scope-mappings by walking every client, so to ask it of every client is quadratic.
// The console's own API lists a holder's effective roles in constant time. Those are its direct roles too,
// unless one is part of another, and only then is that role's container asked.

// clientsPerRequest is about how many clients the server walks in the time that one more request costs it.
const clientsPerRequest = 100

// scopeHolder is a client or a client scope.
type scopeHolder struct {
	object    realm.Object
	isClient  bool
	probed    bool
	effective []realm.Object
	direct    []*role
}

type scopeMappings struct {
	holders    []*scopeHolder
	hasConsole bool // the first probe was answered
}

// probeScopeMappings holds back all probes but the first, which shows whether the server has the console's API.
func (r *reader) probeScopeMappings(holder *scopeHolder) {
	r.scopes.holders = append(r.scopes.holders, holder)
	if r.scopes.hasConsole || len(r.scopes.holders) == 1 {
		r.probe(holder)
	}
}

func (r *reader) probe(holder *scopeHolder) {
	pattern := "/ui-ext/effective-roles-all/clientScopes/%s"
	if holder.isClient {
		pattern = "/ui-ext/effective-roles-all/clients/%s"
	}
	r.list(viewClients, r.at(pattern, holder.object.Text("id")), func(roles []realm.Object) {
		holder.probed, holder.effective = true, roles
		if !r.scopes.hasConsole {
			r.scopes.hasConsole = true
			for _, waiting := range r.scopes.holders[1:] {
				r.probe(waiting)
			}
		}
	}).rescue = func(err error) bool {
		// The plain way is left, also behind a gateway that passes only the documented API.
		answer, ok := errors.AsType[*statusError](err)
		return ok && slices.Contains([]int{http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed}, answer.status)
	}
}

func (r *reader) resolveScopeMappings() {
	containers := containersOf(r.roles.all)
	for _, holder := range r.scopes.holders {
		if !holder.probed {
			r.askContainers(holder, containers)
			continue
		}
		effective := r.rolesNamed(holder.effective)
		implied := map[string]bool{}
		for _, found := range effective {
			for _, member := range found.children {
				implied[member.Text("id")] = true
			}
		}
		var doubtful []*role
		for _, found := range effective {
			if implied[found.object.Text("id")] {
				doubtful = append(doubtful, found)
			} else {
				holder.direct = append(holder.direct, found)
			}
		}
		r.askContainers(holder, containersOf(doubtful))
	}
}

// containersOf returns the ids of the roles' clients, and "" for the realm.
func containersOf(roles []*role) []string {
	ids := make([]string, len(roles))
	for i, found := range roles {
		ids[i] = found.client.Text("id")
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (r *reader) askContainers(holder *scopeHolder, containers []string) {
	base, id := "/client-scopes/%s/scope-mappings", holder.object.Text("id")
	if holder.isClient {
		base = "/clients/%s/scope-mappings"
	}
	if len(containers) > 1+len(r.clients)/clientsPerRequest {
		r.object(viewClients, r.at(base, id), func(mappings realm.Object) { holder.direct = r.rolesMapped(mappings) })
		return
	}
	for _, container := range containers {
		path := r.at(base+"/realm", id)
		if container != "" {
			path = r.at(base+"/clients/%s", id, container)
		}
		r.list(viewClients, path, func(roles []realm.Object) {
			holder.direct = slices.DeleteFunc(holder.direct, func(found *role) bool { return found.client.Text("id") == container })
			holder.direct = append(holder.direct, r.rolesNamed(roles)...)
		})
	}
}

func (r *reader) storeScopeMappings() {
	mapped := slices.DeleteFunc(r.scopes.holders, func(holder *scopeHolder) bool { return len(holder.direct) == 0 })
	slices.SortFunc(mapped, func(a, b *scopeHolder) int { return cmp.Compare(a.object.Text("id"), b.object.Text("id")) })
	for _, holder := range mapped {
		entry, names := realm.Object{"clientScope": holder.object["name"]}, realm.Object{}
		if holder.isClient {
			entry = realm.Object{"client": holder.object["clientId"]}
		}
		writeRoles(names, "realm", "client", holder.direct)
		if names.Has("realm") {
			r.reading.Realm.Append("scopeMappings", entry.With("roles", names["realm"]))
		}
		for clientID, roles := range names.Object("client") {
			r.reading.Realm.Child("clientScopeMappings").Append(clientID, entry.With("roles", roles))
		}
	}
}

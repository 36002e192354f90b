package access

import (
	"slices"

	"realmsync/pkg/realm"
)

const (
	adminClient = "realm-management"
	// KindClientRole marks a Ref to a client role, named CLIENT/ROLE. In a Cause such a role is a part of its client.
	KindClientRole = "client-role"
)

// roleName names a realm role, or with client a client role.
type roleName struct{ client, name string }

func (r roleName) String() string {
	if r.client == "" {
		return r.name
	}
	return r.client + "/" + r.name
}

// holder is a user, a group or a role: each holds whatever the holders that it includes do.
// The realm is one too, and includes what every new user is given.
type holder struct {
	ref        realm.Ref
	object     realm.Object
	role       roleName // roles only
	includes   []*holder
	includedBy []*holder
	gates      bool // holding this role passes some scope's gate
}

func (h *holder) isRole() bool { return h.role.name != "" }

func (h *holder) include(other *holder) {
	h.includes, other.includedBy = append(h.includes, other), append(other.includedBy, h)
}

type holders struct {
	byRef    map[realm.Ref]*holder
	roles    map[roleName]*holder
	ofClient map[string][]*holder // client roles
	accounts map[string]*holder   // service accounts, by client id
	everyone *holder
}

func readHolders(document realm.Object) holders {
	hs := holders{
		byRef: map[realm.Ref]*holder{}, roles: map[roleName]*holder{}, ofClient: map[string][]*holder{}, accounts: map[string]*holder{},
		everyone: &holder{ref: realm.Ref{Kind: realm.KindRealm, Name: document.Text("realm")}},
	}
	hs.byRef[hs.everyone.ref] = hs.everyone
	hs.readRoles("", document.Object("roles").Objects("realm"))
	byClient := document.Object("roles").Object("client")
	for _, id := range byClient.Keys() {
		hs.readRoles(id, byClient.Objects(id))
	}
	hs.readGroups(nil, document.Objects("groups"))
	if name := document.Object("defaultRole").Text("name"); name != "" {
		hs.everyone.include(hs.role(roleName{name: name}))
	}
	hs.join(hs.everyone, document.Texts("defaultGroups"))
	for _, object := range document.Objects("users") {
		user := hs.add(realm.Ref{Kind: realm.KindUser, Name: object.Text("username")}, object)
		hs.join(user, object.Texts("groups"))
		if id := object.Text("serviceAccountClientId"); id != "" {
			hs.accounts[id] = user
		}
	}
	return hs
}

// role finds a role, or makes it: an import creates the roles that a mapping names.
func (hs holders) role(name roleName) *holder {
	role := hs.roles[name]
	if role == nil {
		role = &holder{ref: realm.Ref{Kind: realm.KindRole, Name: name.String()}, role: name}
		if name.client != "" {
			role.ref.Kind = KindClientRole
			hs.ofClient[name.client] = append(hs.ofClient[name.client], role)
		}
		hs.roles[name], hs.byRef[role.ref] = role, role
	}
	return role
}

func (hs holders) readRoles(container string, objects []realm.Object) {
	for _, object := range objects {
		composites := object.Object("composites")
		hs.give(hs.role(roleName{container, object.Text("name")}), composites.Texts("realm"), composites.Object("client"))
	}
}

func (hs holders) readGroups(parent *holder, objects []realm.Object) {
	for _, object := range objects {
		path := "/" + object.Text("name")
		if parent != nil {
			path = parent.ref.Name + path
		}
		group := hs.add(realm.Ref{Kind: realm.KindGroup, Name: path}, object)
		if parent != nil {
			group.include(parent)
		}
		hs.readGroups(group, object.Objects("subGroups"))
	}
}

func (hs holders) add(ref realm.Ref, object realm.Object) *holder {
	h := &holder{ref: ref, object: object}
	hs.byRef[ref] = h
	hs.give(h, object.Texts("realmRoles"), object.Object("clientRoles"))
	return h
}

func (hs holders) give(h *holder, realmRoles []string, clientRoles realm.Object) {
	for _, name := range realmRoles {
		h.include(hs.role(roleName{name: name}))
	}
	if len(clientRoles) == 0 {
		return
	}
	for _, id := range clientRoles.Keys() {
		for _, name := range clientRoles.Texts(id) {
			h.include(hs.role(roleName{id, name}))
		}
	}
}

func (hs holders) join(h *holder, paths []string) {
	for _, path := range paths {
		if group := hs.byRef[realm.Ref{Kind: realm.KindGroup, Name: path}]; group != nil {
			h.include(group)
		}
	}
}

// newcomer returns a user who is not in the realm, with what every new user is given.
func (hs holders) newcomer(ref realm.Ref) *holder {
	return &holder{ref: ref, includes: slices.Clone(hs.everyone.includes)}
}

// walk visits the holders that can be reached from the starts, nearest first, and notes the step before each.
func walk(starts []*holder, next func(*holder) []*holder) (order []*holder, previous map[*holder]*holder) {
	previous = map[*holder]*holder{}
	visit := func(from *holder, to []*holder) {
		for _, h := range to {
			if _, seen := previous[h]; !seen {
				order, previous[h] = append(order, h), from
			}
		}
	}
	visit(nil, starts)
	for i := 0; i < len(order); i++ {
		visit(order[i], next(order[i]))
	}
	return order, previous
}

func down(h *holder) []*holder { return h.includes }
func up(h *holder) []*holder   { return h.includedBy }

type roleSet map[*holder]bool

// expand returns the roles that the starts are or hold.
func expand(starts []*holder) roleSet {
	order, _ := walk(starts, down)
	roles := make(roleSet, len(order))
	for _, h := range order {
		if h.isRole() {
			roles[h] = true
		}
	}
	return roles
}

func (a roleSet) meets(b roleSet) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for role := range a {
		if b[role] {
			return true
		}
	}
	return false
}

func roleNames(roles []*holder) []string {
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = role.ref.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

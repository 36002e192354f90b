package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// Holding says that a user, a group, a composite role or the realm (for each new user) holds a role.
type Holding struct {
	Holder realm.Ref   `json:"holder"`
	Role   realm.Ref   `json:"role"`          // a client role's name is CLIENT/ROLE
	Via    []realm.Ref `json:"via,omitempty"` // the groups and composite roles in between, from the holder on
}

// Gate says who may be given a scope.
type Gate struct {
	Scope string      `json:"scope"`
	Roles []realm.Ref `json:"roles"` // any one will do: those mapped to the scope, and the roles that they are composed of
}

// Gates returns the scopes that have a role gate, sorted.
func (m *Model) Gates() []Gate {
	var gates []Gate
	for _, s := range m.scopes {
		if s.gated() {
			gates = append(gates, Gate{Scope: s.name, Roles: refs(s.expanded.sorted())})
		}
	}
	return gates
}

// AdminRoles returns the roles that administer the realm, sorted.
func (m *Model) AdminRoles() []realm.Ref { return refs(m.adminRoles()) }

func (m *Model) adminRoles() []*holder {
	roles := roleSet{}
	inMaster := m.realm.Text("realm") == "master"
	for name, role := range m.holders.roles {
		if name.client == adminClient || inMaster && name.administersFromMaster() {
			roles[role] = true
		}
	}
	return roles.sorted()
}

// RolesOf returns the effective roles of a user, a group or a role, each by its shortest way.
func (m *Model) RolesOf(ref realm.Ref) []Holding {
	start := m.holders.byRef[ref]
	if start == nil {
		return nil
	}
	var holdings []Holding
	order, previous := walk([]*holder{start}, down)
	for _, h := range order[1:] {
		if h.isRole() {
			via, _ := trace(h, previous)
			slices.Reverse(via)
			holdings = append(holdings, Holding{Holder: ref, Role: h.ref, Via: via})
		}
	}
	return holdings
}

// HoldersOf returns whoever holds one of the roles, each once and by its shortest way, sorted.
func (m *Model) HoldersOf(roles ...realm.Ref) []Holding {
	var starts []*holder
	for _, ref := range roles {
		if role := m.holders.byRef[ref]; role != nil {
			starts = append(starts, role)
		}
	}
	var holdings []Holding
	order, previous := walk(starts, up)
	for _, h := range order {
		if previous[h] != nil {
			via, role := trace(h, previous)
			holdings = append(holdings, Holding{Holder: h.ref, Role: role.ref, Via: via})
		}
	}
	slices.SortFunc(holdings, func(a, b Holding) int { return compareHolders(a.Holder, b.Holder) })
	return holdings
}

// trace follows a walk back from h. It returns the steps in between, and the start.
func trace(h *holder, previous map[*holder]*holder) (between []realm.Ref, start *holder) {
	for start = cmp.Or(previous[h], h); previous[start] != nil; start = previous[start] {
		between = append(between, start.ref)
	}
	return between, start
}

// compareHolders puts the widest kinds first.
func compareHolders(a, b realm.Ref) int {
	kinds := []string{realm.KindRealm, realm.KindRole, KindClientRole, realm.KindGroup, realm.KindUser}
	if a.Kind != b.Kind {
		return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
	}
	return cmp.Compare(a.Name, b.Name)
}

func (a roleSet) sorted() []*holder {
	return slices.SortedFunc(maps.Keys(a), func(x, y *holder) int { return compareHolders(x.ref, y.ref) })
}

func refs(holders []*holder) []realm.Ref {
	list := make([]realm.Ref, len(holders))
	for i, h := range holders {
		list[i] = h.ref
	}
	return list
}

// administersFromMaster recognises the master realm's admin roles: it has a client NAME-realm for each realm.
func (r roleName) administersFromMaster() bool {
	return r == roleName{name: "admin"} || r == roleName{name: "create-realm"} || strings.HasSuffix(r.client, "-realm")
}

// Package access computes what a realm lets its clients do: the token that a request gets, who may exchange whose
// token, and who reaches which data. It reads a normalised realm and does no I/O.
//
// A client holds a right directly if one of its own tokens can carry it. It calls another client if it can get a token
// that the other may exchange. An exchange is not limited by the subject token, so a caller reaches indirectly
// whatever its callees hold. Each of these is worked out for a subject: any person, or one service account.
package access

import (
	"cmp"
	"iter"
	"slices"

	"realmsync/pkg/realm"
)

// Model is one realm, indexed. It fills caches as it is asked, so it is not safe for concurrent use.
type Model struct {
	realm       realm.Object
	clients     []*client // sorted by id
	clientNamed map[string]*client
	scopes      []*scope // sorted by name
	scopeNamed  map[string]*scope
	holders     holders
	policies    []policy

	resources      []Resource
	rights         []Right
	audienceRights map[string][]int
	audienceGivers map[string][]*scope

	anyone   *subject
	subjects map[string]*subject // service accounts, by the roles that matter to a token
}

// New indexes a normalised realm. The resource table may be empty.
func New(normalised realm.Object, resources []Resource) *Model {
	m := &Model{
		realm: normalised, clientNamed: map[string]*client{}, scopeNamed: map[string]*scope{},
		holders: readHolders(normalised), policies: readPolicies(normalised), subjects: map[string]*subject{},
	}
	for _, object := range sortedBy(normalised.Objects("clientScopes"), "name") {
		if speaksOIDC(object) {
			s := newScope(realm.Ref{Kind: realm.KindClientScope, Name: object.Text("name")}, object)
			s.index, s.inToken = len(m.scopes), flag(object, "include.in.token.scope", true)
			m.scopes, m.scopeNamed[s.name] = append(m.scopes, s), s
		}
	}
	for _, object := range sortedBy(normalised.Objects("clients"), "clientId") {
		c := m.newClient(object)
		m.clients, m.clientNamed[c.id] = append(m.clients, c), c
	}
	m.readScopeMappings()
	m.anyone = m.newSubject(nil)
	m.indexRights(resources)
	return m
}

func sortedBy(objects []realm.Object, key string) []realm.Object {
	slices.SortStableFunc(objects, func(a, b realm.Object) int { return cmp.Compare(a.Text(key), b.Text(key)) })
	return objects
}

func speaksOIDC(object realm.Object) bool {
	return cmp.Or(object.Text("protocol"), "openid-connect") == "openid-connect"
}

// flag reads a boolean attribute.
func flag(object realm.Object, attribute string, fallback bool) bool {
	if object.Attribute(attribute) == "" {
		return fallback
	}
	return object.Object("attributes").Bool(attribute)
}

// scopesAndClients yields everything that holds mappers.
func (m *Model) scopesAndClients() iter.Seq[*scope] {
	return func(yield func(*scope) bool) {
		for _, s := range m.scopes {
			if !yield(s) {
				return
			}
		}
		for _, c := range m.clients {
			if !yield(c.own) {
				return
			}
		}
	}
}

func (m *Model) readScopeMappings() {
	read := func(container string, mappings []realm.Object) {
		for _, mapping := range mappings {
			var s *scope
			if ref := realm.MappingHolder(mapping); ref.Kind == realm.KindClientScope {
				s = m.scopeNamed[ref.Name]
			} else if c := m.clientNamed[ref.Name]; c != nil {
				s = c.own
			}
			if s == nil {
				continue
			}
			for _, name := range mapping.Texts("roles") {
				s.roles = append(s.roles, m.holders.role(roleName{container, name}))
			}
		}
	}
	read("", m.realm.Objects("scopeMappings"))
	byClient := m.realm.Object("clientScopeMappings")
	for _, id := range byClient.Keys() {
		read(id, byClient.Objects(id))
	}
	for s := range m.scopesAndClients() {
		if len(s.roles) > 0 {
			s.expanded = expand(s.roles)
		}
	}
	for _, s := range m.scopes {
		for role := range s.expanded {
			role.gates = true
		}
	}
}

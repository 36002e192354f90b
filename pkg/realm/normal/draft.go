package normal

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// draft is a realm on its way to normal form. It owns its document, and indexes what the rules look up.
type draft struct {
	baseline *Baseline
	document realm.Object
	name     string

	clients, scopes, flows, configs, actions *table
	roles                                    map[string]*table // by client id; the realm's are under ""
	mappings                                 map[holding][]any // role names
	undecided                                []realm.Gap
}

// holding is one item of scopeMappings: the roles of one client, or of the realm, that a client or scope has.
type holding struct {
	holder realm.Ref
	client string
}

// table is a list in the document, with an index by name.
type table struct {
	holder realm.Object
	key    string
	byName map[string]realm.Object
}

func newTable(holder realm.Object, key string) *table {
	t := &table{holder, key, make(map[string]realm.Object, len(holder.List(key)))}
	for _, object := range holder.Objects(key) {
		if name := realm.ItemName(object); t.byName[name] == nil {
			t.byName[name] = object
		}
	}
	return t
}

func (t *table) get(name string) realm.Object { return t.byName[name] }

func (t *table) all() []realm.Object { return t.holder.Objects(t.key) }

// ensure adds an object unless the table has one of its name, and reports whether it did. Nil is not added.
func (t *table) ensure(object realm.Object) bool {
	name := realm.ItemName(object)
	if object == nil || t.byName[name] != nil {
		return false
	}
	t.byName[name] = object
	t.holder.Append(t.key, object)
	return true
}

func (t *table) delete(name string) {
	delete(t.byName, name)
	remove(t.holder, t.key, func(item any) bool { return realm.ItemName(item) == name })
}

func newDraft(b *Baseline, document realm.Object) *draft {
	d := &draft{baseline: b, document: document, name: document.Text("realm"), mappings: map[holding][]any{}, roles: map[string]*table{}}
	d.setAsidePlaceholders()
	for _, scope := range document.Objects("clientScopes") {
		respellField(scope, "name", realm.ScopeName)
	}
	d.clients, d.scopes = newTable(document, "clients"), newTable(document, "clientScopes")
	d.flows, d.configs = newTable(document, "authenticationFlows"), newTable(document, "authenticatorConfig")
	d.actions = newTable(document, "requiredActions")
	note := func(client string, mappings []realm.Object) {
		for _, mapping := range mappings {
			for _, role := range mapping.Texts("roles") {
				d.mapRole(realm.MappingHolder(mapping), roleName{client, strings.TrimSpace(role)})
			}
		}
	}
	note("", document.Objects("scopeMappings"))
	for client := range document.Object("clientScopeMappings") {
		note(client, document.Object("clientScopeMappings").Objects(client))
	}
	return d
}

// setAsidePlaceholders deals with a placeholder that stands for whole objects, such as "users": "${USERS}".
func (d *draft) setAsidePlaceholders() {
	isText := func(value any) bool { _, ok := value.(string); return ok }
	setAside := func(kind string, holder realm.Object, field string) {
		switch {
		case isText(holder[field]):
			delete(holder, field)
		case slices.ContainsFunc(holder.List(field), isText):
			remove(holder, field, isText)
		default:
			return
		}
		d.leaveUndecided(realm.Ref{Kind: kind}, realm.Unresolved, "a placeholder stands for them")
	}
	for _, kind := range realm.Kinds() {
		for _, field := range kind.Fields {
			setAside(kind.Name, d.document, field)
		}
	}
	setAside(realm.KindRole, d.document.Object("roles"), "realm")
}

func (d *draft) leaveUndecided(ref realm.Ref, reason realm.Reason, why string, path ...string) {
	d.undecided = append(d.undecided, realm.Gap{Ref: ref, Path: append([]string{}, path...), Reason: reason, Detail: why})
}

func clientRef(id string) realm.Ref { return realm.Ref{Kind: realm.KindClient, Name: id} }

// rolesOf returns the roles of a client, or for "" those of the realm.
func (d *draft) rolesOf(client string) *table {
	if d.roles[client] == nil {
		if roles := d.document.Child("roles"); client == "" {
			d.roles[client] = newTable(roles, "realm")
		} else {
			d.roles[client] = newTable(roles.Child("client"), client)
		}
	}
	return d.roles[client]
}

// role returns a role, which it makes if need be, as the import does wherever a role is granted.
func (d *draft) role(name roleName) realm.Object {
	roles := d.rolesOf(name.client)
	if roles.get(name.name) == nil {
		roles.ensure(realm.Object{"name": name.name})
	}
	return roles.get(name.name)
}

func (d *draft) mapRole(holder realm.Ref, role roleName) {
	key := holding{holder, role.client}
	d.mappings[key] = append(d.mappings[key], role.name)
}

func include(composite realm.Object, part roleName) {
	if composites := composite.Child("composites"); part.client == "" {
		composites.Append("realm", part.name)
	} else {
		composites.Child("client").Append(part.client, part.name)
	}
}

// writeMappings lists the scope mappings again, with one item for each holder.
func (d *draft) writeMappings() {
	drop(d.document, "scopeMappings", "clientScopeMappings")
	maps.DeleteFunc(d.mappings, func(_ holding, roles []any) bool { return len(roles) == 0 })
	order := func(a, b holding) int {
		return cmp.Or(cmp.Compare(a.holder.Kind, b.holder.Kind), cmp.Compare(a.holder.Name, b.holder.Name))
	}
	for _, key := range slices.SortedFunc(maps.Keys(d.mappings), order) {
		mapping := realm.Object{"clientScope": key.holder.Name, "roles": d.mappings[key]}
		if key.holder.Kind == realm.KindClient {
			mapping = realm.Object{"client": key.holder.Name, "roles": d.mappings[key]}
		}
		if tidySets(mapping, "roles"); key.client == "" {
			d.document.Append("scopeMappings", mapping)
		} else {
			d.document.Child("clientScopeMappings").Append(key.client, mapping)
		}
	}
}

// finish tidies the draft into a Realm.
func (d *draft) finish() *Realm {
	d.setAsideOtherRealms()
	d.replaceIDs()
	d.writeMappings()
	d.tidyClients()
	d.tidyRoles()
	d.tidyPeople()
	d.tidyFlows()
	d.tidyProviders()
	d.tidyComponents()
	d.tidySettings()
	r := d.baseline.newRealm(d.document)
	r.Undecided = d.undecided
	return r
}

package pull

import (
	"slices"
	"strings"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// editor changes its own copy of the document, a round of tasks at a time.
type editor struct {
	Input
	document     realm.Object
	placeholders map[string]bool // those that the file has outside secrets
	variables    map[string]bool
	noSecret     []string

	// For one round:
	current *normal.Realm
	implied realm.Index                // what the import of the document gives
	entries realm.Index                // what the document states, with the parts of each object
	stated  map[realm.Ref]realm.Object // the same objects, as they lie in the document
	refusal string                     // why the task in hand cannot be done
}

func newEditor(in Input) *editor {
	e := &editor{Input: in, document: in.Document.Clone(), placeholders: map[string]bool{}, variables: map[string]bool{}}
	e.notePlaceholders(in.Document, nil)
	return e
}

// apply does the tasks, and returns by place why it refuses any.
func (e *editor) apply(tasks []task, current *normal.Realm) map[string]string {
	e.current, e.implied, e.entries = current, realm.NewIndex(current.Object), realm.NewIndex(e.document)
	e.stated = make(map[realm.Ref]realm.Object, len(e.entries))
	for ref, entry := range e.entries {
		e.stated[ref], _ = e.document.At(entry.At).(realm.Object)
	}
	refused := map[string]string{}
	for _, t := range tasks {
		e.refusal = ""
		switch t.Action {
		case diff.Create:
			after, _ := t.After.(realm.Object)
			e.add(t.Ref, t.source()[t.Key()].At, after)
		case diff.Delete:
			e.delete(t.Ref)
		default:
			e.update(t)
		}
		if e.refusal != "" {
			refused[t.Place()] = e.refusal
		}
	}
	sweep(e.document)
	e.stateIncludedRoles()
	e.stateEmptyConfigurations()
	return refused
}

// stubFields are all that a new object of these kinds starts with. Any other is written whole.
var stubFields = map[string][]string{
	realm.KindClient: {"clientId"}, realm.KindClientScope: {"name", "protocol"}, realm.KindRole: {"name"},
	realm.KindGroup: {"name"}, realm.KindUser: {"username"}, realm.KindIdentityProvider: {"alias", "providerId"},
	realm.KindOrganization: {"alias", "name"},
}

func only(object realm.Object, fields ...string) realm.Object {
	kept := realm.Object{}
	for _, field := range fields {
		if object.Has(field) {
			kept[field] = object[field]
		}
	}
	return kept
}

// add states an object. at is where a realm in normal form holds it.
func (e *editor) add(ref realm.Ref, at realm.Path, whole realm.Object) {
	if len(at) == 0 && ref.Kind != realm.KindGroup {
		at = homeOfSpelled(ref.Kind)
	}
	if e.stated[ref.Key()] != nil || len(at) == 0 && ref.Kind != realm.KindGroup {
		return
	}
	object := whole
	if fields := stubFields[ref.Kind]; fields != nil {
		object = only(whole, fields...)
	}
	object, _ = e.written(object).(realm.Object)
	e.stated[ref.Key()] = object
	switch ref.Kind {
	case realm.KindLocalization:
		e.document.Child("localizationTexts")[ref.Name] = object
	case realm.KindClientScope:
		e.document.Append(e.scopesKey(ref), object)
	case realm.KindGroup:
		if parent := strings.TrimSuffix(ref.Name, "/"+whole.Text("name")); parent == "" {
			e.document.Append("groups", object)
		} else if holder := e.stated[realm.Ref{Kind: realm.KindGroup, Name: parent}]; holder != nil {
			holder.Append("subGroups", object)
		}
	default:
		e.document.Child(at[:len(at)-2]...).Append(at[len(at)-2], object)
	}
	if ref.Kind == realm.KindClient && whole.Has("secret") && !whole.Bool("bearerOnly") {
		e.noSecret = append(e.noSecret, ref.Name)
	}
	e.addCompanions(ref)
}

// homeOfSpelled is for an object whose name, spelled with a placeholder, is in no index.
func homeOfSpelled(kind string) realm.Path {
	for _, known := range realm.Kinds() {
		if known.Name == kind && len(known.Fields) > 0 {
			if kind == realm.KindRole {
				return realm.Path{"roles", "realm", "0"}
			}
			return realm.Path{known.Fields[0], "0"}
		}
	}
	return nil
}

// state writes down an object that the import has made by itself so far, and reports whether it had to.
func (e *editor) state(ref realm.Ref) bool {
	entry, exists := e.implied[ref.Key()]
	if _, stated := e.entries[ref.Key()]; stated || !exists {
		return false
	}
	e.add(ref, entry.At, entry.Object)
	return true
}

func (e *editor) delete(ref realm.Ref) {
	entry, stated := e.entries[ref.Key()]
	switch {
	case !stated:
		e.leaveOutBuiltIn(ref)
		return
	case realm.HasVariable(ref.Name):
		e.refusal = holdsPlaceholder
		return
	case ref.Kind == realm.KindLocalization:
		delete(e.document.Object("localizationTexts"), ref.Name)
		return
	}
	for _, part := range slices.Concat(entry.Object.Objects(realm.PartMappers), []realm.Object{entry.Object.Object(realm.PartServiceAccount)}) {
		discard(part)
	}
	if ref.Kind == realm.KindClient {
		delete(e.document.Object("roles").Object("client"), ref.Name)
		delete(e.document.Object("clientScopeMappings"), ref.Name)
	}
	if entry.Object.Has(realm.PartScopeMappings) {
		e.discardMappings(ref)
	}
	discard(e.stated[ref.Key()])
}

func (e *editor) update(t task) {
	switch {
	case t.Kind == realm.KindUserProfile:
		e.updateProfile(t)
	case e.prepare(t):
	case t.Path[0] == realm.PartScopeMappings && (t.Kind == realm.KindClient || t.Kind == realm.KindClientScope):
		e.updateMapping(t)
	case e.state(t.Ref):
		// The next round sees what stating it has changed.
	case t.Kind == realm.KindClient && (t.Path[0] == realm.PartRoles || t.Path[0] == realm.PartServiceAccount),
		t.Kind == realm.KindIdentityProvider && t.Path[0] == realm.PartMappers:
		e.updatePart(t)
	case e.stated[t.Key()] != nil:
		e.edit(e.stated[t.Key()], e.implied[t.Key()].Object, t.Path, t)
	}
}

// gone marks an object for sweep, which spares each deletion a search for the list that holds it.
const gone = "\x00gone"

func discard(object realm.Object) {
	if object != nil {
		object[gone] = true
	}
}

func sweep(object realm.Object) {
	for key, value := range object {
		switch value := value.(type) {
		case realm.Object:
			sweep(value)
		case []any:
			kept := slices.DeleteFunc(value, func(item any) bool {
				member, _ := item.(realm.Object)
				sweep(member)
				return member.Has(gone)
			})
			if len(kept) < len(value) {
				object[key] = kept
			}
		}
	}
}

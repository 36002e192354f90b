package merge

import (
	"cmp"
	"slices"

	"realmsync/pkg/realm"
)

// Transition is what a merge does to ownership, seen from an earlier state of the file.
type Transition struct {
	Adopted    []realm.Ref // hand-written then, and managed now
	Removed    []realm.Ref // managed then, and gone now
	NewSecrets []Secret    // variables that no client's secret named then
}

// Since compares the merged realm with the file as it was before the change. So it gives the same answer
// whether or not apply has run in between.
func (r *Result) Since(before realm.Object) Transition {
	var t Transition
	then, now := owners(before), owners(r.Realm)
	for ref, owner := range then {
		switch ownerNow, exists := now[ref]; {
		case owner == r.id && !exists:
			t.Removed = append(t.Removed, ref)
		case owner != r.id && ownerNow == r.id:
			t.Adopted = append(t.Adopted, ref)
		}
	}
	sortRefs(t.Removed)
	sortRefs(t.Adopted)
	known := map[string]bool{}
	for _, client := range before.Objects("clients") {
		known[secretVariable(client)] = true
	}
	t.NewSecrets = slices.DeleteFunc(slices.Clone(r.Secrets), func(s Secret) bool { return known[s.Variable] })
	return t
}

// Lagging returns the managed objects in which the file that was merged differs from its declarations.
func (r *Result) Lagging() []realm.Ref {
	return differing(managedObjects(r.working, r.id), managedObjects(r.Realm, r.id))
}

// HandEdits returns the managed objects that, in the file that was merged, equal neither those of an earlier
// state nor those that the declarations give.
func (r *Result) HandEdits(before realm.Object) []realm.Ref {
	lagging := r.Lagging()
	if len(lagging) == 0 {
		return nil
	}
	then, working := managedObjects(before, r.id), managedObjects(r.working, r.id)
	return slices.DeleteFunc(lagging, func(ref realm.Ref) bool { return realm.Equal(then[ref], working[ref]) })
}

func differing(a, b map[realm.Ref][]any) []realm.Ref {
	var refs []realm.Ref
	for ref := range a {
		if !realm.Equal(a[ref], b[ref]) {
			refs = append(refs, ref)
		}
	}
	for ref := range b {
		if a[ref] == nil {
			refs = append(refs, ref)
		}
	}
	sortRefs(refs)
	return refs
}

func sortRefs(refs []realm.Ref) {
	slices.SortFunc(refs, func(a, b realm.Ref) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
}

// eachOwnable visits the objects that can carry the managed attribute.
func eachOwnable(document realm.Object, visit func(realm.Ref, realm.Object)) {
	for _, client := range document.Objects("clients") {
		visit(realm.Ref{Kind: realm.KindClient, Name: client.Text("clientId")}, client)
	}
	for _, scope := range append(document.Objects(scopesKey), document.Objects(legacyScopesKey)...) {
		visit(realm.Ref{Kind: realm.KindClientScope, Name: scopeName(scope)}, scope)
	}
	for _, role := range document.Object("roles").Objects("realm") {
		visit(realm.Ref{Kind: realm.KindRole, Name: role.Text("name")}, role)
	}
}

func owners(document realm.Object) map[realm.Ref]string {
	ids := map[realm.Ref]string{}
	eachOwnable(document, func(ref realm.Ref, object realm.Object) { ids[ref] = object.Attribute(realm.ManagedAttribute) })
	return ids
}

// managedObjects returns each managed object, followed by what belongs to it: a service account, or role gates.
func managedObjects(document realm.Object, id string) map[realm.Ref][]any {
	managed := map[realm.Ref][]any{}
	eachOwnable(document, func(ref realm.Ref, object realm.Object) {
		if isManaged(object, id) {
			managed[ref] = append(managed[ref], object)
		}
	})
	attach := func(owner realm.Ref, parts ...any) {
		if managed[owner] != nil {
			managed[owner] = append(managed[owner], parts...)
		}
	}
	attachGates := func(container string, mappings []realm.Object) {
		for _, mapping := range mappings {
			if holder := realm.MappingHolder(mapping); holder.Kind == realm.KindClientScope {
				attach(holder, container, mapping)
			}
		}
	}
	for _, user := range document.Objects("users") {
		attach(realm.Ref{Kind: realm.KindClient, Name: user.Text("serviceAccountClientId")}, user)
	}
	attachGates("", document.Objects("scopeMappings"))
	byClient := document.Object("clientScopeMappings")
	for _, client := range byClient.Keys() {
		attachGates(client, byClient.Objects(client))
	}
	return managed
}

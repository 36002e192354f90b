// Package normal brings a realm file and a live realm into one form, so that they can be compared.
//
// A file takes four steps: its variables are filled, legacy keys are renamed, Keycloak's import is played
// through (import*.go, then migrate*.go for an old export), and the result is tidied (tidy*.go). A live realm
// is only tidied. What Keycloak adds by itself comes from a Baseline that was recorded from a real server;
// the code holds the rules that say when it adds what.
//
// The normal form has the shape of an export. It has names in place of ids and nothing that the server
// computes. Lists whose order means nothing are sorted, and empty values are left out unless that would
// bring back a default.
package normal

import (
	"slices"
	"sync"

	"realmsync/pkg/realm"
)

// Realm is a realm in normal form. It is read-only, and safe for concurrent use.
type Realm struct {
	Object realm.Object
	// Gaps are the parts that could not be read.
	Gaps []realm.Gap
	// Undecided are the parts of a file that cannot be compared with a live realm, as when they follow from an
	// unresolved placeholder.
	Undecided []realm.Gap
	// Live says that the realm was read from a server, or from what Export made of one.
	Live bool
	// MasksSecrets says that a mask stands for a client's secret, as in an export and from Keycloak 26.8.
	MasksSecrets bool
	// Dropped are the scope links of a file that the import skips.
	Dropped []DroppedLink

	baseline    *Baseline
	variables   *variables
	byConfigCLI bool
	index       func() realm.Index
	stock       func() realm.Index
	admins      func() map[string]bool
}

// DroppedLink is a link to a client scope that the import skips with no more than a warning.
type DroppedLink struct {
	realm.Ref        // the client, or the realm
	Field     string // such as optionalClientScopes
	Scope     string
}

// File returns what importing the document would give. It does not change the document.
func (b *Baseline) File(document realm.Object, vars map[string]string) *Realm {
	if document.Has(ExportKey) {
		return b.readExport(document)
	}
	variables := &variables{values: vars}
	filled, _ := variables.fill(document, make(realm.Path, 0, 16)).(realm.Object)
	run := newImporter(b, filled)
	run.run()
	r := run.finish()
	r.Dropped, r.variables = run.dropped, variables
	return r
}

// Live returns a reading of a server in normal form. It does not change the reading.
func (b *Baseline) Live(reading realm.Object, gaps []realm.Gap) *Realm {
	d := newDraft(b, reading.With(ExportKey, nil).Clone())
	r := d.finish()
	r.Live, r.Gaps, r.byConfigCLI = true, gaps, hasConfigCLITraces(reading)
	r.MasksSecrets = reading.Has(ExportKey) || b.since(version{26, 8, 0}) && !r.ShowsSomeSecret()
	return r
}

// with returns a realm of other content that was come by in the same way.
func (r *Realm) with(object realm.Object) *Realm {
	other, fresh := *r, r.baseline.newRealm(object)
	other.Object, other.index, other.stock, other.admins = object, fresh.index, fresh.stock, fresh.admins
	return &other
}

func (b *Baseline) newRealm(object realm.Object) *Realm {
	return &Realm{
		Object:   object,
		baseline: b,
		index:    sync.OnceValue(func() realm.Index { return realm.NewIndex(object) }),
		stock:    sync.OnceValue(func() realm.Index { return b.File(realm.Object{"realm": object["realm"]}, nil).index() }),
		admins:   sync.OnceValue(func() map[string]bool { return admins(object) }),
	}
}

// ShowsSomeSecret reports whether any client's secret is something other than the mask.
func (r *Realm) ShowsSomeSecret() bool {
	return slices.ContainsFunc(r.Object.Objects("clients"), func(client realm.Object) bool {
		return client.Has("secret") && client["secret"] != realm.NewSecret(realm.Mask)
	})
}

// BuiltIn reports whether Keycloak makes an object of that name by itself.
func (r *Realm) BuiltIn(ref realm.Ref) bool {
	_, ok := r.stock()[ref.Key()]
	return ok || ref.Kind == realm.KindClient && ref.Name == r.Object.Object("adminPermissionsClient").Text("clientId")
}

// AtStock reports whether a built-in object, or the value at a path of names in it, is as Keycloak makes it.
func (r *Realm) AtStock(ref realm.Ref, path ...string) bool {
	_, builtIn := r.stock()[ref.Key()]
	return builtIn && realm.Equal(r.index().Value(ref, path), r.stock().Value(ref, path))
}

// Admins returns the names of the users who hold an admin role: directly, or through groups and composites.
func (r *Realm) Admins() map[string]bool { return r.admins() }

// Spelling returns a text of a field as it may be shown: with placeholders in place of the values of variables.
// The field is empty for a name.
func (r *Realm) Spelling(field, text string) string { return r.variables.spelling(field, text) }

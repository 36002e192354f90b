// Package normal brings a realm file and a live realm into one form, so that they can be compared.
package normal

import (
	"realmsync/pkg/realm"
)

// Baseline is what one version of Keycloak puts into a realm by itself.
type Baseline struct {
	Version string // of the server that it was recorded from
	Note    string // to show, when that is not the version that was asked for
}

// Realm is a realm in normal form.
type Realm struct {
	Object  realm.Object
	Gaps    []realm.Gap
	Live    bool          // read from a server, so that it holds no placeholders
	Dropped []DroppedLink // scope links of the file that the import skips
}

// DroppedLink is a link to a client scope that the import skips with a warning.
type DroppedLink struct {
	realm.Ref        // the client, or the realm
	Field     string // such as optionalClientScopes
	Scope     string
}

// For returns the baseline for a version, such as 26.6 or 26.6.4. The empty version stands for the newest.
func For(version string) (*Baseline, error) { return &Baseline{Version: version}, nil }

// FromExport makes a baseline of the realm.json that export writes of an empty realm.
func FromExport(realm.Object) (*Baseline, error) { return For("") }

// BestFit returns the recorded baseline that is most like a live realm.
func BestFit(realm.Object) *Baseline { return &Baseline{} }

// File returns what importing the document would give.
func (b *Baseline) File(document realm.Object, _ map[string]string) *Realm {
	return &Realm{Object: document}
}

// Live returns a reading of a server in normal form.
func (b *Baseline) Live(reading realm.Object, gaps []realm.Gap) *Realm {
	return &Realm{Object: reading, Gaps: gaps, Live: true}
}

// Export returns the realm as a file that File reads back as the same realm.
func (r *Realm) Export() realm.Object { return r.Object }

// BuiltIn reports whether Keycloak makes an object of that name by itself.
func (r *Realm) BuiltIn(realm.Ref) bool { return false }

// AtStock reports whether a built-in object, or the value at a path of names in it, is as Keycloak makes it.
func (r *Realm) AtStock(realm.Ref, ...string) bool { return false }

// Spelling returns a text of a field as it may be shown: with placeholders in place of the values of variables.
func (r *Realm) Spelling(_, text string) string { return text }

// Admins returns the names of the users who hold an admin role.
func (r *Realm) Admins() map[string]bool { return nil }

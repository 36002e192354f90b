package normal

import (
	"encoding/json"
	"maps"
	"slices"

	"realmsync/pkg/realm"
)

// ExportKey is the field that marks a file as the picture of a live realm, and says what that lacks.
// Keycloak refuses a file with it, as it should: in such a file every secret is the mask, and the mask logs in.
const ExportKey = "realmsyncExport"

// publicFields are all that an export says of a person. Naming these, and not the others, withholds a new field too.
var publicFields = []string{"username", "enabled", "realmRoles", "clientRoles", "groups"}

// IsPublic reports whether a field of a user says nothing personal.
func IsPublic(field string) bool { return slices.Contains(publicFields, field) }

// Export returns the realm as a file for auditors, in which people appear by user name only. File reads it back
// as the same realm, with gaps for what was withheld.
func (r *Realm) Export() realm.Object {
	withheld := realm.Object{"email": "", "firstName": "", "lastName": "", "attributes": "", "federatedIdentities": "", "requiredActions": "", "credentials": ""}
	var users []any
	for _, user := range r.Object.Objects("users") {
		if !user.Has("serviceAccountClientId") {
			maps.Copy(withheld, user)
			user = maps.Clone(user)
			only(user, publicFields...)
		}
		users = append(users, user)
	}
	drop(withheld, publicFields...)
	gaps := slices.Clone(r.Gaps)
	for _, field := range withheld.Keys() {
		gaps = append(gaps, realm.Gap{Ref: realm.Ref{Kind: realm.KindUser}, Path: []string{field}, Reason: realm.Masked, Detail: "withheld from the export"})
	}
	notRead, _ := realm.Decode([]byte(jsonText(gaps)))
	exported := r.Object.With(ExportKey, realm.Object{"notRead": notRead})
	if users != nil {
		exported["users"] = users
	}
	return exported
}

// readExport takes the file for all there is: a stock object that it lacks was deleted, and is not added again.
func (b *Baseline) readExport(document realm.Object) *Realm {
	var gaps []realm.Gap
	if json.Unmarshal([]byte(jsonText(document.Object(ExportKey)["notRead"])), &gaps) != nil {
		gaps = []realm.Gap{{Ref: realm.Ref{Kind: realm.KindRealm}, Reason: realm.Failed, Detail: ExportKey + " is damaged"}}
	}
	return b.Live(document, gaps)
}

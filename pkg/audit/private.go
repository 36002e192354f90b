package audit

import (
	"encoding/json"
	"slices"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

func isPerson(user realm.Object) bool { return user.Text("serviceAccountClientId") == "" }

// configuration leaves out the people whom drift takes for data: those whom the file does not name, and who
// administer nothing.
func configuration(in Input, exported realm.Object) realm.Object {
	if in.Manifest.Server == "" || !exported.Has("users") {
		return exported
	}
	named, admins := map[string]bool{}, in.Realm.Admins()
	if in.File != nil {
		for _, user := range in.File.Object.Objects("users") {
			named[user.Text("username")] = true
		}
	}
	return exported.With("users", realm.ListOf(slices.DeleteFunc(exported.Objects("users"), func(user realm.Object) bool {
		return isPerson(user) && !named[user.Text("username")] && !admins[user.Text("username")]
	})))
}

// publicPath cuts a path where it may start to spell a personal value, and reports whether the value is personal.
func publicPath(ref realm.Ref, path []string) (public []string, personal bool) {
	switch {
	case ref.Kind != realm.KindUser || len(path) == 0 || normal.IsPublic(path[0]):
		return path, false
	case path[0] == "attributes":
		return path[:min(2, len(path))], true
	}
	return path[:1], true
}

// Record is what a later export needs, beside the realm, to tell what has changed.
type Record struct {
	Resources []access.Resource `json:"resources"`
	People    []realm.Object    `json:"people"` // who hold a gating or admin role, with their public fields
}

func record(in Input, exported realm.Object, holders []Holder) Record {
	holds := make(map[string]bool, len(holders))
	for _, h := range holders {
		holds[h.User] = true
	}
	r := Record{Resources: append([]access.Resource{}, in.Access.Resources()...), People: []realm.Object{}}
	for _, user := range exported.Objects("users") {
		if isPerson(user) && holds[user.Text("username")] {
			r.People = append(r.People, user)
		}
	}
	return r
}

// WithPeople returns the realm with the record's people in place of its own.
func (r Record) WithPeople(document realm.Object) realm.Object {
	accounts := slices.DeleteFunc(document.Objects("users"), isPerson)
	return document.With("users", realm.ListOf(append(accounts, r.People...)))
}

// ReadRecord reads a Record from its JSON.
func ReadRecord(text []byte) (record Record, err error) {
	if err = json.Unmarshal(text, &record); err != nil {
		return record, err
	}
	// The people must be of the model's own types.
	decoded, err := realm.Decode(text)
	whole, _ := decoded.(realm.Object)
	record.People = whole.Objects("people")
	return record, err
}

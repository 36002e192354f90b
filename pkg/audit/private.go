package audit

import (
	"slices"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
)

// People appear by user name only. Whatever this file does not name as public is withheld, so that a field
// that Keycloak adds later stays out as well.
var publicFields = []string{"username", "enabled", "realmRoles", "clientRoles", "groups"}

// withheldAttribute marks a user whose other fields were left out, so that they are not compared.
const withheldAttribute = "realmsync.withheld"

func isPerson(user realm.Object) bool { return user.Text("serviceAccountClientId") == "" }

func only(object realm.Object, fields ...string) realm.Object {
	kept := realm.Object{}
	for _, field := range fields {
		if object.Has(field) {
			kept[field] = object[field]
		}
	}
	return kept
}

// withoutPeople returns the realm as configuration. Of a live realm's people it keeps those whom drift looks at:
// admins, and those whom the file names.
func withoutPeople(in Input) realm.Object {
	named := map[string]bool{}
	if in.File != nil {
		for _, user := range in.File.Object.Objects("users") {
			named[user.Text("username")] = true
		}
	}
	document, admins := in.Realm.Export(), in.Realm.Admins()
	var users []realm.Object
	for _, user := range document.Objects("users") {
		if name := user.Text("username"); !isPerson(user) {
			users = append(users, user)
		} else if !in.Realm.Live || named[name] || admins[name] {
			users = append(users, only(user, publicFields...).With("attributes", realm.Object{withheldAttribute: []any{"true"}}))
		}
	}
	if document.Has("users") {
		document = document.With("users", realm.ListOf(users))
	}
	if organizations := document.Objects("organizations"); len(organizations) > 0 {
		for i, organization := range organizations {
			if members := organization.Objects("members"); len(members) > 0 {
				for j, member := range members {
					members[j] = only(member, "username", "membershipType")
				}
				organizations[i] = organization.With("members", realm.ListOf(members))
			}
		}
		document = document.With("organizations", realm.ListOf(organizations))
	}
	return document
}

// publicPath cuts a path where it may start to spell a personal value, and reports whether the value is personal.
func publicPath(ref realm.Ref, path []string) (public []string, personal bool) {
	switch {
	case ref.Kind != realm.KindUser || len(path) == 0 || slices.Contains(publicFields, path[0]):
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

func record(in Input, holders []Holder) Record {
	holds := make(map[string]bool, len(holders))
	for _, h := range holders {
		holds[h.User] = true
	}
	r := Record{Resources: append([]access.Resource{}, in.Access.Resources()...), People: []realm.Object{}}
	for _, user := range in.Realm.Object.Objects("users") {
		if isPerson(user) && holds[user.Text("username")] {
			r.People = append(r.People, only(user, publicFields...))
		}
	}
	return r
}

// WithPeople returns the realm with the record's people in place of its own.
func (r Record) WithPeople(document realm.Object) realm.Object {
	accounts := slices.DeleteFunc(document.Objects("users"), isPerson)
	return document.With("users", realm.ListOf(append(accounts, r.People...)))
}

package realm

import (
	"maps"
	"slices"
	"strings"
)

// The parts that an export lists apart, and that Entries puts with the object that they belong to.
// They are the first step of a path in a change or a gap.
const (
	PartRoles          = "roles"          // of a client: its roles, as a list
	PartServiceAccount = "serviceAccount" // of a client: its user
	PartScopeMappings  = "scopeMappings"  // of a client or scope: {"realm": [role], "client": {clientId: [role]}}
	PartMappers        = "mappers"        // of an identity provider: its mappers, as a list
)

// Entry is one object of a realm, with all that belongs to it and nothing that has a Ref of its own.
type Entry struct {
	Ref
	Object Object
	At     Path // where the document holds it

	parts   []part
	lookups *lookups // of the Index that holds it
}

// A part lies at one place in the document, and appears at another in its owner.
type part struct {
	in, at Path
	value  any
}

// Entries splits a realm into its objects, kind by kind. It does not change the document.
func Entries(document Object) []Entry {
	parts := partsByOwner(document)
	var entries []Entry
	for _, kind := range Kinds() {
		seen := numbering{}
		kind.find(document, func(name string, at Path, object Object) {
			if !IsSingle(kind.Name) {
				name = seen.next(name)
			}
			ref := Ref{kind.Name, name}
			entries = append(entries, Entry{Ref: ref, Object: assemble(kind.Name, object, parts[ref]), At: at, parts: parts[ref]})
		})
	}
	return entries
}

func assemble(kind string, object Object, parts []part) Object {
	if len(parts) == 0 && kind != KindRealm && kind != KindGroup {
		return object
	}
	whole := make(Object, len(object)+len(parts))
	maps.Copy(whole, object)
	switch kind {
	case KindRealm:
		for _, other := range Kinds() {
			for _, field := range other.Fields {
				delete(whole, field)
			}
		}
		if role := whole.Object("defaultRole"); role != nil {
			whole["defaultRole"] = Object{"name": role["name"]}
		}
	case KindGroup:
		delete(whole, "subGroups")
	}
	for _, p := range parts {
		delete(whole, p.in[0])
	}
	for _, p := range parts {
		holder, last := whole.Child(p.in[:len(p.in)-1]...), p.in[len(p.in)-1]
		if p.in[0] == PartServiceAccount {
			holder[last] = p.value
		} else {
			holder.Append(last, p.value)
		}
	}
	return whole
}

func partsByOwner(document Object) map[Ref][]part {
	parts := map[Ref][]part{}
	add := func(owner Ref, in, at Path, value any) { parts[owner] = append(parts[owner], part{in, at, value}) }
	for client, roles := range document.Object("roles").Object("client") {
		eachObject(roles, Path{"roles", "client", client}, func(at Path, role Object) {
			add(Ref{KindClient, client}, Path{PartRoles}, at, role)
		})
	}
	eachObject(document["users"], Path{"users"}, func(at Path, user Object) {
		if client := user.Text("serviceAccountClientId"); client != "" {
			add(Ref{KindClient, client}, Path{PartServiceAccount}, at, user)
		}
	})
	eachObject(document["identityProviderMappers"], Path{"identityProviderMappers"}, func(at Path, mapper Object) {
		add(Ref{KindIdentityProvider, mapper.Text("identityProviderAlias")}, Path{PartMappers}, at, mapper)
	})
	addMappings := func(mappings any, at, in Path) {
		eachObject(mappings, at, func(at Path, mapping Object) {
			for i, role := range mapping.List("roles") {
				add(MappingHolder(mapping), in, at.Key("roles").Index(i), role)
			}
		})
	}
	addMappings(document["scopeMappings"], Path{"scopeMappings"}, Path{PartScopeMappings, "realm"})
	byClient := document.Object("clientScopeMappings")
	for _, client := range byClient.Keys() {
		addMappings(byClient[client], Path{"clientScopeMappings", client}, Path{PartScopeMappings, "client", client})
	}
	return parts
}

// MappingHolder returns the client or client scope that an item of scopeMappings gives roles to.
func MappingHolder(mapping Object) Ref {
	switch {
	case mapping.Has("client"):
		return Ref{KindClient, mapping.Text("client")}
	case mapping.Has("clientScope"):
		return Ref{KindClientScope, mapping.Text("clientScope")}
	}
	return Ref{KindClientScope, ScopeName(mapping.Text("clientTemplate"))}
}

// Descend follows a path of names, as a change has it, from a value. It returns the last value that it
// reached, the keys and indexes that lead there, and whether that is the end of the path.
func Descend(value any, path []string) (reached any, at Path, whole bool) {
	return descend(value, path, IndexOf)
}

func descend(value any, path []string, indexOf func([]any, string) int) (reached any, at Path, whole bool) {
	for _, step := range path {
		switch v := value.(type) {
		case Object:
			child, ok := v[step]
			if !ok {
				return value, at, false
			}
			value, at = child, at.Key(step)
		case []any:
			i := indexOf(v, step)
			if i < 0 {
				return value, at, false
			}
			value, at = v[i], at.Index(i)
		default:
			return value, at, false
		}
	}
	return value, at, true
}

// IndexOf returns the index of the item that ItemNames gives a name, or -1.
func IndexOf(list []any, name string) int {
	if strings.Contains(name, "#") {
		return slices.Index(ItemNames(list), name)
	}
	return slices.IndexFunc(list, func(item any) bool { return ItemName(item) == name })
}

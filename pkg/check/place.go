package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// places holds the indexes by which findings get their object and line. Each is built when first needed.
type places struct {
	index     realm.Index               // of File
	owners    map[string]realm.Ref      // the objects of File, by their joined path
	diskItems map[string]map[string]int // for lists of OnDisk, by their joined path: each name's index
}

func joined(at realm.Path) string { return strings.Join(at, "\x00") }

func (s *scan) onDisk() *realmfile.File { return cmp.Or(s.OnDisk, s.File) }

func (s *scan) fileIndex() realm.Index {
	if s.index == nil {
		s.index = realm.NewIndex(s.File.Realm)
	}
	return s.index
}

// locate finds the line of a path of names in an object.
func (s *scan) locate(ref realm.Ref, path []string) problem.Position {
	if origin := s.Estate.Origin(ref, path...); origin.File != "" && s.isManaged(ref) || s.File == nil {
		return origin
	}
	return s.line(s.fileIndex().Locate(ref, path))
}

// isManaged is false for a hand-written object that a declaration merely links.
func (s *scan) isManaged(ref realm.Ref) bool {
	if s.File == nil {
		return true
	}
	entry, ok := s.fileIndex()[ref.Key()]
	return !ok || entry.Object.Attribute(realm.ManagedAttribute) != ""
}

// reportAt reports a place in the file. The finding's identity is made of the names on the way there.
func (s *scan) reportAt(at realm.Path, f Finding) {
	owner, depth := s.ownerOf(at)
	var steps []string
	value := s.File.Realm.At(at[:depth])
	for _, step := range at[depth:] {
		object, isObject := value.(realm.Object)
		list, _ := value.([]any)
		i, err := strconv.Atoi(step)
		switch {
		case isObject:
			value = object[step]
		case err != nil:
			value = nil
		case i < len(list) && slices.Contains(steps, "credentials"):
			value, step = list[i], "#" // a password may be written here by mistake
		case i < len(list):
			value, step = list[i], withoutPasswords(realm.ItemName(list[i]))
		default:
			step = withoutPasswords(realm.Text(value)) // a lone value, taken for a list of one
		}
		steps = append(steps, step)
	}
	f.Object, f.Subject = owner, strings.Trim(strings.Join(steps, "/")+" "+f.Subject, "/ ")
	if origin := s.Estate.Origin(owner, steps...); f.File == "" && s.OnDisk != nil && s.isManaged(owner) {
		f.Position = origin
	}
	if f.File == "" {
		f.Position = s.line(at)
	}
	s.report(f)
}

// ownerOf returns the object that a place in the file belongs to, and how many steps lead to it.
func (s *scan) ownerOf(at realm.Path) (realm.Ref, int) {
	if s.owners == nil {
		s.owners = map[string]realm.Ref{}
		for _, entry := range s.fileIndex() {
			s.owners[joined(entry.At)] = entry.Ref
		}
	}
	for depth := len(at); depth > 0; depth-- {
		if ref, ok := s.owners[joined(at[:depth])]; ok {
			// The second object of a name is numbered in the index, and an exception must be able to name it.
			ref.Name, _, _ = strings.Cut(ref.Name, " #")
			return ref, depth
		}
	}
	item, _ := s.File.Realm.At(at[:min(2, len(at))]).(realm.Object)
	switch {
	case len(at) > 2 && at[0] == "roles" && at[1] == "client":
		return realm.Ref{Kind: realm.KindClient, Name: at[2]}, 0
	case len(at) > 1 && at[0] == "users" && item.Has("serviceAccountClientId"):
		return realm.Ref{Kind: realm.KindClient, Name: item.Text("serviceAccountClientId")}, 0
	case len(at) > 1 && at[0] == "scopeMappings" && realm.MappingHolder(item).Name != "":
		return realm.MappingHolder(item), 0
	}
	return realm.Ref{Kind: realm.KindRealm, Name: s.File.Realm.Text("realm")}, 0
}

// line returns where the file on disk has a place of File. A merge moves the items of lists.
func (s *scan) line(at realm.Path) problem.Position {
	if s.onDisk() == s.File {
		return s.File.Position(at)
	}
	moved := slices.Clone(at)
	for i := range at {
		list, isList := s.OnDisk.Realm.At(moved[:i]).([]any)
		merged, _ := s.File.Realm.At(at[:i]).([]any)
		if !isList || len(list) == len(merged) && itemKey(s.OnDisk.Realm.At(moved[:i+1])) == itemKey(s.File.Realm.At(at[:i+1])) {
			continue
		}
		index, ok := s.itemsOnDisk(moved[:i], list)[itemKey(s.File.Realm.At(at[:i+1]))]
		if !ok {
			return s.OnDisk.Position(moved[:i])
		}
		moved[i] = strconv.Itoa(index)
	}
	return s.OnDisk.Position(moved)
}

func (s *scan) itemsOnDisk(at realm.Path, list []any) map[string]int {
	if s.diskItems == nil {
		s.diskItems = map[string]map[string]int{}
	}
	items := s.diskItems[joined(at)]
	if items == nil {
		items = make(map[string]int, len(list))
		for i, item := range list {
			items[itemKey(item)] = i
		}
		s.diskItems[joined(at)] = items
	}
	return items
}

func itemKey(item any) string {
	mapping, _ := item.(realm.Object)
	return cmp.Or(realm.ItemName(item), realm.MappingHolder(mapping).String())
}

// eachScalar visits the scalars below a value. The path is valid only during the visit.
func eachScalar(value any, at realm.Path, visit func(any, realm.Path)) {
	switch v := value.(type) {
	case realm.Object:
		for key, child := range v {
			eachScalar(child, append(at, key), visit)
		}
	case []any:
		for i, item := range v {
			eachScalar(item, append(at, strconv.Itoa(i)), visit)
		}
	case nil:
	default:
		visit(value, at)
	}
}

// holds puts a question to the text of a scalar, which may be a secret.
func holds(value any, test func(string) bool) bool {
	if secret, ok := value.(realm.Secret); ok {
		return secret.Satisfies(test)
	}
	return test(realm.Text(value))
}

package realm

import (
	"slices"
	"strings"
	"sync"
)

// Index finds the objects of one document by Ref.
type Index map[Ref]Entry

// NewIndex indexes a document, raw or normalised.
func NewIndex(document Object) Index {
	entries := Entries(document)
	index, shared := make(Index, len(entries)), &lookups{}
	for _, entry := range entries {
		entry.lookups = shared
		index[entry.Key()] = entry
	}
	return index
}

// Key returns the Ref by which an object is found in any realm: that of the realm itself has no name.
func (r Ref) Key() Ref {
	if IsSingle(r.Kind) {
		return Ref{Kind: r.Kind}
	}
	return r
}

// Value returns what lies at a path of names in an object, or nil.
func (x Index) Value(ref Ref, path []string) any {
	entry, ok := x[ref.Key()]
	if value, _, whole := Descend(entry.Object, path); ok && whole {
		return value
	}
	return nil
}

// Locate returns the place in the document that is nearest to a path of names in an object.
// For an object that the document does not state, that is the top: the empty path.
func (x Index) Locate(ref Ref, path []string) Path {
	entry, ok := x[ref.Key()]
	if !ok || ref.Kind == KindUserProfile {
		return entry.At
	}
	value, at := any(entry.Object), entry.At
	if p, depth := entry.nearestPart(path); depth > 0 {
		if depth < len(p.name()) {
			return p.at[:len(p.at)-1]
		}
		value, at, path = p.value, p.at, path[depth:]
	}
	_, below, _ := descend(value, path, entry.lookups.indexOf)
	return at.Key(below...)
}

// Locate is Index.Locate, for a single look-up.
func Locate(document Object, ref Ref, path []string) Path {
	return NewIndex(document).Locate(ref, path)
}

// lookups holds the tables by which Locate stays quick when it is asked for each item of a long list.
// Each is made on first use, and kept under the address of the list's first item.
type lookups struct{ tables sync.Map }

func (l *lookups) table(first any, build func(table map[string]int)) map[string]int {
	if known, ok := l.tables.Load(first); ok {
		return known.(map[string]int)
	}
	table := map[string]int{}
	build(table)
	l.tables.Store(first, table)
	return table
}

func (l *lookups) indexOf(list []any, name string) int {
	const scanned = 64
	if len(list) <= scanned {
		return IndexOf(list, name)
	}
	if i, ok := l.table(&list[0], func(table map[string]int) {
		for i, name := range slices.Backward(ItemNames(list)) {
			table[name] = i
		}
	})[name]; ok {
		return i
	}
	return -1
}

// name returns the path of names at which a part appears in its owner.
func (p part) name() Path {
	if p.in[0] == PartServiceAccount {
		return p.in
	}
	return p.in.Key(ItemName(p.value))
}

// nearestPart returns the first of the parts whose name shares the most steps with a path, and that number.
func (e Entry) nearestPart(path []string) (part, int) {
	if len(e.parts) == 0 {
		return part{}, 0
	}
	starts := e.lookups.table(&e.parts[0], func(table map[string]int) {
		for i, p := range slices.Backward(e.parts) {
			for name := p.name(); len(name) > 0; name = name[:len(name)-1] {
				table[strings.Join(name, "\x00")] = i
			}
		}
	})
	for depth := len(path); depth > 0; depth-- {
		if i, ok := starts[strings.Join(path[:depth], "\x00")]; ok {
			return e.parts[i], depth
		}
	}
	return part{}, 0
}

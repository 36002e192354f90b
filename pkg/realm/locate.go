package realm

import "slices"

// Index finds the objects of one document by Ref.
type Index map[Ref]Entry

// NewIndex indexes a document, raw or normalised.
func NewIndex(document Object) Index {
	entries := Entries(document)
	index := make(Index, len(entries))
	for _, entry := range entries {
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
	nearest, nearestDepth := Path(nil), 0
	for _, p := range entry.parts {
		name := p.in
		if p.in[0] != PartServiceAccount {
			name = p.in.Key(ItemName(p.value))
		}
		if len(path) >= len(name) && slices.Equal(path[:len(name)], name) {
			_, below, _ := Descend(p.value, path[len(name):])
			return p.at.Key(below...)
		}
		if depth := sharedSteps(path, name); depth > nearestDepth {
			nearest, nearestDepth = p.at[:len(p.at)-1], depth
		}
	}
	if nearest != nil {
		return nearest
	}
	_, below, _ := Descend(entry.Object, path)
	return entry.At.Key(below...)
}

// Locate is Index.Locate, for a single look-up.
func Locate(document Object, ref Ref, path []string) Path {
	return NewIndex(document).Locate(ref, path)
}

func sharedSteps(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

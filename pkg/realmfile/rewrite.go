package realmfile

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// maxDataBytes is what Kubernetes allows in the values of one ConfigMap or Secret.
const maxDataBytes = 1 << 20

// Rewrite returns the file after the smallest edit that makes it hold want; f itself if it already does.
// A secret that the file has keeps its text, and any other is an error.
func (f *File) Rewrite(want realm.Object) (*File, error) {
	if splice.Same(f.Realm, want) {
		return f, nil
	}
	edited, err := f.edit(want)
	if err != nil {
		return nil, err
	}
	if !realm.Equal(edited.Realm, want) {
		return nil, f.unverified(firstDifference(edited.Realm, want, nil))
	}
	if size := edited.dataBytes(); size > maxDataBytes && size > f.dataBytes() {
		return nil, problem.At(f.Position(nil), fmt.Sprintf("the %s would hold %d bytes, and Kubernetes refuses more than 1 MiB (%d)", f.Holder, size, maxDataBytes),
			"keep the realm in a plain file that an image or a volume delivers, or move users and other realms out")
	}
	return edited, nil
}

// edit makes the edits, and reads the result afresh.
func (f *File) edit(want realm.Object) (*File, error) {
	edits := f.place.source.Edits(f.place.node, f.Realm, want)
	found, err := search(f.Name, splice.Apply(f.source.Text, f.place.embedded.Lift(edits)))
	if err != nil || len(found.realms) != len(f.realms) {
		return nil, f.unverified(nil)
	}
	edited := found.realms[slices.Index(f.realms, f.place)]
	if !sameAround(f.place.source.Documents, edited.source.Documents, f.place.node) ||
		f.place.scalar != nil && !sameAround(f.source.Documents, found.source.Documents, f.place.scalar) {
		return nil, problem.At(f.Position(nil), "the edit would also change something outside the realm, through a YAML alias", "write out the alias that points into the realm")
	}
	return found.open(edited)
}

func (f *File) unverified(at realm.Path) error {
	if realm.IsSecretPath(at) {
		return problem.At(f.Position(at), strings.Join(at, ".")+" would be a secret in clear, and only placeholders are written", "use a placeholder without a default")
	}
	return problem.At(f.Position(at), "the edited file would not read back as the intended realm, so it is left as it is",
		"save the realm as block-style YAML, or as JSON; in a ConfigMap or a Secret, put it under |")
}

// sameAround reports whether two trees have the same values everywhere but at one node of the first.
func sameAround(before, after []splice.Node, except *splice.Node) bool {
	if len(before) != len(after) {
		return false
	}
	for i := range before {
		a, b := &before[i], &after[i]
		if a == except {
			continue
		}
		if a.Kind != b.Kind || a.Key != b.Key || a.Text != b.Text || !sameAround(a.Children, b.Children, except) ||
			a.Kind == splice.Alias && a.Target != except && !realm.Equal(a.Value(), b.Value()) {
			return false
		}
	}
	return true
}

func firstDifference(have, want any, at realm.Path) realm.Path {
	switch v := want.(type) {
	case realm.Object:
		object, _ := have.(realm.Object)
		for _, key := range v.Keys() {
			if !realm.Equal(object[key], v[key]) {
				return firstDifference(object[key], v[key], at.Key(key))
			}
		}
	case []any:
		list, _ := have.([]any)
		for i := range min(len(list), len(v)) {
			if !realm.Equal(list[i], v[i]) {
				return firstDifference(list[i], v[i], at.Key(strconv.Itoa(i)))
			}
		}
	}
	return at
}

// dataBytes is the size of a ConfigMap or a Secret as Kubernetes counts it: its values, decoded.
func (f *File) dataBytes() int {
	plain, encoded := "data", "binaryData"
	if f.Holder == Secret {
		plain, encoded = "stringData", "data"
	}
	size := 0
	for _, member := range f.place.manifest.Get(plain).Members() {
		size += len(member.Scalar())
	}
	for _, member := range f.place.manifest.Get(encoded).Members() {
		size += base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(member.Scalar(), "=\n")))
	}
	return size
}

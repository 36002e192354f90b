package realmfile

import (
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// Duplicate is a key that one object states twice. The realm has the later value.
type Duplicate struct {
	Path         realm.Path
	First, Again problem.Position
}

// Duplicates lists the realm's repeated keys, in file order.
func (f *File) Duplicates() []Duplicate {
	var found []Duplicate
	seen := map[string]*splice.Node{}
	walk(f.place.node, func(node *splice.Node, path realm.Path) {
		if node.Kind != splice.Object {
			return
		}
		for i := range node.Children {
			member := &node.Children[i]
			if first := seen[member.Key]; first == nil {
				seen[member.Key] = member
			} else if !member.Merge {
				found = append(found, Duplicate{path.Key(member.Key), f.positionOf(first.Entry), f.positionOf(member.Entry)})
			}
		}
		for i := range node.Children {
			delete(seen, node.Children[i].Key)
		}
	})
	slices.SortStableFunc(found, func(a, b Duplicate) int { return a.Again.Line - b.Again.Line })
	return found
}

// Occurrence is one placeholder in the realm. Start and End count within its value, or within its key.
type Occurrence struct {
	realm.Placeholder
	Position problem.Position
	Path     realm.Path
	InKey    bool
	InSecret bool // the field is a secret, so a Default is given as realm.Mask
	Bare     bool // it stands in JSON without quotes
}

// Placeholders lists every placeholder in the realm, Keycloak's own included, in file order.
func (f *File) Placeholders() []Occurrence {
	var found []Occurrence
	walk(f.place.node, func(node *splice.Node, path realm.Path) {
		for _, p := range realm.Placeholders(node.Key) {
			found = append(found, Occurrence{Placeholder: p, Position: f.positionOf(node.Entry), Path: slices.Clone(path), InKey: true})
		}
		value := node.Resolved()
		if !strings.Contains(value.Text, "$") {
			return
		}
		secret := realm.IsSecretPath(path) || isSecret(value, path)
		for _, p := range realm.Placeholders(value.Text) {
			if secret && p.Default != "" {
				p.Default = realm.Mask
			}
			found = append(found, Occurrence{
				Placeholder: p, Position: f.positionOf(node.Start), Path: slices.Clone(path),
				InSecret: secret, Bare: f.place.source.JSON && value.Style == splice.Plain,
			})
		}
	})
	return found
}

// isSecret reports whether reading seals this node.
func isSecret(node *splice.Node, path realm.Path) bool {
	if node.Kind != splice.String && node.Kind != splice.Number {
		return false
	}
	_, sealed := realm.Seal(node.Text, path).(realm.Secret)
	return sealed
}

// walk visits each value of a realm as it is written, overridden ones too, and goes through aliases.
// The path is valid only during the visit.
func walk(top *splice.Node, visit func(*splice.Node, realm.Path)) {
	var descend func(*splice.Node, realm.Path)
	descend = func(node *splice.Node, path realm.Path) {
		for i := range node.Children {
			child := &node.Children[i]
			if child.Merge {
				for _, merged := range child.Merged() {
					descend(merged, path)
				}
				continue
			}
			step := child.Key
			if node.Kind == splice.List {
				step = strconv.Itoa(i)
			}
			visit(child, append(path, step))
			descend(child.Resolved(), append(path, step))
		}
	}
	path := make(realm.Path, 0, 16)
	visit(top, path)
	descend(top, path)
}

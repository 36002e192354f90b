// Package splice edits JSON and YAML text in place. Both are parsed into one tree of byte ranges; a wanted
// value is compared with that tree, and only the ranges that differ are written, in the text's own layout.
package splice

import (
	"encoding/json"
	"slices"

	"realmsync/pkg/realm"
)

// Source is a parsed text.
type Source struct {
	Text      string
	JSON      bool
	Documents []Node
}

// Kind is the type of a node's value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Object
	List
	Alias
)

// Style is how a node is written.
type Style uint8

// The styles. A Plain string in JSON is a bare placeholder.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Block // a YAML collection without brackets, or a | or > scalar
	Flow  // a collection in brackets
)

// Span is the range Text[Start:End].
type Span struct{ Start, End int }

// Node is a value and where it lies. Its Span leaves out a YAML anchor or tag.
type Node struct {
	Span
	Entry    int    // where the key or the dash starts; without either, where the anchor, tag or value does
	colon    int    // just after the colon or the dash
	Key      string // in an object
	Text     string // of a scalar
	Children []Node
	Target   *Node // of an alias
	Kind     Kind
	Style    Style
	Merge    bool // the entry is a YAML merge key, <<
}

// Resolved returns the node that an alias stands for, or the node itself.
func (n *Node) Resolved() *Node {
	if n != nil && n.Kind == Alias {
		return n.Target
	}
	return n
}

// Merged returns the objects that a merge key brings in, the strongest first.
func (n *Node) Merged() []*Node {
	from := n.Resolved()
	if from.Kind != List {
		return []*Node{from}
	}
	objects := make([]*Node, len(from.Children))
	for i := range from.Children {
		objects[i] = from.Children[i].Resolved()
	}
	return objects
}

// Members returns the entries that give an object its value: inherited ones too, and of duplicates the last.
func (n *Node) Members() map[string]*Node {
	if n = n.Resolved(); n == nil || n.Kind != Object {
		return nil
	}
	members := make(map[string]*Node, len(n.Children))
	n.eachMember(func(member *Node) { members[member.Key] = member })
	return members
}

// eachMember visits an object's entries so that a later one overrides an earlier one.
func (n *Node) eachMember(visit func(*Node)) {
	for i := range n.Children {
		if n.Children[i].Merge {
			for _, from := range slices.Backward(n.Children[i].Merged()) {
				from.eachMember(visit)
			}
		}
	}
	for i := range n.Children {
		if !n.Children[i].Merge {
			visit(&n.Children[i])
		}
	}
}

// Get follows object keys, and returns nil where one is missing. It is safe on a nil node.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		object := n.Resolved()
		if object == nil || object.Kind != Object {
			return nil
		}
		n = nil
		object.eachMember(func(member *Node) {
			if member.Key == key {
				n = member
			}
		})
	}
	return n
}

// Scalar returns the text of a scalar, and "" for anything else or for nil.
func (n *Node) Scalar() string {
	if n == nil {
		return ""
	}
	return n.Resolved().Text
}

// Value builds the node's value in the realm model's types, with aliases expanded and secrets not sealed.
func (n *Node) Value() any {
	switch n = n.Resolved(); n.Kind {
	case Bool:
		return n.Text == "true"
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case Object:
		object := make(realm.Object, len(n.Children))
		n.eachMember(func(member *Node) { object[member.Key] = member.Value() })
		return object
	case List:
		list := make([]any, len(n.Children))
		for i := range n.Children {
			list[i] = n.Children[i].Value()
		}
		return list
	}
	return nil
}

// Walk visits the node and all that is written below it, parents first, without following aliases.
// Where visit returns false, the node's children are passed over.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for i := range n.Children {
			n.Children[i].Walk(visit)
		}
	}
}

func (n *Node) isCollection() bool { return n.Kind == Object || n.Kind == List }

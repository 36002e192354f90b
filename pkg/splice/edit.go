package splice

import (
	"strings"

	"realmsync/pkg/realm"
)

// Edit replaces a range of a text.
type Edit struct {
	Span
	Text string
}

// Apply returns the text after edits, which are in rising order.
func Apply(text string, edits []Edit) string {
	size := len(text)
	for _, edit := range edits {
		size += len(edit.Text)
	}
	var result strings.Builder
	result.Grow(size)
	done := 0
	for _, edit := range edits {
		result.WriteString(text[done:max(done, edit.Start)])
		result.WriteString(edit.Text)
		done = max(done, edit.End)
	}
	result.WriteString(text[done:])
	return result.String()
}

// Edits returns the edits that turn an object of the source into want. have is the object's value, sealed or not.
// A secret that the text does not already hold is written as null. Parse the result to verify it.
func (s *Source) Edits(object *Node, have, want realm.Object) []Edit {
	e := editor{
		writer: newWriter(surveyLayout(s, object), s.JSON), text: s.Text,
		changed: map[*Node]bool{object: true}, stale: map[*Node]bool{},
	}
	e.object(object, have, want)
	if !s.JSON && e.markStale(object) {
		e.edits = nil
		e.object(object, have, want)
	}
	if eol := lineBreak(s.Text, object.Start); eol != "\n" {
		for i := range e.edits {
			e.edits[i].Text = strings.ReplaceAll(e.edits[i].Text, "\n", eol)
		}
	}
	return e.edits
}

// editor walks a tree in text order, so its edits need no sorting.
type editor struct {
	*writer
	text    string
	edits   []Edit
	changed map[*Node]bool // edited or removed
	stale   map[*Node]bool // aliases of those, which have to be written out, and the nodes around them
}

func (e *editor) markStale(node *Node) bool {
	stale := node.Kind == Alias && e.changed[node.Target]
	for i := range node.Children {
		stale = e.markStale(&node.Children[i]) || stale
	}
	if stale {
		e.stale[node] = true
	}
	return stale
}

func (e *editor) markRemoved(node *Node) {
	node.Walk(func(below *Node) bool {
		e.changed[below] = true
		return !e.json
	})
}

func (e *editor) put(start, end int, text string) {
	if start < end || text != "" {
		e.edits = append(e.edits, Edit{Span{start, end}, text})
	}
}

// entry is a member or an item that is to be written.
type entry struct {
	key   string
	value any
}

// kept is an entry that stays, with the entries to write before it.
type kept struct {
	index      int // among the container's children; after the last, their number
	have, want any
	preceding  []entry
}

func (e *editor) update(parent, node *Node, have, want any) {
	if Same(have, want) && !e.stale[node] {
		return
	}
	e.changed[node] = true
	if len(node.Children) > 0 {
		if object, ok := want.(realm.Object); ok && node.Kind == Object && len(object) > 0 {
			e.object(node, have.(realm.Object), object)
			return
		}
		if list, ok := want.([]any); ok && node.Kind == List && len(list) > 0 {
			e.list(node, have.([]any), list)
			return
		}
	}
	e.remember(node, have)
	e.markRemoved(node)
	if parent.Style == Block {
		e.replaceInBlock(parent, node, want)
	} else {
		e.replaceInFlow(parent, node, want)
	}
}

// rearrange keeps some of a container's children, removes the others, and writes new entries between them.
func (e *editor) rearrange(container *Node, plan []kept) {
	var fill func(from, to int, added []entry)
	from := 0
	for _, step := range plan {
		if from < step.index || len(step.preceding) > 0 {
			if fill == nil {
				fill = e.filler(container)
			}
			fill(from, step.index, step.preceding)
		}
		for ; from < step.index; from++ {
			e.markRemoved(&container.Children[from])
		}
		if from++; step.index < len(container.Children) {
			e.update(container, &container.Children[step.index], step.have, step.want)
		}
	}
}

// filler returns a function that puts new entries in the place of the container's children[from:to].
func (e *editor) filler(container *Node) func(from, to int, added []entry) {
	if container.Style == Block {
		return e.blockFiller(container)
	}
	return e.flowFiller(container)
}

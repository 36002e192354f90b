package splice

import (
	"fmt"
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
//
// An edit below a YAML anchor also changes its aliases. Parse the result: a second round writes those out.
func (s *Source) Edits(object *Node, have, want realm.Object) ([]Edit, error) {
	e := editor{text: s.Text, writer: newWriter(surveyLayout(s, object), s.JSON)}
	e.object(object, have, want)
	if eol := lineBreak(s.Text, object.Start); eol != "\n" {
		for i := range e.edits {
			e.edits[i].Text = strings.ReplaceAll(e.edits[i].Text, "\n", eol)
		}
	}
	if e.refused != nil {
		return nil, fmt.Errorf("cannot write %s: %w", strings.Join(e.refusedAt, "."), e.refused)
	}
	return e.edits, nil
}

// editor walks a tree in text order, so its edits need no sorting.
type editor struct {
	*writer
	text      string
	edits     []Edit
	path      realm.Path
	refusedAt realm.Path
}

func (e *editor) put(start, end int, text string) {
	if e.refused != nil && e.refusedAt == nil {
		e.refusedAt = e.path.Key("…")
	}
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
	if Same(have, want) {
		return
	}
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
		if from = step.index + 1; step.index < len(container.Children) {
			child, name := &container.Children[step.index], container.Children[step.index].Key
			if item, ok := step.want.(realm.Object); ok && container.Kind == List {
				name = item.Identity()
			}
			e.path = append(e.path, name)
			e.update(container, child, step.have, step.want)
			e.path = e.path[:len(e.path)-1]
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

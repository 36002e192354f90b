package splice

import "strings"

// This file edits collections in brackets: all of JSON, and YAML's flow style.

// flowLayout is how the entries of one collection are set out.
type flowLayout struct {
	separator string
	indent    string // of the line on which an entry starts
	expanded  bool   // an object among the entries takes a line for each member
}

func (e *editor) flowLayout(container *Node) flowLayout {
	var separators tally[string]
	var expanded tally[bool]
	for i := range container.Children {
		child := &container.Children[i]
		if i > 0 {
			if between := e.text[container.Children[i-1].End:child.Entry]; strings.Trim(between, space) == "," {
				separators.add(strings.ReplaceAll(between, "\r", ""))
			}
		}
		if container.Kind == List && child.Kind == Object && len(child.Children) > 0 {
			expanded.add(opensLine(e.text, child))
		}
	}
	first := container.Children[0].Entry
	layout := flowLayout{separator: e.comma}
	if opensLine(e.text, container) {
		layout.separator = ",\n" + indentation(e.text, first)
	}
	layout.separator = separators.winner(layout.separator)
	lineBreak := strings.LastIndexByte(layout.separator, '\n')
	if layout.expanded = expanded.winner(lineBreak >= 0); lineBreak >= 0 {
		layout.indent = strings.ReplaceAll(layout.separator[lineBreak+1:], ",", " ")
	} else if layout.expanded {
		layout.indent = indentation(e.text, first)
	}
	return layout
}

// opensLine reports whether a collection's first entry starts a line.
func opensLine(text string, container *Node) bool {
	return startsLine(text, container.Children[0].Entry)
}

func (e *editor) flowFiller(container *Node) func(from, to int, added []entry) {
	layout, children := e.flowLayout(container), container.Children
	return func(from, to int, added []entry) {
		texts := each(added, func(added entry) string {
			text := e.flow(added.value, layout.indent, layout.expanded)
			if container.Kind == Object {
				text = e.key(added.key) + e.colon + text
			}
			return text
		})
		switch {
		case from > 0:
			e.put(children[from-1].End, children[to-1].End, strings.Join(append([]string{""}, texts...), layout.separator))
		case to < len(children):
			e.put(children[0].Entry, children[to].Entry, strings.Join(append(texts, ""), layout.separator))
		default:
			e.put(children[0].Entry, children[to-1].End, strings.Join(texts, layout.separator))
		}
	}
}

func (e *editor) replaceInFlow(parent, node *Node, want any) {
	text, ok := e.restyled(node, want)
	if !ok {
		expanded, indent := startsLine(e.text, node.Entry), ""
		if expanded {
			indent = indentation(e.text, node.Entry)
		}
		text = e.flow(want, indent, expanded && parent.Kind == Object)
	}
	switch {
	case node.Start < node.End:
	case e.text[node.Start-1] == ':':
		text = " " + text
	default:
		text = ": " + text
	}
	e.put(node.Start, node.End, text)
}

// restyled spells a new string with the quotes of the one that it replaces.
func (e *editor) restyled(node *Node, want any) (string, bool) {
	text, ok := want.(string)
	if !ok || node.Kind != String || node.Style == Block || e.json {
		return "", false
	}
	return e.quote(text, node.Style), true
}

package splice

import (
	"strings"

	"realmsync/pkg/realm"
)

// This file edits YAML's block collections, whose entries are runs of lines. A comment above an entry stays
// above it, and a comment that is indented below an entry is part of it.

// entryEnd returns the end of the last line of an entry.
func entryEnd(text string, child *Node) int {
	end, depth := lineEnd(text, child.End), column(text, child.Entry)
	for next := skipSpace(text, end); strings.HasPrefix(text[next:], "#") && column(text, next) > depth; next = skipSpace(text, end) {
		end = lineEnd(text, next)
	}
	return end
}

// previousLineEnd returns the end of the last line above at that is not blank.
func previousLineEnd(text string, at int) int { return lineEnd(text, backOverSpace(text, at)) }

// aboveComments returns the start of the comment lines that lead up to a container's first entry.
func aboveComments(text string, container *Node) int {
	first := container.Children[0].Entry
	top := lineStart(text, first)
	for container.colon > 0 && top > container.colon { // A comment that opens a document is about all of it.
		above := lineStart(text, top-1)
		token := above + len(indentation(text, above))
		if above < container.colon || text[token] != '#' || token-above > column(text, first) {
			break
		}
		top = above
	}
	return top
}

func (e *editor) blockFiller(container *Node) func(from, to int, added []entry) {
	text, children := e.text, container.Children
	var spaced tally[bool]
	for i := 1; i < len(children); i++ {
		end := entryEnd(text, &children[i-1])
		spaced.add(strings.Count(text[end:skipSpace(text, end)], "\n") > 1)
	}
	depth, gap := column(text, children[0].Entry), "\n"
	if spaced.winner(false) {
		gap = "\n\n"
	}
	indent := strings.Repeat(" ", depth)
	return func(from, to int, added []entry) {
		texts := each(added, func(added entry) string {
			if container.Kind == Object {
				return e.blockMember(added.key, added.value, depth)
			}
			return e.blockItem(added.value, depth)
		})
		switch first := children[0].Entry; {
		case from > 0:
			end := pastTemplateLoop(text, container, entryEnd(text, &children[from-1]))
			e.put(end, end, strings.Join(append([]string{""}, texts...), gap+indent))
			for i := from; i < to; i++ {
				start := max(lineEnd(text, children[i-1].End), previousLineEnd(text, children[i].Entry))
				e.put(start, entryEnd(text, &children[i]), "")
			}
		case to == len(children):
			e.put(first, entryEnd(text, &children[to-1]), strings.Join(texts, gap+indent))
		case !startsLine(text, first): // It shares its line with a dash.
			end := first
			if to > 0 {
				end = skipSpace(text, entryEnd(text, &children[to-1]))
			}
			e.put(first, end, strings.Join(append(texts, ""), gap+indent))
		default:
			top := aboveComments(text, container)
			e.put(top, top, strings.Join(each(texts, func(entry string) string { return indent + entry + gap }), ""))
			for i := range to {
				e.put(lineStart(text, children[i].Entry), lineStart(text, skipSpace(text, entryEnd(text, &children[i]))), "")
			}
		}
	}
}

// pastTemplateLoop keeps a new entry out of a Terraform "# %{ for }" or "# %{ if }" that ends with the entry above.
func pastTemplateLoop(text string, container *Node, end int) int {
	for {
		next := skipSpace(text, end)
		line := text[next:lineEnd(text, next)]
		if !strings.HasPrefix(line, "#") || !strings.Contains(line, "%{") || !strings.Contains(line, "end") ||
			!strings.Contains(text[container.colon:end], "%{") {
			return end
		}
		end = next + len(line)
	}
}

func (e *editor) replaceInBlock(parent, node *Node, want any) {
	text, depth := e.text, column(e.text, node.Entry)
	inline, fits := e.restyled(node, want)
	if !fits {
		inline, fits = e.inline(want)
	}
	hasLines := node.Style == Block && node.isCollection()
	switch {
	case fits && node.Start == node.End:
		e.put(node.Start, node.End, " "+inline)
	case fits && !hasLines:
		e.put(node.Start, node.End, inline)
	case parent.Kind == List:
		e.put(node.Entry, node.End, e.blockItem(want, depth))
	case hasLines && !startsLine(text, node.Start): // It follows the colon of an explicit key.
		e.put(node.colon, node.End, e.blockValue(want, depth))
	case hasLines:
		body := ""
		if fits {
			head, _, _ := strings.Cut(text[node.colon:lineEnd(text, node.colon)], " #")
			end := node.colon + len(strings.TrimRight(head, blank))
			e.put(end, end, " "+inline)
		} else {
			body = e.blockBelow(want, depth)
		}
		e.put(previousLineEnd(text, node.Start), entryEnd(text, &node.Children[len(node.Children)-1]), body)
	default:
		e.put(backOverSpace(text, node.Start), node.End, "")
		e.put(lineEnd(text, node.End), lineEnd(text, node.End), e.blockBelow(want, depth))
	}
}

// inline spells a value that stays on the line of its key or dash.
func (w *writer) inline(value any) (string, bool) {
	switch v := value.(type) {
	case realm.Object:
		if len(v) > 0 {
			return "", false
		}
	case []any:
		if len(v) > 0 && (!w.inlineScalars || !allScalars(v)) {
			return "", false
		}
	}
	return w.flow(value, "", false), true
}

// blockMember spells "key: value" for a key in the given column.
func (w *writer) blockMember(key string, value any, depth int) string {
	return w.key(key) + ":" + w.blockValue(value, depth)
}

func (w *writer) blockValue(value any, depth int) string {
	if text, ok := w.inline(value); ok {
		return " " + text
	}
	return w.blockBelow(value, depth)
}

// blockBelow spells a collection on the lines below its key.
func (w *writer) blockBelow(value any, depth int) string {
	if _, ok := value.([]any); ok {
		depth += w.listIndent
	} else {
		depth += w.memberIndent
	}
	return "\n" + strings.Repeat(" ", depth) + w.block(value, depth)
}

// blockItem spells "- value" for a dash in the given column.
func (w *writer) blockItem(value any, depth int) string {
	text, ok := w.inline(value)
	if !ok {
		text = w.block(value, depth+len(w.dash))
	}
	return w.dash + text
}

func (w *writer) block(value any, depth int) string {
	var entries []string
	switch v := value.(type) {
	case realm.Object:
		entries = each(v.WritingOrder(), func(key string) string { return w.blockMember(key, v[key], depth) })
	case []any:
		entries = each(v, func(item any) string { return w.blockItem(item, depth) })
	}
	return strings.Join(entries, "\n"+strings.Repeat(" ", depth))
}

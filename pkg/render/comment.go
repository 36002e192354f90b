package render

import (
	"fmt"
	"slices"
	"strings"
)

// Comment is a report for a pull request, in the order in which it is shown.
type Comment struct {
	Verdict  Line
	Summary  Document // cut only when nothing is left of the folds
	Findings Document // never cut
	Closing  Document // cut like the summary
	Folds    []Fold   // cut first
}

// Document gives the comment whole, however long.
func (c Comment) Document() Document {
	document := slices.Concat(Document{c.Verdict}, c.Summary, c.Findings, c.Closing)
	for _, fold := range c.Folds {
		document = append(document, fold)
	}
	return document
}

// cutRoom is the room that is kept for each note of a cut, with the fold or fence around it.
const cutRoom = 400

var cutNote = Say("%s The job's log has the rest.", Strong("Cut to fit this comment."))

// Markdown gives the comment within a limit in bytes. It comes in several parts only if its findings alone pass the limit.
func (c Comment) Markdown(limit int) []string {
	findings := pages(c.Findings, limit-size(c.Verdict)-cutRoom*(len(c.Folds)+2))
	first := Document{}
	if len(findings) == 1 {
		first, findings = findings[0], nil
	} else {
		first = append(first, Heading("Findings"), Say("They fill the next %s.", Count(len(findings), "comment")))
	}
	room := limit - size(c.Verdict) - size(first...) - cutRoom*(len(c.Folds)+2)
	open := share(room, c.Summary, c.Closing)
	bodies := make([]Document, len(c.Folds))
	for i, fold := range c.Folds {
		bodies[i] = fold.Body
	}
	document := slices.Concat(Document{c.Verdict}, open[0], first, open[1])
	for i, body := range share(room-size(open[0]...)-size(open[1]...), bodies...) {
		document = append(document, Fold{c.Folds[i].Summary, body})
	}
	parts := []string{document.Markdown()}
	for i, page := range findings {
		parts = append(parts, append(Document{Say("%s (findings, %s of %s)", c.Verdict, i+1, len(findings))}, page...).Markdown())
	}
	return parts
}

// size is at least what blocks add to a document's Markdown.
func size(blocks ...Block) int { return len(Document(blocks).Markdown()) + 1 }

// share cuts documents to the room that they have together. What a short one leaves goes to the longer ones.
func share(room int, documents ...Document) []Document {
	sizes, order := make([]int, len(documents)), make([]int, len(documents))
	for i, document := range documents {
		sizes[i], order[i] = size(document...), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[a] - sizes[b] })
	cut := slices.Clone(documents)
	for done, i := range order {
		allowed := max(0, room) / (len(order) - done)
		if sizes[i] > allowed && len(documents[i]) > 0 {
			kept, _ := split(documents[i], allowed)
			cut[i] = append(kept, cutNote)
		}
		room -= min(sizes[i], allowed)
	}
	return cut
}

// pages splits a document into as many as it takes, and leaves out nothing.
func pages(document Document, room int) []Document {
	var all []Document
	for len(all) == 0 || len(document) > 0 {
		page, rest := split(document, room)
		if len(page) == 0 && len(rest) > 0 {
			page, rest = clipFirst(rest, room)
		}
		all, document = append(all, page), rest
	}
	return all
}

// clipFirst shortens an entry that no comment could hold, which takes a name of many thousand characters.
func clipFirst(document Document, room int) (first, rest Document) {
	first, rest = document[:1], document[1:]
	if list, ok := document[0].(List); ok {
		first, rest = Document{list[:1]}, append(Document{list[1:]}, rest...)
	}
	// A character takes at most four bytes, and a fence is at most as long as its text.
	return Document{Listing{Text: fmt.Sprintf("%.*s…", room/16, first.Text(false))}}, rest
}

// split returns as much of a document as fits the room, ending with a whole item, row or line, and what remains.
func split(document Document, room int) (kept, rest Document) {
	for i, block := range document {
		if need := size(block); need <= room {
			room -= need
			continue
		}
		kept, rest = slices.Clone(document[:i]), slices.Clone(document[i:])
		if head, tail := splitBlock(block, room); head != nil {
			kept, rest[0] = append(kept, head), tail
		}
		return kept, rest
	}
	return document, nil
}

// splitBlock gives a nil head if no part of the block fits, or if a part would mislead, as of a graph.
func splitBlock(block Block, room int) (head, tail Block) {
	switch b := block.(type) {
	case List:
		if n := fitting(b, room, func(item Item) int { return size(List{item}) }); n > 0 {
			return b[:n], b[n:]
		}
	case Table:
		if n := fitting(b.Rows, room, func(row []Line) int { return size(Table{b.Header, [][]Line{row}}) }); n > 0 {
			return Table{b.Header, b.Rows[:n]}, Table{b.Header, b.Rows[n:]}
		}
	case Listing:
		lines := slices.Collect(strings.Lines(b.Text))
		room -= 2*len(fenceAround(b.Text, 3)) + len(b.Language) + 3
		if n := fitting(lines, room, func(line string) int { return len(Visible(line)) }); n > 0 && b.Language != "mermaid" {
			return Listing{b.Language, strings.Join(lines[:n], "")}, Listing{b.Language, strings.Join(lines[n:], "")}
		}
	}
	return nil, block
}

// fitting returns how many of the first items fit the room.
func fitting[T any](items []T, room int, size func(T) int) int {
	for i, item := range items {
		if room -= size(item); room < 0 {
			return i
		}
	}
	return len(items)
}

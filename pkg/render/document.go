// Package render turns plain data into text, Markdown, JSON and the other formats. It decides nothing.
//
// A view is written once, as a Document. The text and Markdown back ends escape every span, so a view
// passes users' names as they are.
package render

import (
	"fmt"
	"strings"
)

// Document is a view of some data, not yet in any format.
type Document []Block

// Block is a Heading, Line, List, Table, Listing or Fold.
type Block interface {
	text(w *textWriter)
	markdown(w *strings.Builder)
}

// Heading opens a section.
type Heading string

// Line is a paragraph, or the content of an item or a cell. Build one with Say.
type Line []Span

// Span is a run of text in one style.
type Span struct {
	Text  string
	Style Style
}

// Style is how a span stands out.
type Style int

// The styles. Markdown shows the colours as plain text.
const (
	Plain Style = iota
	Literal
	Bold
	Added
	Removed
	Caution
	Faint
)

// Code marks a name or value that the reader may type or search for.
func Code(text string) Span { return Span{text, Literal} }

// Strong marks what the reader must not miss.
func Strong(text string) Span { return Span{text, Bold} }

// Codes marks each of the names as Code, and puts commas between them.
func Codes(names []string) Line {
	var line Line
	for i, name := range names {
		if i > 0 {
			line = append(line, Span{Text: ", "})
		}
		line = append(line, Code(name))
	}
	return line
}

// Say fills each %s of a pattern with a Span, a Line, or any other value as plain text.
func Say(pattern string, fillings ...any) Line {
	var line Line
	for i, part := range strings.Split(pattern, "%s") {
		if i > 0 && i <= len(fillings) {
			switch filling := fillings[i-1].(type) {
			case Span:
				line = append(line, filling)
			case Line:
				line = append(line, filling...)
			default:
				line = append(line, Span{Text: fmt.Sprint(filling)})
			}
		}
		if part != "" {
			line = append(line, Span{Text: part})
		}
	}
	return line
}

// Count gives "1 change" or "2 changes".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List is a bulleted list.
type List []Item

// Item is an entry of a List. Its Mark, if any, replaces the bullet in text.
type Item struct {
	Mark  Span
	Line  Line
	Below List
}

// The marks of an item.
var (
	Plus  = Span{"+", Added}
	Minus = Span{"-", Removed}
	Tilde = Span{"~", Caution}
	Bang  = Span{"!", Removed}
)

// Table has a header and rows of the same width.
type Table struct {
	Header []string
	Rows   [][]Line
}

// Listing is preformatted text. The language "diff" is coloured, and "mermaid" appears in Markdown only.
type Listing struct {
	Language string
	Text     string
}

// Fold is a section that Markdown shows closed. Its summary must not hold users' text.
type Fold struct {
	Summary string
	Body    Document
}

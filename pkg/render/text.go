package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text gives the document for a terminal, a log or a commit message.
func (d Document) Text(colour bool) string {
	w := &textWriter{colour: colour}
	d.writeText(w)
	return w.String()
}

// String gives the line without styles.
func (l Line) String() string {
	w := &textWriter{}
	w.spans(l...)
	return w.String()
}

// Visible spells out the characters that would move a cursor, end a line or reorder the text around them.
func Visible(text string) string {
	hidden := func(r rune) bool {
		if r < utf8.RuneSelf {
			return r < ' ' && r != '\t' || r == 0x7f
		}
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

type textWriter struct {
	strings.Builder
	colour bool
}

var ansiCodes = [...]string{Literal: "36", Bold: "1", Added: "32", Removed: "31", Caution: "33", Faint: "2"}

func (w *textWriter) spans(spans ...Span) {
	for _, span := range spans {
		if w.colour && span.Style != Plain {
			w.WriteString("\x1b[" + ansiCodes[span.Style] + "m" + Visible(span.Text) + "\x1b[0m")
		} else {
			w.WriteString(Visible(span.Text))
		}
	}
}

func (d Document) writeText(w *textWriter) {
	gap := false
	for _, block := range d {
		if listing, ok := block.(Listing); ok && listing.Language == "mermaid" || isEmpty(block) {
			continue
		}
		if gap {
			w.WriteByte('\n')
		}
		block.text(w)
		_, isHeading := block.(Heading)
		gap = !isHeading
	}
}

func isEmpty(block Block) bool {
	switch b := block.(type) {
	case List:
		return len(b) == 0
	case Line:
		return len(b) == 0
	}
	return false
}

func (h Heading) text(w *textWriter) { Line{Strong(string(h))}.text(w) }

func (l Line) text(w *textWriter) {
	w.spans(l...)
	w.WriteByte('\n')
}

func (l List) text(w *textWriter) { l.indentedText(w, "  ") }

func (l List) indentedText(w *textWriter, indent string) {
	for _, item := range l {
		w.WriteString(indent)
		if item.Mark.Text != "" {
			w.spans(item.Mark, Span{Text: " "})
		}
		item.Line.text(w)
		item.Below.indentedText(w, indent+"    ")
	}
}

func (t Table) text(w *textWriter) {
	header := make([]Line, len(t.Header))
	for i, title := range t.Header {
		header[i] = Line{{title, Faint}}
	}
	rows := append([][]Line{header}, t.Rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell.String()))
		}
	}
	for _, row := range rows {
		padding := 0
		for i, cell := range row {
			width := utf8.RuneCountInString(cell.String())
			if padding += 2; width > 0 {
				w.WriteString(strings.Repeat(" ", padding))
				w.spans(cell...)
				padding = 0
			}
			padding += widths[i] - width
		}
		w.WriteByte('\n')
	}
}

// flush is the language of a listing that text shows without indentation, for another program to read.
const flush = "text"

var diffStyles = map[byte]Style{'+': Added, '-': Removed, '@': Faint}

func (l Listing) text(w *textWriter) {
	for line := range strings.Lines(l.Text) {
		span := Span{Text: strings.TrimRight(line, "\r\n")}
		if l.Language == "diff" {
			span.Style = diffStyles[line[0]]
		} else if span.Text != "" && l.Language != flush {
			w.WriteString("  ")
		}
		Line{span}.text(w)
	}
}

func (f Fold) text(w *textWriter) {
	append(Document{Heading(f.Summary)}, f.Body...).writeText(w)
}

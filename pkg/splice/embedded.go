package splice

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Embedded is a text that a string of another text holds, as a ConfigMap holds a file.
// It carries offsets and edits from the inner text to the outer one. A nil Embedded changes nothing.
type Embedded struct {
	outer  *Source
	scalar *Node
	marks  func() []mark
}

// mark pairs an inner offset with an outer one. Up to the next mark, both texts advance alike.
type mark struct{ inner, outer int }

// Embed describes the text that a string node of the source holds.
func (s *Source) Embed(scalar *Node) *Embedded {
	e := &Embedded{outer: s, scalar: scalar}
	e.marks = sync.OnceValue(e.align)
	return e
}

// Offset returns where an offset of the inner text lies in the outer one.
func (e *Embedded) Offset(inner int) int {
	if e == nil {
		return inner
	}
	marks := e.marks()
	i := sort.Search(len(marks), func(i int) bool { return marks[i].inner > inner }) - 1
	limit := e.scalar.End
	if i+1 < len(marks) {
		limit = marks[i+1].outer
	}
	return min(marks[i].outer+inner-marks[i].inner, limit)
}

// alignLines aligns a | scalar, each of whose lines ends a line of the outer text. It returns nil for any other.
func (e *Embedded) alignLines() []mark {
	raw := e.outer.Text
	if e.scalar.Style != Block {
		return nil
	}
	marks := make([]mark, 0, strings.Count(e.scalar.Text, "\n")+1)
	at := mark{0, lineEnd(raw, e.scalar.Start)}
	for line := range strings.Lines(e.scalar.Text) {
		content := strings.TrimSuffix(line, "\n")
		at.outer = lineEnd(raw, min(len(raw), at.outer+len(lineBreak(raw, at.outer))))
		if !strings.HasSuffix(raw[:at.outer], content) {
			return nil
		}
		marks = append(marks, mark{at.inner, at.outer - len(content)})
		at.inner += len(line)
	}
	return marks
}

// align walks the value and its spelling together.
func (e *Embedded) align() []mark {
	if marks := e.alignLines(); len(marks) > 0 {
		return marks
	}
	value, raw, style := e.scalar.Text, e.outer.Text[:e.scalar.End], e.scalar.Style
	at := mark{0, e.scalar.Start}
	switch style {
	case Block:
		at.outer = lineEnd(raw, at.outer)
	case SingleQuoted, DoubleQuoted:
		at.outer++
	}
	marks := []mark{at}
	for at.inner < len(value) && at.outer < len(raw) {
		next := mark{at.inner + 1, at.outer + 1}
		switch c := raw[at.outer]; {
		case c == '\\' && style == DoubleQuoted:
			next = afterEscape(value, raw, at)
		case c == '\'' && style == SingleQuoted:
			next.outer++
		case isSpace(c):
			next = afterSpace(value, raw, at, style)
		}
		// An offset at an escaped line break lies before it.
		if last := marks[len(marks)-1]; next.outer-next.inner != last.outer-last.inner && (next.inner > at.inner || style == Block) {
			marks = append(marks, next)
		}
		at = next
	}
	return marks
}

func afterSpace(value, raw string, at mark, style Style) mark {
	end := skipSpace(raw, at.outer)
	if style != DoubleQuoted {
		return mark{skipSpace(value, at.inner), end}
	}
	// Escaped white space may follow, so count what this run folds into.
	length := end - at.outer
	if breaks := strings.Count(raw[at.outer:end], "\n"); breaks > 0 {
		length = max(1, breaks-1)
	}
	return mark{min(len(value), at.inner+length), end}
}

func afterEscape(value, raw string, at mark) mark {
	char, size := utf8.DecodeRuneInString(value[at.inner:])
	length := 2
	switch raw[min(len(raw)-1, at.outer+1)] {
	case '\r', '\n':
		end := skipSpace(raw, at.outer+1)
		return mark{min(len(value), at.inner+max(0, strings.Count(raw[at.outer:end], "\n")-1)), end}
	case 'x':
		length = 4
	case 'U':
		length = 10
	case 'u':
		if length = 6; char > 0xFFFF {
			length = 12 // a surrogate pair
		}
	}
	return mark{at.inner + size, at.outer + length}
}

// Lift turns edits of the inner text into edits of the outer one.
func (e *Embedded) Lift(edits []Edit) []Edit {
	if e == nil {
		return edits
	}
	spell := e.speller()
	lifted := make([]Edit, len(edits))
	for i, edit := range edits {
		lifted[i] = Edit{Span{e.Offset(edit.Start), e.Offset(edit.End)}, spell(edit.Text)}
	}
	return lifted
}

// speller returns how new text is written inside the scalar.
func (e *Embedded) speller() func(string) string {
	text := e.outer.Text
	eol := lineBreak(text, e.scalar.Start)
	switch e.scalar.Style {
	case DoubleQuoted:
		return func(inner string) string {
			quoted := doubleQuote(inner)
			return quoted[1 : len(quoted)-1]
		}
	case Block:
		token := skipSpace(e.scalar.Text, 0)
		margin := strings.Repeat(" ", max(0, column(text, e.Offset(token))-column(e.scalar.Text, token)))
		return strings.NewReplacer("\n\n", eol+eol+margin, "\n", eol+margin).Replace
	}
	// In the other styles a single line break reads as a space.
	margin := strings.Repeat(" ", column(text, e.scalar.Entry)+2)
	return strings.NewReplacer("'", "''", "\n", eol+eol+margin).Replace
}

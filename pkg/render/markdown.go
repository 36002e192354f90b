package render

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

// Markdown gives the document in the dialect that GitHub, GitLab and Gitea share.
func (d Document) Markdown() string {
	var w strings.Builder
	d.writeMarkdown(&w)
	return w.String()
}

func (d Document) writeMarkdown(w *strings.Builder) {
	gap := ""
	for _, block := range d {
		if !isEmpty(block) {
			w.WriteString(gap)
			block.markdown(w)
			gap = "\n"
		}
	}
}

func (h Heading) markdown(w *strings.Builder) {
	w.WriteString("### " + Line{{Text: string(h)}}.inline() + "\n")
}

func (l Line) markdown(w *strings.Builder) { w.WriteString(l.inline() + "\n") }

func (l List) markdown(w *strings.Builder) { l.indentedMarkdown(w, "") }

var markdownMarks = map[Span]string{Plus: "➕ ", Minus: "➖ ", Tilde: "✏️ ", Bang: "⚠️ "}

func (l List) indentedMarkdown(w *strings.Builder, indent string) {
	for _, item := range l {
		line := item.Line
		if mark, ok := markdownMarks[item.Mark]; ok {
			line = Say(mark+"%s", line)
		} else if item.Mark.Text != "" {
			line = Say("%s %s", item.Mark, line)
		}
		w.WriteString(indent + "- " + line.inline() + "\n")
		item.Below.indentedMarkdown(w, indent+"  ")
	}
}

func (t Table) markdown(w *strings.Builder) {
	header := make([]Line, len(t.Header))
	for i, title := range t.Header {
		header[i] = Line{{Text: title}}
	}
	for i, row := range append([][]Line{header}, t.Rows...) {
		for _, cell := range row {
			// A table is split at its bars before code spans are read, so they are escaped there too.
			w.WriteString("| " + strings.ReplaceAll(cell.inline(), "|", `\|`) + " ")
		}
		w.WriteString("|\n")
		if i == 0 {
			w.WriteString(strings.Repeat("|---", len(header)) + "|\n")
		}
	}
}

func (l Listing) markdown(w *strings.Builder) {
	fence := fenceAround(l.Text, 3)
	w.WriteString(fence + l.Language + "\n")
	for line := range strings.Lines(l.Text) {
		w.WriteString(Visible(strings.TrimRight(line, "\r\n")) + "\n")
	}
	w.WriteString(fence + "\n")
}

func (f Fold) markdown(w *strings.Builder) {
	w.WriteString("<details><summary>" + html.EscapeString(Visible(f.Summary)) + "</summary>\n\n")
	f.Body.writeMarkdown(w)
	w.WriteString("\n</details>\n")
}

// fenceAround returns a run of backticks that is longer than any in the text.
func fenceAround(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// liveWord matches a word that a forge turns into a mention, reference, link, emoji or formula.
// Forges do that after reading the Markdown, so a backslash does not stop them: only a code span does.
var liveWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\S*(?:[@$]|[#!%&~]["\w]|://|(?i:www\.|gh-\d)|:[\w+-]+:\B)\S*`)
})

// blockOpening matches the start of a line that would open a list, heading or GitLab quick action.
var blockOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([-+=/#.)])`) })

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
	"<", `\<`, ">", `\>`, "~", `\~`, "&", `\&`)

func (l Line) inline() string {
	var out strings.Builder
	for _, span := range l.joined() {
		text := Visible(span.Text)
		switch span.Style {
		case Literal:
			writeCodeSpan(&out, text)
		case Bold:
			out.WriteString("**")
			writeProse(&out, strings.TrimSpace(text))
			out.WriteString("**")
		default:
			writeProse(&out, text)
		}
	}
	return blockOpening().ReplaceAllString(strings.TrimLeft(out.String(), " \t"), `$1\$2`)
}

// joined merges neighbours that Markdown shows alike, so that no word is judged in halves.
func (l Line) joined() Line {
	var merged Line
	for _, span := range l {
		if span.Style != Literal && span.Style != Bold {
			span.Style = Plain
		}
		if last := len(merged) - 1; last >= 0 && merged[last].Style == span.Style {
			merged[last].Text += span.Text
		} else if span.Text != "" {
			merged = append(merged, span)
		}
	}
	return merged
}

func writeProse(out *strings.Builder, text string) {
	done := 0
	for _, match := range liveWord().FindAllStringIndex(text, -1) {
		out.WriteString(markdownEscapes.Replace(text[done:match[0]]))
		writeCodeSpan(out, text[match[0]:match[1]])
		done = match[1]
	}
	out.WriteString(markdownEscapes.Replace(text[done:]))
}

func writeCodeSpan(out *strings.Builder, text string) {
	// A backtick just before the span would lengthen its fence.
	if strings.HasSuffix(out.String(), "`") {
		out.WriteByte(' ')
	}
	fence := fenceAround(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	out.WriteString(fence + text + fence)
}

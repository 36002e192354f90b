package splice

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"realmsync/pkg/realm"
)

// writer spells values in a layout, with \n between lines.
type writer struct {
	layout
	json      bool
	spellings map[any]string // of the secrets and bare placeholders in text that is being replaced
}

func newWriter(l layout, isJSON bool) *writer {
	return &writer{layout: l, json: isJSON, spellings: map[any]string{}}
}

// Bare is a placeholder that Format writes without quotes.
type Bare string

// Format spells a value as indented JSON. A realm.Secret becomes null.
func Format(value any) string {
	w := newWriter(layout{unit: "  ", colon: ": ", comma: ", ", emptyList: "[]", emptyObject: "{}"}, true)
	return w.flow(value, "", true) + "\n"
}

// FormatYAML spells a value as block-style YAML. A realm.Secret becomes null.
func FormatYAML(value any) string {
	w := newWriter(layout{memberIndent: 2, listIndent: 2, dash: "- ", emptyList: "[]", emptyObject: "{}", quoteStyle: DoubleQuoted}, false)
	text, ok := w.inline(value)
	if !ok {
		text = w.block(value, 0)
	}
	return text + "\n"
}

// remember notes how a node that is about to go spells what could not be spelled anew, in case it only moves.
func (e *editor) remember(node *Node, value any) {
	switch node = node.Resolved(); v := value.(type) {
	case realm.Object:
		for key, member := range node.Members() {
			e.remember(member, v[key])
		}
	case []any:
		for i := range node.Children {
			e.remember(&node.Children[i], v[i])
		}
	case realm.Secret:
		if e.spellings[v] = e.text[node.Start:node.End]; !e.json && node.Kind == String {
			e.spellings[v] = e.quote(node.Text, node.Style)
		}
	case string:
		if e.json && node.Style == Plain {
			e.spellings[v] = v
		}
	}
}

// flow spells a value with brackets. indent is that of the line on which it starts.
func (w *writer) flow(value any, indent string, expanded bool) string {
	inner := indent + w.unit
	switch v := value.(type) {
	case realm.Object:
		if len(v) == 0 {
			return w.emptyObject
		}
		members := each(v.WritingOrder(), func(key string) string { return w.key(key) + w.colon + w.flow(v[key], inner, expanded) })
		if expanded {
			return "{\n" + inner + strings.Join(members, ",\n"+inner) + "\n" + indent + "}"
		}
		return "{" + w.objectPad + strings.Join(members, w.comma) + w.objectPad + "}"
	case []any:
		if len(v) == 0 {
			return w.emptyList
		}
		if scalars := allScalars(v); !expanded || scalars && w.inlineScalars || !scalars && w.hugged {
			return "[" + w.listPad + strings.Join(each(v, func(item any) string { return w.flow(item, indent, expanded) }), w.comma) + w.listPad + "]"
		}
		return "[\n" + inner + strings.Join(each(v, func(item any) string { return w.flow(item, inner, true) }), ",\n"+inner) + "\n" + indent + "]"
	}
	return w.scalar(value)
}

func allScalars(list []any) bool {
	return !slices.ContainsFunc(list, func(item any) bool {
		_, isObject := item.(realm.Object)
		_, isList := item.([]any)
		return isObject || isList
	})
}

func (w *writer) scalar(value any) string {
	switch v := value.(type) {
	case bool, json.Number:
		return realm.Text(v)
	case Bare:
		return string(v)
	case string:
		if spelling, ok := w.spellings[v]; ok {
			return spelling
		}
		return w.quote(v, w.textStyle)
	case realm.Secret:
		if spelling, ok := w.spellings[v]; ok {
			return spelling
		}
	}
	return "null"
}

func (w *writer) key(key string) string { return w.quote(key, w.keyStyle) }

// quote spells a string in the given style if that is safe, and otherwise in the plainest one that is.
func (w *writer) quote(text string, style Style) string {
	if style != SingleQuoted && style != DoubleQuoted && !w.json {
		if isPlainSafe(text) {
			return text
		}
		style = w.quoteStyle
	}
	if style == SingleQuoted && !w.json && !needsEscapes(text) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return doubleQuote(text)
}

// isPlainSafe reports whether YAML 1.1 and 1.2 both read the text without quotes as that string, in brackets too.
// A placeholder never is: what fills it might not be.
func isPlainSafe(text string) bool {
	if text == "" || strings.HasSuffix(text, " ") || strings.HasSuffix(text, ":") || strings.Contains(text, ": ") {
		return false
	}
	if len(text) <= len("false") && slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text)) {
		return false
	}
	for i, char := range text {
		if !unicode.IsLetter(char) && char != '/' && (i == 0 || !unicode.IsDigit(char) && !strings.ContainsRune(" -_.:@*+=()", char)) {
			return false
		}
	}
	return true
}

func needsEscape(char rune) bool {
	return unicode.IsControl(char) || isYAMLBreak(char) || char == '\uFEFF' || char == '\uFFFE' || char == '\uFFFF'
}

func needsEscapes(text string) bool { return strings.ContainsFunc(text, needsEscape) }

// doubleQuote uses only the escapes that JSON and YAML share. JSON's encoder leaves characters that YAML forbids.
func doubleQuote(text string) string {
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for _, char := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", char); {
		case i >= 0:
			quoted = append(quoted, '\\', `"\nrt`[i])
		case needsEscape(char):
			quoted = fmt.Appendf(quoted, `\u%04x`, char)
		default:
			quoted = append(quoted, string(char)...)
		}
	}
	return string(append(quoted, '"'))
}

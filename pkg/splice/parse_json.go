package splice

import (
	"encoding/json"
	"slices"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/yamltext"
)

// ParseJSON parses JSON as strictly as Keycloak does, except that a placeholder may stand for a value.
func ParseJSON(name, text string) (*Source, error) {
	p := jsonParser{name: name, text: text, at: bomLength(text)}
	top, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if p.peek(); p.at < len(text) {
		return nil, p.fail("there is more text after the last closing bracket", "look for a bracket too many above")
	}
	return &Source{Text: text, JSON: true, Documents: []Node{top}}, nil
}

type jsonParser struct {
	name, text string
	at         int
	open       []Node // the entries of the collections that are not closed yet
}

// peek moves to the next token and returns its first byte, or 0 at the end.
func (p *jsonParser) peek() byte {
	if p.at = skipSpace(p.text, p.at); p.at == len(p.text) {
		return 0
	}
	return p.text[p.at]
}

func (p *jsonParser) position() problem.Position {
	return problem.Position{File: p.name, Line: 1 + strings.Count(p.text[:min(p.at, len(strings.TrimRight(p.text, space)))], "\n")}
}

func (p *jsonParser) fail(message, remedy string) error {
	switch rest := p.text[p.at:]; {
	case rest == "":
		message, remedy = "the text ends too early", "close every bracket and quote"
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), rest[0] == '#':
		message, remedy = "Keycloak accepts no comments in JSON", "remove the comment"
	}
	return problem.At(p.position(), "invalid JSON: "+message, remedy)
}

func (p *jsonParser) value(depth int) (node Node, err error) {
	first := p.peek()
	node.Entry, node.Start = p.at, p.at
	switch {
	case depth > yamltext.MaxDepth:
		err = yamltext.TooDeep(p.position())
	case first == '{':
		node.Kind, node.Style = Object, Flow
		node.Children, err = p.entries('}', depth)
	case first == '[':
		node.Kind, node.Style = List, Flow
		node.Children, err = p.entries(']', depth)
	case first == '"':
		node.Kind, node.Style = String, DoubleQuoted
		node.Text, err = p.quoted()
	default:
		node.Kind, node.Text, err = p.word()
	}
	node.End = p.at
	return node, err
}

func (p *jsonParser) entries(closing byte, depth int) ([]Node, error) {
	p.at++
	base := len(p.open)
	for p.peek() != closing {
		if len(p.open) > base {
			if p.peek() != ',' {
				return nil, p.fail("expected a comma or "+string(closing), "add the comma or the bracket that is missing before this")
			}
			comma := p.at
			if p.at++; p.peek() == closing {
				p.at = comma
				return nil, p.fail("Keycloak accepts no comma after the last entry", "remove the comma")
			}
		}
		entry, err := p.entry(closing == '}', depth+1)
		if err != nil {
			return nil, err
		}
		p.open = append(p.open, entry)
	}
	p.at++
	entries := slices.Clone(p.open[base:])
	p.open = p.open[:base]
	return entries, nil
}

func (p *jsonParser) entry(keyed bool, depth int) (Node, error) {
	if !keyed {
		return p.value(depth)
	}
	if p.peek() != '"' {
		return Node{}, p.fail("expected a key", `put the key in straight double quotes (")`)
	}
	start := p.at
	key, err := p.quoted()
	if err != nil {
		return Node{}, err
	}
	if p.peek() != ':' {
		return Node{}, p.fail("expected a colon after the key", "add the colon")
	}
	p.at++
	colon := p.at
	node, err := p.value(depth)
	node.Key, node.Entry, node.colon = key, start, colon
	return node, err
}

func (p *jsonParser) quoted() (string, error) {
	start, escaped := p.at, false
	for i := start + 1; i < len(p.text) && p.text[i] >= ' '; i++ {
		switch p.text[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			if p.at = i + 1; !escaped {
				return p.text[start+1 : i], nil
			}
			var text string
			if json.Unmarshal([]byte(p.text[start:p.at]), &text) != nil {
				p.at = start
				return "", p.fail("a string holds an unknown escape", `write a backslash as \\`)
			}
			return text, nil
		}
	}
	return "", p.fail("a string is not closed on its line, or holds a tab", `close the quote; write a line break as \n and a tab as \t`)
}

// word reads a value without quotes or brackets.
func (p *jsonParser) word() (Kind, string, error) {
	end, bare := p.at, false
	for end < len(p.text) && !strings.ContainsRune(space+`,:[]{}"/`, rune(p.text[end])) {
		if p.text[end] == '$' {
			if placeholder, ok := realm.PlaceholderAt(p.text, end); ok {
				end, bare = placeholder.End, true
				continue
			}
		}
		end++
	}
	kind, word := String, p.text[p.at:end]
	switch {
	case bare:
	case word == "null":
		kind, word = Null, ""
	case word == "true", word == "false":
		kind = Bool
	case isJSONNumber(word):
		kind = Number
	default:
		return Null, "", p.fail("expected a value", `put text in straight double quotes (")`)
	}
	p.at = end
	return kind, word, nil
}

func isJSONNumber(word string) bool {
	return word != "" && (word[0] == '-' || word[0] >= '0' && word[0] <= '9') && json.Valid([]byte(word))
}

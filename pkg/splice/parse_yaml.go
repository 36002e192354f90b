package splice

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
	"realmsync/pkg/yamltext"
)

// ParseYAML parses every document of a YAML text. The library tells where a node starts; its end is found here.
func ParseYAML(name, text string) (*Source, error) {
	r := yamlReader{name: name, text: text, anchors: map[*yaml.Node]*Node{}}
	documents, err := yamltext.Decode(name, []byte(text))
	if err != nil {
		// [${A}, ${B}] is YAML only once it is filled.
		shielded := shieldPlaceholders(text)
		if shielded == text {
			return nil, err
		}
		if documents, err = yamltext.Decode(name, []byte(shielded)); err != nil {
			return nil, err
		}
		r.shielded = true
	}
	r.line, r.column, r.offset = 1, 1, bomLength(text)
	source := &Source{Text: text, Documents: make([]Node, len(documents))}
	for i, document := range documents {
		r.read(&source.Documents[i], document)
	}
	return source, r.err
}

type yamlReader struct {
	name, text           string
	line, column, offset int // a cursor, which only moves forward
	anchors              map[*yaml.Node]*Node
	shielded             bool
	err                  error
}

func (r *yamlReader) fail(from *yaml.Node, message, remedy string) {
	if r.err == nil {
		r.err = problem.At(problem.Position{File: r.name, Line: from.Line}, message, remedy)
	}
}

// seek returns the offset of a node, counting lines and columns as the library does.
func (r *yamlReader) seek(to *yaml.Node) int {
	for r.offset < len(r.text) && (r.line < to.Line || r.line == to.Line && r.column < to.Column) {
		char, size := utf8.DecodeRuneInString(r.text[r.offset:])
		r.offset += size
		r.column++
		if isYAMLBreak(char) && (char != '\r' || !strings.HasPrefix(r.text[r.offset:], "\n")) {
			r.line, r.column = r.line+1, 1
		}
	}
	return r.offset
}

func isYAMLBreak(char rune) bool {
	return char == '\n' || char == '\r' || char == '\u0085' || char == '\u2028' || char == '\u2029'
}

// skipProperties returns where a node's anchor and tag end, and where the token after them starts.
func (r *yamlReader) skipProperties(from *yaml.Node, at int) (end, next int) {
	end, next = at, at
	anchored, tagged := from.Anchor != "", from.Style&yaml.TaggedStyle != 0
	for next < len(r.text) {
		switch {
		case anchored && r.text[next] == '&':
			anchored, end = false, min(len(r.text), next+1+len(from.Anchor))
		case r.text[next] == '!' && (tagged || from.Kind == yaml.ScalarNode && next == at):
			for tagged, end = false, next; end < len(r.text) && !isSpace(r.text[end]); {
				end++
			}
		default:
			return end, next
		}
		next = skipComments(r.text, end)
	}
	return end, next
}

// read fills node in place, since aliases point to it.
func (r *yamlReader) read(node *Node, from *yaml.Node) {
	node.Entry = r.seek(from)
	properties, start := r.skipProperties(from, node.Entry)
	node.Start = start
	if from.Anchor != "" {
		r.anchors[from] = node
	}
	switch from.Kind {
	case yaml.AliasNode:
		node.Kind, node.Target, node.End = Alias, r.anchors[from.Alias], min(len(r.text), start+1+len(from.Value))
	case yaml.ScalarNode:
		if r.shielded {
			from.Value = unshield(from.Value)
		}
		node.Kind, node.Text = scalarValue(from)
		node.Style = scalarStyle(from)
		if node.Style == Plain && from.Value == "" {
			node.Start = properties
		}
		node.End = scalarEnd(r.text, node.Start, node.Style, from.Value)
	default:
		r.collection(node, from)
	}
}

func (r *yamlReader) collection(node *Node, from *yaml.Node) {
	node.Kind, node.Style = List, Flow
	if from.Style&yaml.FlowStyle == 0 {
		node.Style = Block
	}
	node.End = node.Start
	if from.Kind == yaml.MappingNode {
		node.Kind = Object
		r.members(node, from)
	} else {
		r.items(node, from)
	}
	if node.Style == Block {
		return
	}
	if len(node.Children) > 0 && node.Children[0].Entry == node.Start {
		r.fail(from, "a key and a value stand in a list without braces", "write {key: value}, or put quotes around the text")
		return
	}
	end := skipComments(r.text, min(len(r.text), max(node.End, node.Start+1)))
	if strings.HasPrefix(r.text[end:], ",") {
		end = skipComments(r.text, end+1)
	}
	node.End = min(len(r.text), end+1)
}

func (r *yamlReader) items(node *Node, from *yaml.Node) {
	node.Children = make([]Node, len(from.Content))
	for i, item := range from.Content {
		child := &node.Children[i]
		r.read(child, item)
		if node.Style == Block {
			child.Entry = min(skipComments(r.text, node.End), child.Entry)
			child.colon = min(child.Entry+1, child.Start)
		}
		node.End = child.End
	}
}

func (r *yamlReader) members(node *Node, from *yaml.Node) {
	node.Children = make([]Node, len(from.Content)/2)
	for i := range node.Children {
		child, name := &node.Children[i], from.Content[2*i]
		key := new(Node)
		r.read(key, name)
		r.read(child, from.Content[2*i+1])
		if r.err != nil {
			return
		}
		if key.Resolved().isCollection() {
			r.fail(name, "a key is not plain text", "put quotes around a value that starts with {")
		}
		if child.Key = name.Value; key.Kind == Alias {
			child.Key = key.Scalar()
		}
		child.Entry, child.colon = key.Entry, key.End
		if mark := backOverSpace(r.text, key.Entry) - 1; mark >= node.End && r.text[mark] == '?' &&
			(skipComments(r.text, node.End) == mark || strings.Trim(r.text[node.End:mark], space+"{,") == "") {
			child.Entry = mark // an explicit key
		}
		if next := skipComments(r.text, key.End); strings.HasPrefix(r.text[next:], ":") {
			child.colon = next + 1
		}
		if child.Start == child.End && (child.Start < child.colon || child.colon == key.End) {
			child.Span = Span{child.colon, child.colon} // The library places a missing value loosely.
		}
		if child.Merge = name.Tag == "!!merge" && key.Kind != Alias; child.Merge {
			for _, merged := range child.Merged() {
				if merged.Kind != Object {
					r.fail(name, "a merge key (<<) is given something other than a mapping", "give it an alias of a mapping, or a list of them")
				}
			}
		}
		node.End = child.End
	}
}

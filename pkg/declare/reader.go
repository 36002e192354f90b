// Package declare parses and validates realmsync.yaml and the agent declarations,
// and compiles them into the clients, scopes and roles that they ask for.
package declare

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
	"realmsync/pkg/yamltext"
)

// Source is a file's name, as messages should print it, and its content.
type Source struct {
	Name string
	Text []byte
}

// places remembers the line of each key and list item of one document.
type places struct {
	file  string
	lines map[string]int
}

func placeKey(path []string) string { return strings.Join(path, "\n") }

// Position returns the line of a key or of an item in its list, such as ("scopes", "sales:write").
// For one that is not written, it returns the nearest place that is.
func (p places) Position(path ...string) problem.Position {
	for end := len(path); end >= 0; end-- {
		if line, ok := p.lines[placeKey(path[:end])]; ok {
			return problem.Position{File: p.file, Line: line}
		}
	}
	return problem.Position{File: p.file}
}

// reader turns one YAML document into typed values. It notes each fault and reads on.
type reader struct {
	places
	problems *problem.List
	path     []string // the keys that lead to the value being read
}

// documents returns the non-empty documents of a file. ok is false if it is not YAML.
func documents(source Source, problems *problem.List) (roots []*yaml.Node, ok bool) {
	roots, err := yamltext.Decode(source.Name, source.Text)
	if err != nil {
		*problems = append(*problems, syntaxProblem(source, err))
		return nil, false
	}
	return roots, true
}

// syntaxProblem names the commonest cause better than the YAML library can.
func syntaxProblem(source Source, err error) *problem.Problem {
	found := problem.At(problem.Position{File: source.Name}, err.Error(), "")
	if errors.As(err, &found) && found.Line > 0 {
		bareStar := regexp.MustCompile(`(?m)^[^#\n]*[-\[,:][ \t]*\*[ \t\r]*($|[\],#])`)
		if at := bareStar.FindIndex(source.Text); at != nil && 1+bytes.Count(source.Text[:at[0]], []byte("\n")) == found.Line {
			return problem.At(found.Position, "a bare * starts an alias in YAML", `put it in quotes: ["*"]`)
		}
	}
	return found
}

func newReader(file string, root *yaml.Node, problems *problem.List) *reader {
	return &reader{places: places{file: file, lines: map[string]int{"": root.Line}}, problems: problems}
}

func (r *reader) at(node *yaml.Node) problem.Position {
	return problem.Position{File: r.file, Line: node.Line}
}

func (r *reader) fault(node *yaml.Node, message, remedy string) {
	r.problems.Add(r.at(node), message, remedy)
}

// key names the value being read.
func (r *reader) key() string {
	if len(r.path) == 0 {
		return "the document"
	}
	return strings.Join(r.path, ".")
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == 0 || node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

// pairs visits the entries of a mapping, those of its `<<` keys included.
func (r *reader) pairs(node *yaml.Node, visit func(key, value *yaml.Node)) {
	r.mergedPairs(node, map[string]bool{}, visit)
}

func (r *reader) mergedPairs(node *yaml.Node, taken map[string]bool, visit func(key, value *yaml.Node)) {
	mapping := resolved(node)
	if mapping.Kind != yaml.MappingNode {
		if !isNull(mapping) {
			r.fault(node, r.key()+" must be a mapping", "write it as `key: value` lines, with a space after each colon")
		}
		return
	}
	var inherited []*yaml.Node
	firstLine := map[string]int{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := resolved(mapping.Content[i]), mapping.Content[i+1]
		if line, isDuplicate := firstLine[key.Value]; isDuplicate {
			r.fault(key, fmt.Sprintf("duplicate key %q", key.Value), fmt.Sprintf("join it with the one on line %d", line))
			continue
		}
		firstLine[key.Value] = key.Line
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			inherited = value.Content
		case key.Tag == "!!merge":
			inherited = []*yaml.Node{value}
		case !taken[key.Value]:
			taken[key.Value] = true
			r.path = append(r.path, key.Value)
			r.lines[placeKey(r.path)] = key.Line
			visit(key, value)
			r.path = r.path[:len(r.path)-1]
		}
	}
	for _, parent := range inherited {
		r.mergedPairs(parent, taken, visit)
	}
}

// fields says how each key of a mapping is read into a T.
type fields[T any] map[string]func(r *reader, into *T, value *yaml.Node)

// read fills a T from a mapping. A key without a value counts as absent.
func (f fields[T]) read(r *reader, into *T, node *yaml.Node, required ...string) {
	missing := slices.Clone(required)
	r.pairs(node, func(key, value *yaml.Node) {
		name := key.Value
		if read, isKnown := f[name]; !isKnown {
			known := slices.Sorted(maps.Keys(f))
			r.fault(key, fmt.Sprintf("unknown key %q", name), problem.Suggest(name, known, "use one of "+strings.Join(known, ", ")))
			name = problem.Closest(name, known)
		} else if isNull(resolved(value)) {
			return
		} else {
			read(r, into, value)
		}
		missing = slices.DeleteFunc(missing, func(key string) bool { return key == name })
	})
	if mapping := resolved(node); mapping.Kind != yaml.MappingNode && !isNull(mapping) {
		return
	}
	for _, key := range missing {
		r.fault(node, fmt.Sprintf("%s lacks %q", r.key(), key), fmt.Sprintf("add `%s:` with a value", key))
	}
}

// items returns the items of a list. A lone value counts as a list of one.
func items(node *yaml.Node) []*yaml.Node {
	switch list := resolved(node); {
	case list.Kind == yaml.SequenceNode:
		return list.Content
	case isNull(list):
		return nil
	}
	return []*yaml.Node{node}
}

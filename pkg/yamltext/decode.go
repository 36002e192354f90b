// Package yamltext reads every YAML input: within stated limits, and with errors that name the line and quote nothing.
package yamltext

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
)

// Decode returns the top node of each document, leaving out empty documents.
// The nodes are never of kind yaml.DocumentNode, and following their aliases always ends.
func Decode(name string, data []byte) ([]*yaml.Node, error) {
	if err := CheckSize(name, len(data)); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	limits := meter{name: name, anchors: map[*yaml.Node]extent{}}
	var documents []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, explain(name, data, err)
		}
		top := document.Content[0]
		if top.Kind == yaml.ScalarNode && top.ShortTag() == "!!null" {
			continue
		}
		if _, err := limits.measure(top, 0); err != nil {
			return nil, err
		}
		documents = append(documents, top)
	}
}

// explain turns the library's error into a problem.
func explain(name string, data []byte, err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	at, message := problem.Position{File: name}, parts[2]
	at.Line, _ = strconv.Atoi(parts[1])
	has := func(text string) bool { return strings.Contains(message, text) }
	remedy := "check the indentation, and put quotes around a value that holds : or #, or starts with a symbol"
	// Text that was pasted from a page or a chat fails at some later line, for a cause that cannot be seen.
	if pasted := regexp.MustCompile("(?m)^```|^[ \\t-]*(?:[\\w.-]+:)?\u00a0").FindIndex(data); pasted != nil && !has("exceeded max depth") {
		at.Line = 1 + bytes.Count(data[:pasted[0]], []byte("\n"))
		if data[pasted[0]] == '`' {
			return problem.At(at, "invalid YAML: this is a Markdown code fence", "remove the lines of backticks")
		}
		return problem.At(at, "invalid YAML: this line has a no-break space where YAML needs a plain one", "type the spaces again")
	}
	switch {
	case has("unknown anchor"):
		// The library quotes the name, which may be a password that starts with a star.
		_, anchor, _ := strings.Cut(message, "'")
		anchor, _, _ = strings.Cut(anchor, "'")
		if i := bytes.Index(data, []byte("*"+anchor)); i >= 0 {
			at.Line = 1 + bytes.Count(data[:i], []byte("\n"))
		}
		return problem.At(at, "invalid YAML: an alias (*name) has no anchor (&name) before it", "define the anchor first, or put quotes around a value that starts with *")
	case has("exceeded max depth"):
		return TooDeep(at)
	case has("UTF-8"), has("control characters"):
		return problem.At(at, "the file is not UTF-8 text", "save it as UTF-8")
	case has("expected key"), has("expected '-'"), has("expected ','"), has("expected node content"), has("<document start>"):
		at.Line++ // The library counts the lines of these errors from 0.
		message += ", on this line or in the block that starts here"
	case has("tab character"), has("cannot start any token"):
		remedy = "indent with spaces, not tabs, and put quotes around a value that starts with @, % or `"
	}
	at.Line = max(at.Line, 1)
	return problem.At(at, "invalid YAML: "+message, remedy)
}

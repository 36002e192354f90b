package yamltext

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
)

// The limits on one input file. Size and depth hold for JSON too.
const (
	MaxBytes       = 64 << 20
	MaxDepth       = 1000 // where Keycloak's own JSON parser stops
	maxAliasValues = 1_000_000
	bytesPerValue  = 64 // a long text counts as several values
)

// CheckSize refuses a file of more than MaxBytes.
func CheckSize(name string, size int) error {
	if size <= MaxBytes {
		return nil
	}
	return problem.At(problem.Position{File: name}, fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20),
		"if it is an export, leave the users out (kc.sh export --users skip)")
}

// TooDeep is the error for nesting past MaxDepth.
func TooDeep(at problem.Position) error {
	return problem.At(at, fmt.Sprintf("values are nested deeper than the limit of %d levels", MaxDepth), "flatten them")
}

// extent is how large a node is once its aliases are expanded.
type extent struct{ values, depth int }

// meter measures expansion without expanding.
type meter struct {
	name    string
	anchors map[*yaml.Node]extent
	aliased int
}

func (m *meter) measure(node *yaml.Node, depth int) (extent, error) {
	at := problem.Position{File: m.name, Line: node.Line}
	size := extent{values: 1 + len(node.Value)/bytesPerValue}
	if node.Kind == yaml.AliasNode {
		var complete bool
		if size, complete = m.anchors[node.Alias]; !complete {
			return size, problem.At(at, "an alias refers to a value that contains it, or to an empty document", "write the value out")
		}
		if m.aliased += size.values; m.aliased > maxAliasValues {
			return size, problem.At(at, fmt.Sprintf("aliases expand to more than the limit of %d values", maxAliasValues), "use fewer aliases of aliases")
		}
	}
	if depth+size.depth > MaxDepth {
		return size, TooDeep(at)
	}
	for _, child := range node.Content {
		inner, err := m.measure(child, depth+1)
		if err != nil {
			return size, err
		}
		size = extent{size.values + inner.values, max(size.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		m.anchors[node] = size
	}
	return size, nil
}

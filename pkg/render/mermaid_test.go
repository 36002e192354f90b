package render_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"realmsync/pkg/access"
	"realmsync/pkg/render"
)

func TestNamesCannotLeaveAMermaidLabel(t *testing.T) {
	const label = `"([\pL\d ,…-]|#\d+;)+"`
	wellFormed := regexp.MustCompile(`^(flowchart LR|  n\d+(\[` + label + `\]|\[\(` + label + `\)\])|  n\d+ -->(\|` + label + `\|)? n\d+)$`)
	for _, name := range []string{`a"] --> x["b`, "a\nclick n0 call alert()", "<img src=x>", "```", "%%{init: {}}%%", "end", "#quot;", "fa:fa-user", "%s%d", "é", ""} {
		graph := render.Mermaid(access.Graph{
			Calls:  []access.Calls{{Client: name, Callees: []string{"other"}}},
			Grants: []access.Grant{{Client: name, Right: access.Right{Resource: name + "r", Scope: name + "s"}}},
		})
		lines := strings.Split(strings.TrimSuffix(graph, "\n"), "\n")
		for _, line := range lines {
			if !wellFormed.MatchString(line) || len(lines) != 6 {
				t.Errorf("%q gives the line %q in\n%s", name, line, graph)
			}
		}
	}
}

func TestALargeMermaidGraphSaysWhatItLeavesOut(t *testing.T) {
	calls := access.Calls{Client: "hub"}
	for i := range 1000 {
		calls.Callees = append(calls.Callees, fmt.Sprint("agent", i))
	}
	graph := render.Mermaid(access.Graph{Calls: []access.Calls{calls}})
	if drawn := strings.Count(graph, "-->"); drawn != 480 || !strings.Contains(graph, "520 more edges not drawn") {
		t.Errorf("%d edges drawn", drawn)
	}
}

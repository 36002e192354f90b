package render

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"realmsync/pkg/access"
)

// Mermaid refuses more than 500 edges, and a comment's picture is unreadable long before.
const (
	graphEdgesShown   = 480
	changedEdgesShown = 40
	labelLength       = 60
)

// flowchart writes a Mermaid graph. Nodes have made-up ids, so that a name appears only as a label.
type flowchart struct {
	limit        int
	ids          map[string]string
	nodes, links strings.Builder
	edges        int
}

func newFlowchart(limit int) *flowchart { return &flowchart{limit: limit, ids: map[string]string{}} }

// A node is written as Mermaid's brackets around its label.
type node struct{ shape, key, label string }

func clientNode(id string, names access.Names) node { return node{`["%s"]`, id, names.Of(id)} }

func resourceNode(right access.Right) node {
	name := cmp.Or(right.Resource, right.Scope)
	return node{`[("%s")]`, name, name}
}

func (f *flowchart) id(n node) string {
	key := n.shape + n.key
	if f.ids[key] == "" {
		f.ids[key] = fmt.Sprintf("n%d", len(f.ids))
		fmt.Fprintf(&f.nodes, "  %s"+n.shape+"\n", f.ids[key], mermaidLabel(n.label))
	}
	return f.ids[key]
}

func (f *flowchart) link(from node, arrow, label string, to node) {
	if f.edges++; f.edges > f.limit {
		return
	}
	if label != "" {
		arrow += `|"` + mermaidLabel(label) + `"|`
	}
	fmt.Fprintf(&f.links, "  %s %s %s\n", f.id(from), arrow, f.id(to))
}

// draw adds calls, and an edge from each client to each resource that names the scopes.
func (f *flowchart) draw(calls []access.Calls, grants []access.Grant, names access.Names, arrow, prefix string) {
	for _, edge := range calls {
		for _, callee := range edge.Callees {
			f.link(clientNode(edge.Client, names), arrow, strings.TrimSpace(prefix), clientNode(callee, names))
		}
	}
	for _, same := range runs(grants, func(a, b access.Grant) bool {
		return a.Client == b.Client && resourceNode(a.Right) == resourceNode(b.Right)
	}) {
		var scopes []string
		for _, grant := range same {
			if grant.Scope != "" && grant.Resource != "" {
				scopes = append(scopes, grant.Scope)
			}
		}
		f.link(clientNode(same[0].Client, names), arrow, strings.TrimSpace(prefix+strings.Join(scopes, ", ")), resourceNode(same[0].Right))
	}
}

func (f *flowchart) String() string {
	if f.edges > f.limit {
		f.id(node{`>"%s"]`, "", Count(f.edges-f.limit, "more edge") + " not drawn"})
	}
	return "flowchart LR\n" + f.nodes.String() + f.links.String()
}

// mermaidLabel writes all but letters, digits and a few harmless marks as Mermaid's entity codes.
// Colons are among the coded: Mermaid looks for icon names and style rules before it reads the quotes.
func mermaidLabel(text string) string {
	runes := []rune(Visible(text))
	if len(runes) > labelLength {
		runes = append(runes[:labelLength-1], '…')
	}
	var label strings.Builder
	for _, r := range runes {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,-…", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return cmp.Or(label.String(), " ")
}

// Graph is Mermaid as a document: in Markdown a picture, and in text its source.
func Graph(graph access.Graph, format Format) Document {
	if format == FormatMarkdown {
		return Document{Listing{Language: "mermaid", Text: Mermaid(graph)}}
	}
	return Document{Listing{Language: flush, Text: Mermaid(graph)}}
}

// Mermaid draws who calls whom, and who holds which resource directly.
func Mermaid(graph access.Graph) string {
	chart := newFlowchart(graphEdgesShown)
	chart.draw(graph.Calls, graph.Grants, graph.Names, "-->", "")
	return chart.String()
}

// changedGraph draws the edges that are gained, thick, and lost, dotted. It is empty if there are none.
func changedGraph(d access.Difference) string {
	chart := newFlowchart(changedEdgesShown)
	draw := func(shift access.Shift, arrow, prefix string) {
		calls := make([]access.Calls, len(shift.Calls))
		for i, call := range shift.Calls {
			calls[i] = call.Calls
		}
		chart.draw(calls, shift.Direct, d.Names, arrow, prefix)
	}
	draw(d.Gains, "==>", "gains ")
	draw(d.Losses, "-.->", "loses ")
	if chart.edges == 0 {
		return ""
	}
	return chart.String()
}

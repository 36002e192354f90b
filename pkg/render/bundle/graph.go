package bundle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"realmsync/pkg/audit"
)

// Boxes and arrows are drawn while they stay legible. Past that, the picture is a grid of callers and callees.
const (
	drawnAgents = 30
	drawnEdges  = 80
	drawnWidth  = 1500
	drawnRows   = 12
	gridAgents  = 40
	gridGroups  = 25

	boxHeight  = 46
	rowHeight  = 88
	labelRunes = 40
	runeWidth  = 8
	gridCell   = 26
)

// picture is the agent graph, as the coordinates of an SVG.
type picture struct {
	Width, Height int
	Boxes         []box
	Arrows        []arrow
	Grid          *grid
}

type box struct {
	X, Y, Width     int // of its centre
	Name, Label     string
	Reaches, Anchor string
	Class           string
}

// Left is the box's left edge.
func (b box) Left() int { return b.X - b.Width/2 }

type arrow struct {
	Path, Title string
	Undeclared  bool
}

type grid struct {
	Margin    int
	GroupedBy string
	Labels    []gridLabel
	Cells     []gridMark
}

type gridLabel struct {
	At   int
	Text string
}

type gridMark struct {
	X, Y, Calls int
	Title       string
	Shade       int // 1 to 4
}

func newPicture(agents []*agentCard, edges []audit.Edge) picture {
	clients := make([]audit.Client, len(agents))
	for i, agent := range agents {
		clients[i] = agent.Client
	}
	if len(agents) > gridAgents {
		return gridPicture(groupClients(clients, gridGroups), edges)
	}
	each := oneEach(clients)
	if len(agents) <= drawnAgents && len(edges) <= drawnEdges {
		if p := boxPicture(agents, each.of, edges); p.Width <= drawnWidth && p.Height <= drawnRows*rowHeight {
			return p
		}
	}
	return gridPicture(each, edges)
}

func boxPicture(agents []*agentCard, index map[string]int, edges []audit.Edge) picture {
	pairs := make([][2]int, len(edges))
	for i, e := range edges {
		pairs[i] = [2]int{index[e.Caller], index[e.Callee]}
	}
	runes := 18
	for _, agent := range agents {
		runes = max(runes, min(labelRunes, utf8.RuneCountInString(agent.ID)))
	}
	width := float64(runes)*runeWidth + 20
	l := newLayout(len(agents), pairs)
	p := picture{Width: int(l.spread(width+20, 36)), Height: (len(l.rows)-1)*rowHeight + boxHeight + 4}
	centre := float64(p.Width) / 2
	for i, agent := range agents {
		p.Boxes = append(p.Boxes, box{
			X: int(centre + l.nodes[i].x), Y: l.nodes[i].row*rowHeight + 2, Width: int(width),
			Name: agent.ID, Label: shorten(agent.ID, labelRunes), Reaches: directSummary(agent.Direct, runes+4), Anchor: agent.Anchor,
			Class: choose(!agent.Enabled, "off", choose(agent.SignsIn, "entry", choose(agent.Direct.Total() > 0, "data", ""))),
		})
	}
	for i, r := range l.routes {
		p.Arrows = append(p.Arrows, arrow{r.path(centre, width), edges[i].Caller + " calls " + edges[i].Callee, edges[i].Declared == audit.NotDeclared})
	}
	return p
}

func directSummary(direct names, runes int) string {
	var resources []string
	for _, e := range direct.First {
		resources = append(resources, e.Name)
	}
	if text := commas(resources); direct.More == 0 && utf8.RuneCountInString(text) <= runes {
		return cmp.Or(text, "no direct access")
	}
	return count(direct.Total(), "resource")
}

// path draws the route from its caller to its callee.
func (r route) path(centre, boxWidth float64) string {
	// port moves a line's end along the box toward where the line goes, so that arrows do not meet.
	port := func(p, toward *point, others []*point) float64 {
		if p.waypoint {
			return centre + p.x
		}
		left := countIf(others, func(other *point) bool { return other.x < toward.x })
		step := min(24, boxWidth*0.8/float64(len(others)))
		x := centre + p.x + (float64(left)-float64(len(others)-1)/2)*step
		if r.reversed {
			x += step / 2
		}
		return x
	}
	var stops [][2]float64
	for i, upper := range r.points[:len(r.points)-1] {
		lower := r.points[i+1]
		stops = append(stops,
			[2]float64{port(upper, lower, upper.below), float64(upper.row*rowHeight + 2 + boxHeight)},
			[2]float64{port(lower, upper, lower.above), float64(lower.row*rowHeight + 2)})
	}
	if r.reversed {
		slices.Reverse(stops)
	}
	// The last stretch is straight, so that the arrowhead sits square on its box.
	end := stops[len(stops)-1]
	stops[len(stops)-1][1] -= math.Copysign(8, end[1]-stops[0][1])
	var path strings.Builder
	fmt.Fprintf(&path, "M%.0f %.0f", stops[0][0], stops[0][1])
	for i, to := range stops[1:] {
		from, middle := stops[i], (stops[i][1]+to[1])/2
		fmt.Fprintf(&path, "C%.0f %.0f %.0f %.0f %.0f %.0f", from[0], middle, to[0], middle, to[0], to[1])
	}
	return fmt.Sprintf("%sV%.0f", &path, end[1])
}

func gridPicture(groups grouping, edges []audit.Edge) picture {
	n, g := len(groups.labels), &grid{GroupedBy: groups.by}
	for _, label := range groups.labels {
		g.Margin = max(g.Margin, int(float64(utf8.RuneCountInString(shorten(label, 48)))*6.6)+16)
	}
	for i, label := range groups.labels {
		g.Labels = append(g.Labels, gridLabel{g.Margin + i*gridCell + gridCell/2, shorten(label, 48)})
	}
	calls := make([]int, n*n)
	for _, e := range edges {
		calls[groups.of[e.Caller]*n+groups.of[e.Callee]]++
	}
	most := float64(slices.Max(calls))
	for i, c := range calls {
		mark := gridMark{X: g.Margin + i%n*gridCell, Y: g.Margin + i/n*gridCell, Calls: c}
		if c > 0 {
			mark.Shade = int(math.Ceil(4 * float64(c) / most))
			mark.Title = fmt.Sprintf("%s calls %s: %s", groups.labels[i/n], groups.labels[i%n], count(c, "edge"))
		}
		g.Cells = append(g.Cells, mark)
	}
	return picture{Width: g.Margin + n*gridCell + 1, Height: g.Margin + n*gridCell + 1, Grid: g}
}

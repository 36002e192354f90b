package bundle

import (
	"cmp"
	"slices"
)

// A layered drawing: each node gets a row below all its callers, and an edge that spans rows gets a waypoint
// in each row between, so that no line runs behind a box. An edge that closes a cycle is laid out reversed.

type point struct {
	row      int
	x        float64
	waypoint bool
	above    []*point
	below    []*point
}

type route struct {
	points   []*point // from the top down
	reversed bool
}

type layout struct {
	nodes  []*point
	routes []route // one for each edge
	rows   [][]*point
}

func newLayout(nodes int, edges [][2]int) *layout {
	l := &layout{}
	position := callOrder(nodes, edges)
	down := make([][2]int, len(edges))
	for i, e := range edges {
		if down[i] = e; position[e[0]] > position[e[1]] {
			down[i] = [2]int{e[1], e[0]}
		}
	}
	for range nodes {
		l.nodes = append(l.nodes, &point{})
	}
	for _, e := range slices.SortedFunc(slices.Values(down), func(a, b [2]int) int { return position[a[0]] - position[b[0]] }) {
		l.nodes[e[1]].row = max(l.nodes[e[1]].row, l.nodes[e[0]].row+1)
	}
	l.placeNodes(edges)
	for i, e := range down {
		last, end := l.nodes[e[0]], l.nodes[e[1]]
		points := []*point{last}
		for last != end {
			next := end
			if last.row+1 < end.row {
				next = l.place(&point{row: last.row + 1, waypoint: true})
			}
			last.below, next.above = append(last.below, next), append(next.above, last)
			last, points = next, append(points, next)
		}
		l.routes = append(l.routes, route{points, e != edges[i]})
	}
	return l
}

// callOrder numbers the nodes so that a caller comes before its callees, as far as cycles allow.
func callOrder(nodes int, edges [][2]int) []int {
	callees, called := make([][]int, nodes), make([]bool, nodes)
	for _, e := range edges {
		callees[e[0]], called[e[1]] = append(callees[e[0]], e[1]), true
	}
	position, seen, next := make([]int, nodes), make([]bool, nodes), nodes
	var visit func(int)
	visit = func(node int) {
		if !seen[node] {
			seen[node] = true
			for _, callee := range callees[node] {
				visit(callee)
			}
			next--
			position[node] = next
		}
	}
	for _, startAtCalled := range []bool{false, true} {
		for node := range nodes {
			if called[node] == startAtCalled {
				visit(node)
			}
		}
	}
	return position
}

// placeNodes puts the nodes that have no edge below the others, a few to a row.
func (l *layout) placeNodes(edges [][2]int) {
	const aloneInARow = 3
	joined := make([]bool, len(l.nodes))
	for _, e := range edges {
		joined[e[0]], joined[e[1]] = true, true
	}
	var alone []*point
	for i, node := range l.nodes {
		if joined[i] {
			l.place(node)
		} else {
			alone = append(alone, node)
		}
	}
	for row := range slices.Chunk(alone, aloneInARow) {
		for _, node := range row {
			node.row = len(l.rows)
		}
		l.rows = append(l.rows, row)
	}
}

func (l *layout) place(p *point) *point {
	for len(l.rows) <= p.row {
		l.rows = append(l.rows, nil)
	}
	l.rows[p.row] = append(l.rows[p.row], p)
	return p
}

// spread sets each x, around 0, and returns the width. Sweeps down and up sort each row by the mean place of
// its neighbours, which leaves few crossings.
func (l *layout) spread(nodeWidth, waypointWidth float64) float64 {
	width := 0.0
	pack := func(row []*point) {
		x := 0.0
		for _, p := range row {
			room := nodeWidth
			if p.waypoint {
				room = waypointWidth
			}
			p.x, x = x+room/2, x+room
		}
		for _, p := range row {
			p.x -= x / 2
		}
		width = max(width, x)
	}
	sweep := func(row []*point, neighbours func(*point) []*point) {
		for _, p := range row {
			if others := neighbours(p); len(others) > 0 {
				p.x = 0
				for _, other := range others {
					p.x += other.x / float64(len(others))
				}
			}
		}
		slices.SortStableFunc(row, func(a, b *point) int { return cmp.Compare(a.x, b.x) })
		pack(row)
	}
	for range 4 {
		for _, row := range slices.Backward(l.rows) {
			sweep(row, func(p *point) []*point { return p.below })
		}
		for _, row := range l.rows {
			sweep(row, func(p *point) []*point { return p.above })
		}
	}
	return width
}

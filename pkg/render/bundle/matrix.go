package bundle

import (
	"slices"

	"realmsync/pkg/audit"
)

// The matrix names scopes while that fits a page, then shows marks, and then counts for groups of clients.
const (
	namedColumns  = 7
	namedRows     = 40
	markedRows    = 80
	blockColumns  = 25
	matrixGroups  = 25
	matrixColumns = 250
)

type matrix struct {
	Style     string // named, marked or counted
	GroupedBy string
	Blocks    []matrixBlock // side by side, they would be the whole
	Omitted   int           // resources
}

type matrixBlock struct {
	Resources []string
	Rows      []matrixRow
}

type matrixRow struct {
	Label string
	Cells []matrixCell
}

// matrixCell has the scopes for a single client, and the number of clients for a group.
type matrixCell struct {
	Direct, Indirect   []string
	Directs, Indirects int
}

func newMatrix(r *audit.Review, all []reach) matrix {
	reaching := map[string]bool{}
	for _, run := range all {
		reaching[run.client] = true
	}
	clients := slices.DeleteFunc(slices.Clone(r.Clients), func(c audit.Client) bool { return !c.Agent && !reaching[c.ID] })
	resources := r.Resources[:min(len(r.Resources), matrixColumns)]
	m, groups := matrix{Style: "marked", Omitted: len(r.Resources) - len(resources)}, oneEach(clients)
	switch {
	case len(clients) > markedRows:
		groups = groupClients(clients, matrixGroups)
		m.Style, m.GroupedBy = "counted", groups.by
	case len(clients) <= namedRows && len(resources) <= namedColumns:
		m.Style = "named"
	}

	column := map[string]int{}
	for part := range slices.Chunk(resources, blockColumns) {
		var block matrixBlock
		for _, resource := range part {
			column[resource.Name] = len(column)
			block.Resources = append(block.Resources, resource.Name)
		}
		for _, label := range groups.labels {
			block.Rows = append(block.Rows, matrixRow{label, make([]matrixCell, len(part))})
		}
		m.Blocks = append(m.Blocks, block)
	}
	for _, run := range all {
		if at, shown := column[run.resource]; shown {
			m.Blocks[at/blockColumns].Rows[groups.of[run.client]].Cells[at%blockColumns].add(run, m.GroupedBy == "")
		}
	}
	return m
}

func (c *matrixCell) add(run reach, named bool) {
	scopes, clients := &c.Indirect, &c.Indirects
	if run.direct() {
		scopes, clients = &c.Direct, &c.Directs
	}
	if *clients++; named {
		*scopes = run.scopes()
	}
}

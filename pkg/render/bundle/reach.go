package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"realmsync/pkg/audit"
)

// reach is the grants of one client on one resource, side by side in the review's sorted list.
type reach struct {
	client, resource string
	grants           []audit.Grant
}

func (r reach) direct() bool { return r.grants[0].Direct() }

// reaches cuts the grants into runs. A client has up to two on a resource: a direct and an indirect one.
func reaches(grants []audit.Grant) []reach {
	var runs []reach
	for start, end := 0, 1; start < len(grants); end++ {
		first := &grants[start]
		if end == len(grants) || grants[end].Principal != first.Principal || grants[end].Resource != first.Resource || grants[end].Direct() != first.Direct() {
			runs, start = append(runs, reach{first.Principal, first.Resource, grants[start:end]}), end
		}
	}
	return runs
}

// scopes names each scope once, with a mark on those that a role gates for users.
func (r reach) scopes() []string {
	var scopes []string
	for i, g := range r.grants {
		if g.Scope != "" && (i == 0 || g.Scope != r.grants[i-1].Scope) {
			scopes = append(scopes, g.Scope+choose(len(g.Gate) > 0, "*", ""))
		}
	}
	if scopes == nil {
		return []string{"(audience only)"}
	}
	return scopes
}

// grouping puts clients into a few groups, for pictures that have no room for each.
type grouping struct {
	labels []string
	of     map[string]int
	by     string
}

// groupClients groups by owner. Where owners say too little, it cuts the sorted clients into ranges.
func groupClients(clients []audit.Client, most int) grouping {
	g := grouping{of: make(map[string]int, len(clients)), by: "owner"}
	owned := map[string][]audit.Client{}
	for _, c := range clients {
		owner := cmp.Or(c.Owner, "no owner on record")
		owned[owner] = append(owned[owner], c)
	}
	add := func(label string, members []audit.Client) {
		for _, c := range members {
			g.of[c.ID] = len(g.labels)
		}
		g.labels = append(g.labels, fmt.Sprintf("%s (%s)", label, number(len(members))))
	}
	if len(owned) >= 3 && len(owned) <= most {
		for _, owner := range slices.Sorted(maps.Keys(owned)) {
			add(owner, owned[owner])
		}
		return g
	}
	g.by = "name"
	for members := range slices.Chunk(clients, (len(clients)+most-1)/most) {
		add(shorten(members[0].ID, 18)+" to "+shorten(members[len(members)-1].ID, 18), members)
	}
	return g
}

// oneEach is the grouping in which each client stands alone.
func oneEach(clients []audit.Client) grouping {
	g := grouping{of: make(map[string]int, len(clients))}
	for i, c := range clients {
		g.of[c.ID], g.labels = i, append(g.labels, c.ID)
	}
	return g
}

// shorten keeps the end of a name, where the names of one estate differ.
func shorten(name string, most int) string {
	if runes := []rune(name); len(runes) > most {
		return "…" + string(runes[len(runes)-most+1:])
	}
	return name
}

package audit

import (
	"cmp"
	"slices"

	"realmsync/pkg/access"
)

// otherScopes stands in for the resource of scopes that the configuration gives to none.
const otherScopes = "(other scopes)"

func grants(model *access.Model, clients []Client, declared declarations) []Grant {
	var direct []Grant
	indirect := make([][]Grant, 1, len(clients)+1)
	for _, c := range clients {
		all := model.GrantsOf(c.ID)
		reached := make([]Grant, 0, len(all))
		for _, g := range all {
			row := Grant{
				Principal: c.ID, Owner: c.Owner, Resource: cmp.Or(g.Resource, otherScopes), Scope: g.Scope,
				Through: g.Through, For: g.For, Gate: g.Gate, Declared: declared.answer(declared.grants(g)),
			}
			if g.Direct() {
				direct = append(direct, row)
			} else {
				reached = append(reached, row)
			}
		}
		indirect = append(indirect, reached)
	}
	indirect[0] = direct
	return slices.Concat(indirect...)
}

func edges(model *access.Model, declared declarations) []Edge {
	var rows []Edge
	for _, calls := range model.Edges() {
		for _, callee := range calls.Callees {
			rows = append(rows, Edge{Caller: calls.Client, Callee: callee, Declared: declared.answer(declared.calls(calls.Client, callee))})
		}
	}
	return rows
}

func resources(model *access.Model, grants []Grant) []Resource {
	var rows []Resource
	for _, resource := range model.Resources() {
		rows = append(rows, Resource(resource))
	}
	slices.SortFunc(rows, func(a, b Resource) int { return cmp.Compare(a.Name, b.Name) })
	var others []string
	for _, g := range grants {
		if g.Resource == otherScopes && g.Direct() {
			others = append(others, g.Scope)
		}
	}
	if slices.Sort(others); others != nil {
		rows = append(rows, Resource{Name: otherScopes, Scopes: slices.Compact(others)})
	}
	return rows
}

package render

import (
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
)

// How much of a long answer is spelled out. JSON has all of it.
const (
	accessItemsShown = 50
	namesShown       = 6
)

// Access says who gains and who loses what, draws the calls that change, and lists the consequences.
func Access(d access.Difference) Document {
	if d.Empty() {
		return nil
	}
	document := Document{Heading("Access")}
	if shifts := slices.Concat(shiftList(d, gain), shiftList(d, loss)); len(shifts) > 0 {
		document = append(document, shifts)
	} else {
		document = append(document, Say("No client gains or loses a scope, an audience or a call."))
	}
	if graph := changedGraph(d); graph != "" {
		document = append(document, Listing{Language: "mermaid", Text: graph})
	}
	return append(document, accessNotices(d)...)
}

// AccessLines gives the gains, losses and consequences as plain sentences, for a commit message.
func AccessLines(d access.Difference) []string {
	var lines []string
	for _, way := range []direction{gain, loss} {
		for _, s := range statements(d, way) {
			parts := []string{s.line.String()}
			for _, line := range s.below {
				parts = append(parts, line.String())
			}
			lines = append(lines, strings.Join(parts, "; "))
		}
	}
	for _, notice := range d.Notices {
		lines = append(lines, noticeLine(notice, d.Names).String())
	}
	if len(lines) > accessItemsShown {
		lines = append(lines[:accessItemsShown], "and "+Count(len(lines)-accessItemsShown, "more change")+" of access")
	}
	return lines
}

// direction holds the words for a gain or for a loss.
type direction struct {
	mark        Span
	verb        string // for one; many drop the final s
	call, reach string
}

var (
	gain = direction{Plus, "gains", "can now call", "now reach"}
	loss = direction{Minus, "loses", "can no longer call", "no longer reach"}
)

// statement is one gain or loss, with what follows from it.
type statement struct {
	line  Line
	cause access.Cause
	below []Line
}

func shiftList(d access.Difference, way direction) List {
	var list List
	for _, s := range statements(d, way) {
		item := Item{Mark: way.mark, Line: located(s.line, s.cause)}
		for _, line := range s.below {
			item.Below = append(item.Below, Item{Line: line})
		}
		list = append(list, item)
	}
	return shortened(list)
}

func shortened(list List) List {
	if len(list) <= accessItemsShown {
		return list
	}
	rest := Say("and %s more: %s lists them", len(list)-accessItemsShown, Code("--format json"))
	return append(list[:accessItemsShown:accessItemsShown], Item{Mark: list[accessItemsShown].Mark, Line: rest})
}

func located(line Line, cause access.Cause) Line { return at(line, cause.Position) }

func statements(d access.Difference, way direction) []statement {
	shift := d.Gains
	if way == loss {
		shift = d.Losses
	}
	// Indirect reach is told under the direct change that it leads to, if there is one.
	type held struct {
		client string
		right  access.Right
	}
	leadingTo := map[held]access.IndirectShift{}
	for _, indirect := range shift.Indirect {
		through := indirect.Routes[0].Through
		leadingTo[held{through[len(through)-1], indirect.Right}] = indirect
	}
	var all []statement
	told := map[access.Right]bool{}
	for _, grants := range runs(shift.Direct, sameStatement) {
		s := statement{line: directLine(grants, way, d.Names), cause: grants[0].Cause}
		if through := grants[0].Through; len(through) > 0 {
			s.below = append(s.below, Say("it still reaches %s through %s", pronoun(len(grants)), chainOf(through, d.Names)))
		}
		var indirects []access.IndirectShift
		for _, grant := range grants {
			if indirect, ok := leadingTo[held{grant.Client, grant.Right}]; ok {
				indirects, told[grant.Right] = append(indirects, indirect), true
			}
		}
		for _, same := range runs(indirects, sameRoutes) {
			what := rightsOf(same)
			if len(same) == len(grants) {
				what = Say(pronoun(len(same)))
			}
			s.below = append(s.below, indirectLine(same[0], what, way, d.Names))
		}
		all = append(all, s)
	}
	for _, calls := range shift.Calls {
		all = append(all, statement{line: Say("%s %s %s", Code(d.Names.Of(calls.Client)), way.call, clientsOf(calls.Callees, d.Names)), cause: calls.Cause})
	}
	untold := slices.DeleteFunc(slices.Clone(shift.Indirect), func(indirect access.IndirectShift) bool { return told[indirect.Right] })
	for _, same := range runs(untold, sameRoutes) {
		all = append(all, statement{line: indirectLine(same[0], rightsOf(same), way, d.Names)})
	}
	for _, people := range shift.People {
		all = append(all, statement{line: peopleLine(people, way), cause: people.Cause})
	}
	return all
}

// runs splits a list where neighbours differ.
func runs[T any](items []T, same func(a, b T) bool) [][]T {
	var split [][]T
	for start, i := 0, 1; i <= len(items); i++ {
		if i == len(items) || !same(items[start], items[i]) {
			split, start = append(split, items[start:i]), i
		}
	}
	return split
}

func sameStatement(a, b access.Grant) bool {
	return a.Client == b.Client && a.Resource == b.Resource && a.For == b.For && slices.Equal(a.Through, b.Through)
}

func sameRoutes(a, b access.IndirectShift) bool {
	return a.Count == b.Count && slices.EqualFunc(a.Routes, b.Routes, func(x, y access.Route) bool {
		return x.Client == y.Client && x.Itself == y.Itself && slices.Equal(x.Through, y.Through)
	})
}

func directLine(grants []access.Grant, way direction, names access.Names) Line {
	rights := make([]Line, len(grants))
	for i, grant := range grants {
		if rights[i] = rightOf(grant.Right); len(grant.Gate) > 0 && grant.User && way == gain {
			rights[i] = Say("%s (for holders of %s)", rights[i], codeList(grant.Gate, "or"))
		}
	}
	line := Say("%s %s %s", Code(names.Of(grants[0].Client)), way.verb, joined(rights, 0, "and"))
	if grants[0].Itself {
		return Say("%s, %s", line, forWhom(grants[0].For))
	}
	return line
}

func forWhom(whom access.For) string {
	switch {
	case whom.User && whom.Itself:
		return "for users and for itself"
	case whom.Itself:
		return "for itself"
	}
	return "for users"
}

func indirectLine(shift access.IndirectShift, what Line, way direction, names access.Names) Line {
	verb := way.reach
	if shift.Count == 1 {
		verb += "es"
	}
	oneWay := len(runs(shift.Routes, func(a, b access.Route) bool { return slices.Equal(a.Through, b.Through) })) == 1 && shift.Count == len(shift.Routes)
	clients := make([]Line, len(shift.Routes))
	for i, route := range shift.Routes {
		if clients[i] = (Line{Code(names.Of(route.Client))}); route.Itself {
			clients[i] = Say("%s acting for itself", clients[i])
		}
		if !oneWay {
			clients[i] = Say("%s (through %s)", clients[i], chainOf(route.Through, names))
		}
	}
	line := Say("%s %s %s", joined(clients, shift.Count-len(clients), "and"), verb, what)
	if oneWay {
		return Say("%s through %s", line, chainOf(shift.Routes[0].Through, names))
	}
	return line
}

func peopleLine(shift access.PeopleShift, way direction) Line {
	who, verb := holderOf(shift.Holder), way.verb
	if kind := shift.Holder.Kind; kind != realm.KindUser {
		verb = strings.TrimSuffix(verb, "s")
	}
	var what []Line
	if len(shift.Scopes) > 0 {
		what = append(what, codeList(shift.Scopes, "and"))
	}
	if len(shift.AdminRoles) > 0 {
		what = append(what, Say("%s (%s)", Strong(Count(len(shift.AdminRoles), "admin role")), codeList(shift.AdminRoles, "and")))
	}
	via := shift.Via
	if len(shift.Scopes) == 0 && len(via) > 0 {
		via = via[:len(via)-1] // the admin role itself
	}
	return Say("%s %s %s%s", who, verb, joined(what, 0, "and"), viaOf(via))
}

func holderOf(holder realm.Ref) Line {
	switch holder.Kind {
	case realm.KindRealm:
		return Line{Strong("all new users")}
	case realm.KindGroup:
		return Say("members of %s", Code(holder.Name))
	case realm.KindUser:
		return Say("user %s", Code(holder.Name))
	}
	return Say("holders of %s", Code(holder.Name))
}

func viaOf(steps []realm.Ref) Line {
	if len(steps) == 0 {
		return nil
	}
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.Name
	}
	return Say(", through %s", chainOf(names, nil))
}

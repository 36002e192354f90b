package access

import (
	"maps"
	"slices"
)

// Compare tells who gains and who loses from one realm to another, and what follows from it.
func Compare(before, after *Model) Difference {
	gains, losses := newComparison(after, before), newComparison(before, after)
	d := Difference{Gains: gains.shift(), Losses: losses.shift(), Names: sharedNames(before, after)}
	losses.addRemainingRoutes(d.Losses.Direct)
	d.Notices, d.Steps = notices(before, after, d.Gains), after.steps(d.Gains)
	return d
}

// sharedNames returns the declared names of both realms, without any that would stand for two clients.
func sharedNames(before, after *Model) Names {
	names, uses := before.Names(), map[string]int{}
	maps.DeleteFunc(names, func(id, _ string) bool { return after.clientNamed[id] != nil })
	maps.Copy(names, after.Names())
	for _, name := range names {
		uses[name]++
	}
	maps.DeleteFunc(names, func(_, name string) bool {
		return uses[name] > 1 || before.clientNamed[name] != nil || after.clientNamed[name] != nil
	})
	return names
}

// comparison finds what one model has and another lacks.
type comparison struct {
	has, lacks *Model
	// For each index in has, the same thing's index in lacks, or -1.
	rights, clients []int
}

func newComparison(has, lacks *Model) comparison {
	k := comparison{has: has, lacks: lacks, rights: make([]int, len(has.rights)), clients: make([]int, len(has.clients))}
	// A right is the same under another resource's name: the tables of the two sides may differ.
	positions := make(map[Right]int, len(lacks.rights))
	for i, right := range lacks.rights {
		positions[Right{Audience: right.Audience, Scope: right.Scope}] = i + 1
	}
	for i, right := range has.rights {
		k.rights[i] = positions[Right{Audience: right.Audience, Scope: right.Scope}] - 1
	}
	for i, c := range has.clients {
		k.clients[i] = -1
		if other := lacks.clientNamed[c.id]; other != nil {
			k.clients[i] = other.index
		}
	}
	return k
}

func (k comparison) shift() Shift {
	shift := Shift{Direct: []Grant{}, Calls: []CallShift{}, People: k.people()}
	for _, c := range k.has.clients {
		shift.Direct = append(shift.Direct, k.direct(c)...)
		if calls := k.calls(c); len(calls.Callees) > 0 {
			shift.Calls = append(shift.Calls, calls)
		}
	}
	shift.Indirect = k.indirect(shift.Direct)
	return shift
}

func (k comparison) direct(c *client) []Grant {
	other := k.lacks.clientNamed[c.id]
	var grants []Grant
	at := map[int]int{}
	for _, how := range modes {
		s := k.has.subjectOf(c, how)
		held := k.lacks.direct(other, k.lacks.subjectOf(other, how))
		for i := range k.has.direct(c, s).rights.all() {
			right := k.has.rights[i]
			if held.rights.has(k.rights[i]) && (how == forItself || !k.ungated(c, other, i)) || k.onlyRelabelled(other, how, i) {
				continue
			}
			if _, seen := at[i]; !seen {
				src := k.has.sourceOf(c, s, right)
				at[i] = len(grants)
				grants = append(grants, Grant{Client: c.id, Right: right, Gate: src.gate(), Cause: k.blame(c, how, src, right)})
			}
			grants[at[i]].set(how)
		}
	}
	slices.SortFunc(grants, func(a, b Grant) int { return compareRights(a.Right, b.Right) })
	return grants
}

// ungated reports whether an audience that needs a role on the other side needs none here, by another scope or mapper.
// A gate that one scope gains or loses has a notice instead.
func (k comparison) ungated(c, other *client, i int) bool {
	right := k.has.rights[i]
	if right.Audience == "" || !slices.Contains(k.has.compile(c).open.rights, i) || slices.Contains(k.lacks.compile(other).open.rights, k.rights[i]) {
		return false
	}
	return k.has.sourceOf(c, k.has.anyone, right).scope.ref != k.lacks.sourceOf(other, k.lacks.anyone, right).scope.ref
}

// onlyRelabelled reports whether the other side's tokens carry the same scope or audience, without its being a right
// there: it is in no resource table, or it names a client that exchanges tokens.
func (k comparison) onlyRelabelled(other *client, how mode, i int) bool {
	s := k.lacks.subjectOf(other, how)
	if k.rights[i] >= 0 || s == nil {
		return false
	}
	right := k.has.rights[i]
	if right.Scope != "" {
		sc := k.lacks.scopeNamed[right.Scope]
		return other.links(sc) && sc.inToken && s.passes(sc)
	}
	return k.lacks.sourceOf(other, s, right).scope != nil
}

func (k comparison) calls(c *client) CallShift {
	shift, held := CallShift{Calls: Calls{Client: c.id}}, k.lacks.callsOf(k.lacks.clientNamed[c.id])
	for i := range k.has.callsOf(c).all() {
		if !held.has(k.clients[i]) {
			shift.Callees = append(shift.Callees, k.has.clients[i].id)
		}
	}
	if len(shift.Callees) == 0 {
		return shift
	}
	callee := k.has.clientNamed[shift.Callees[0]]
	if other := k.lacks.clientNamed[callee.id]; other != nil && !other.canExchange() && held != nil {
		shift.Cause = blameSetting(callee, other, []string{"attributes", exchangeAttribute})
		return shift
	}
	how, right := forItself, Right{Audience: callee.id}
	if c.actsForUser() {
		how = forUser
	}
	shift.Cause = k.blame(c, how, k.has.sourceOf(c, k.has.subjectOf(c, how), right), right)
	return shift
}

package diff

import (
	"cmp"
	"slices"

	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// comparison is one run of Compare.
type comparison struct {
	before, after *normal.Realm
	skips         *skips
	result        Result
	ref           realm.Ref    // of the object being walked
	left, right   realm.Object // its two sides
	hidden        [][]string
}

// Compare returns how after differs from before. An ignore pattern has the form kind/name, in which * stands
// for any text. What a pattern or a gap of either realm covers is listed as not compared, and never as a change.
func Compare(before, after *normal.Realm, ignore []string) Result {
	c := &comparison{before: before, after: after, result: Result{Changes: []Change{}, NotCompared: []realm.Gap{}}}
	gaps := slices.Concat(before.Gaps, after.Gaps, before.Behind(after.Gaps), after.Behind(before.Gaps))
	if before.Live || after.Live {
		gaps = slices.Concat(gaps, before.Undecided, after.Undecided)
	}
	c.skips = newSkips(gaps, ignore)
	for _, gap := range gaps {
		gap.Name, gap.Path = c.spelling("", gap.Name), c.shownPath(gap.Path, false)
		c.result.NotCompared = append(c.result.NotCompared, gap)
	}

	left, right := realm.Entries(before.Object), realm.Entries(after.Object)
	for len(left) > 0 || len(right) > 0 {
		kind := firstKind(left, right)
		var l, r []realm.Entry
		l, left = takeKind(left, kind)
		r, right = takeKind(right, kind)
		c.kind(kind, l, r)
	}
	c.sort()
	return c.result
}

func kindRank(kind string) int {
	return slices.IndexFunc(realm.Kinds(), func(k realm.Kind) bool { return k.Name == kind })
}

func firstKind(left, right []realm.Entry) string {
	if len(left) == 0 || len(right) > 0 && kindRank(right[0].Kind) < kindRank(left[0].Kind) {
		return right[0].Kind
	}
	return left[0].Kind
}

func takeKind(entries []realm.Entry, kind string) (taken, rest []realm.Entry) {
	n := 0
	for n < len(entries) && entries[n].Kind == kind {
		n++
	}
	return entries[:n], entries[n:]
}

func entryNames(entries []realm.Entry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Key().Name
	}
	return names
}

func (c *comparison) kind(kind string, left, right []realm.Entry) {
	for _, p := range c.pair(entryNames(left), entryNames(right)) {
		var before, after realm.Object
		if p.right >= 0 {
			c.ref, after = right[p.right].Ref, right[p.right].Object
		}
		if p.left >= 0 && (p.right < 0 || !c.before.Live) {
			c.ref = left[p.left].Ref
		}
		if p.left >= 0 {
			before = left[p.left].Object
		}
		if kind == realm.KindUser && c.isData(p) {
			continue
		}
		if c.skips.ignores(c.ref) || c.skips.ignores(c.shownRef()) {
			c.notCompared(nil, realm.Ignored)
			continue
		}
		var whole bool
		if c.hidden, whole = c.skips.hidden(c.ref); whole {
			continue
		}
		if p.guessed {
			c.notCompared(nil, realm.Unresolved)
		}
		switch {
		case p.left < 0:
			c.report(Change{Action: Create, After: after})
		case p.right < 0:
			c.report(Change{Action: Delete, Before: before})
		default:
			c.left, c.right = before, after
			c.objects(make([]string, 0, 16), before, after)
		}
	}
}

// isData reports whether a user is one that only the live realm has, and who administers nothing.
func (c *comparison) isData(p pair) bool {
	return p.left < 0 && c.after.Live && !c.after.Admins()[c.ref.Name] ||
		p.right < 0 && c.before.Live && !c.after.Live && !c.before.Admins()[c.ref.Name]
}

// againstLive reports whether one side is a file and the other a live realm.
func (c *comparison) againstLive() bool { return c.before.Live != c.after.Live }

// excused reports whether something other than an edit explains a difference from a live realm.
func (c *comparison) excused(change Change) bool {
	before := normal.Side{Realm: c.before, Object: c.left, Value: change.Before}
	after := normal.Side{Realm: c.after, Object: c.right, Value: change.After}
	for _, sides := range [][2]normal.Side{{before, after}, {after, before}} {
		if !sides[1].Realm.Live {
			continue
		}
		if excuse, ok := normal.Excused(c.ref.Kind, change.Path, sides[0], sides[1]); ok {
			if excuse.Reason != "" {
				c.notCompared(excuse.Path, excuse.Reason)
			}
			return true
		}
	}
	return false
}

func (c *comparison) report(change Change) {
	if change.Action == Update && c.excused(change) {
		return
	}
	switch {
	case !c.before.Live && !c.after.Live:
		change.Status = Changed
	case change.Action == Create && c.after.Live:
		change.Status = Extra
	default:
		change.Status = Drift
	}
	field := fieldOf(change.Path, change.Member)
	change.Before, change.After = c.shown(field, change.Before), c.shown(field, change.After)
	change.Ref, change.Path = c.shownRef(), c.shownPath(change.Path, change.Member)
	c.result.Changes = append(c.result.Changes, change)
}

func (c *comparison) notCompared(path []string, reason realm.Reason) {
	c.result.NotCompared = append(c.result.NotCompared, realm.Gap{Ref: c.shownRef(), Path: c.shownPath(path, false), Reason: reason})
}

// Order sorts changes as a Result lists them.
func Order(a, b Change) int {
	if a.Kind != b.Kind {
		return kindRank(a.Kind) - kindRank(b.Kind)
	}
	return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(a.Path, b.Path))
}

func (c *comparison) sort() {
	slices.SortStableFunc(c.result.Changes, Order)
	gapOrder := func(a, b realm.Gap) int {
		return cmp.Or(Order(Change{Ref: a.Ref, Path: a.Path}, Change{Ref: b.Ref, Path: b.Path}), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Detail, b.Detail))
	}
	slices.SortFunc(c.result.NotCompared, gapOrder)
	c.result.NotCompared = slices.CompactFunc(c.result.NotCompared, func(a, b realm.Gap) bool { return gapOrder(a, b) == 0 })
}

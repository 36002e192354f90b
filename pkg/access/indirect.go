package access

import "slices"

// routesShown limits the paths given for one right: indirect reach grows with the square of an estate.
const routesShown = 5

func (k comparison) indirect(direct []Grant) []IndirectShift {
	// A right that the other side does not count as one changes only if it does for some holder.
	changed := newBitset(len(k.has.rights))
	for _, grant := range direct {
		changed.add(k.has.indexOf(grant.Right))
	}
	surplus := k.rightsSurplus()
	shifts := make([]IndirectShift, len(k.has.rights))
	for _, c := range k.has.clients {
		other, counted := k.lacks.clientNamed[c.id], newBitset(len(k.has.rights))
		for _, how := range modes {
			s := k.has.subjectOf(c, how)
			if s == nil {
				continue
			}
			var ways routes
			for i := range surplus(k.has.reach(c, s).rights, k.lacks.reach(other, k.lacks.subjectOf(other, how)).rights).without(k.has.direct(c, s).rights) {
				if counted.has(i) || k.rights[i] < 0 && !changed.has(i) {
					continue
				}
				counted.add(i)
				if shifts[i].Count++; shifts[i].Count > routesShown {
					continue
				}
				if ways.holder == nil {
					ways = k.has.routesFrom(c, s, nil)
				}
				shifts[i].Right = k.has.rights[i]
				shifts[i].Routes = append(shifts[i].Routes, Route{Client: c.id, Through: ways.through(i), Itself: how == forItself})
			}
		}
	}
	return slices.DeleteFunc(shifts, func(shift IndirectShift) bool { return shift.Count == 0 })
}

// rightsSurplus returns a function that subtracts a set of the other model's rights from a set of this one's.
// Rights keep their order, so the sets are compared a word at a time wherever no right was added in between.
func (k comparison) rightsSurplus() func(here, there bitset) bitset {
	unbroken := make([]bool, len(k.rights)/64)
	for word := range unbroken {
		first := k.rights[word*64]
		unbroken[word] = first >= 0
		for i, other := range k.rights[word*64 : word*64+64] {
			unbroken[word] = unbroken[word] && other == first+i
		}
	}
	return func(here, there bitset) bitset {
		surplus := newBitset(len(k.rights))
		for word, members := range here {
			if word < len(unbroken) && unbroken[word] {
				surplus[word] = members &^ there.wordAt(k.rights[word*64])
				continue
			}
			for i := range (bitset{members}).all() {
				if !there.has(k.rights[word*64+i]) {
					surplus.add(word*64 + i)
				}
			}
		}
		return surplus
	}
}

// addRemainingRoutes notes, on each direct loss, a chain of calls by which the client still reaches the right.
func (k comparison) addRemainingRoutes(losses []Grant) {
	var ways routes
	for i, loss := range losses {
		if i == 0 || loss.Client != losses[i-1].Client || loss.For != losses[i-1].For {
			c, how := k.lacks.clientNamed[loss.Client], forItself
			if loss.User {
				how = forUser
			}
			ways = routes{}
			if s := k.lacks.subjectOf(c, how); s != nil {
				ways = k.lacks.routesFrom(c, s, nil)
			}
		}
		losses[i].Through = ways.through(k.rights[k.has.indexOf(loss.Right)])
	}
}

package splice

import (
	"sort"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// pair matches index a of the sequence before with index b of the one after.
type pair struct{ a, b int }

// exactLimit bounds the stretch that is given to Myers' algorithm, whose cost is quadratic.
const exactLimit = 2000

// align returns equal items of two sequences, in rising order. It anchors on the items that occur once in
// each, as a patience diff does, so that its cost stays near linear however much has changed.
func align[T comparable](before, after []T) []pair {
	const rounds = 8
	return alignFrom(nil, before, after, pair{}, rounds)
}

func alignFrom[T comparable](pairs []pair, before, after []T, base pair, rounds int) []pair {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		pairs = append(pairs, base)
		before, after, base = before[1:], after[1:], pair{base.a + 1, base.b + 1}
	}
	suffix := 0
	for ; len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1]; suffix++ {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	if len(before) > 0 && len(after) > 0 {
		anchors, refine := matchMiddle(before, after, rounds)
		from := pair{}
		for _, to := range append(anchors, pair{len(before), len(after)}) {
			if refine {
				pairs = alignFrom(pairs, before[from.a:to.a], after[from.b:to.b], pair{base.a + from.a, base.b + from.b}, rounds-1)
			}
			if to.a < len(before) {
				pairs = append(pairs, pair{base.a + to.a, base.b + to.b})
			}
			from = pair{to.a + 1, to.b + 1}
		}
	}
	for i := range suffix {
		pairs = append(pairs, pair{base.a + len(before) + i, base.b + len(after) + i})
	}
	return pairs
}

// matchMiddle matches sequences that differ at both ends, and says whether the stretches between may match further.
func matchMiddle[T comparable](before, after []T, rounds int) (pairs []pair, refine bool) {
	if rounds > 0 {
		if pairs = longestRising(occurrences(before, after, true)); len(pairs) > 0 {
			return pairs, true
		}
	}
	if pairs = contained(before, after); pairs != nil {
		return pairs, false
	}
	if len(before)+len(after) <= exactLimit {
		return myers(before, after), false
	}
	return longestRising(occurrences(before, after, false)), false
}

// occurrences pairs the nth occurrence of an item in one sequence with its nth in the other.
func occurrences[T comparable](before, after []T, onlyUnique bool) []pair {
	type places struct {
		inAfter        []int
		inBefore, used int
	}
	index := make(map[T]*places, len(before))
	for _, item := range before {
		if index[item] == nil {
			index[item] = &places{}
		}
		index[item].inBefore++
	}
	for j, item := range after {
		if p := index[item]; p != nil {
			p.inAfter = append(p.inAfter, j)
		}
	}
	var pairs []pair
	for i, item := range before {
		if p := index[item]; p.used < len(p.inAfter) && (!onlyUnique || p.inBefore == 1 && len(p.inAfter) == 1) {
			pairs = append(pairs, pair{i, p.inAfter[p.used]})
			p.used++
		}
	}
	return pairs
}

// longestRising keeps the most pairs that do not cross.
func longestRising(pairs []pair) []pair {
	var ends []int // ends[k] is the pair that ends the best run of length k+1
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		k := sort.Search(len(ends), func(k int) bool { return pairs[ends[k]].b > p.b })
		if k > 0 {
			previous[i] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, i)
		}
		ends[k] = i
	}
	run := make([]pair, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		run[k] = pairs[ends[k]]
		if k > 0 {
			ends[k-1] = previous[ends[k]]
		}
	}
	return run
}

// contained matches all of the shorter sequence, or returns nil.
func contained[T comparable](before, after []T) []pair {
	var pairs []pair
	for at := (pair{}); at.a < len(before) && at.b < len(after); {
		switch {
		case before[at.a] == after[at.b]:
			pairs = append(pairs, at)
			at = pair{at.a + 1, at.b + 1}
		case len(before) < len(after):
			at.b++
		default:
			at.a++
		}
	}
	if len(pairs) < min(len(before), len(after)) {
		return nil
	}
	return pairs
}

func myers[T comparable](before, after []T) []pair {
	codes := map[T]rune{}
	encode := func(items []T) []rune {
		runes := make([]rune, len(items))
		for i, item := range items {
			if codes[item] == 0 {
				codes[item] = rune(len(codes) + 1)
			}
			runes[i] = codes[item]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	var pairs []pair
	var at pair
	for _, part := range differ.DiffMainRunes(encode(before), encode(after), false) {
		for range part.Text {
			if part.Type == diffmatchpatch.DiffEqual {
				pairs = append(pairs, at)
			}
			if part.Type != diffmatchpatch.DiffInsert {
				at.a++
			}
			if part.Type != diffmatchpatch.DiffDelete {
				at.b++
			}
		}
	}
	return pairs
}

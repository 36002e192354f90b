package splice

import (
	"hash/maphash"
	"maps"
	"reflect"
	"slices"

	"realmsync/pkg/realm"
)

// Same is realm.Equal, except that it does not look into what both values share.
func Same(a, b any) bool {
	switch left := a.(type) {
	case realm.Object:
		right, ok := b.(realm.Object)
		return ok && (reflect.ValueOf(left).Pointer() == reflect.ValueOf(right).Pointer() || maps.EqualFunc(left, right, Same))
	case []any:
		right, ok := b.([]any)
		return ok && len(left) == len(right) && (len(left) == 0 || &left[0] == &right[0] || slices.EqualFunc(left, right, Same))
	}
	return a == b
}

// object decides which members stay and where new ones go.
func (e *editor) object(node *Node, have, want realm.Object) {
	members := node.Members()
	keepMerges := e.canKeepMerges(node, want)
	var plan []kept
	stated := map[string]int{} // to the member's last place in plan
	for i := range node.Children {
		child := &node.Children[i]
		_, wanted := want[child.Key]
		switch {
		case child.Merge && keepMerges:
			plan = append(plan, kept{index: i})
		case child.Merge:
		case !wanted:
			if members[child.Key] == child {
				e.remember(child, have[child.Key])
			}
		case members[child.Key] == child:
			stated[child.Key] = len(plan)
			plan = append(plan, kept{index: i, have: have[child.Key], want: want[child.Key]})
		default:
			plan = append(plan, kept{index: i}) // a duplicate that a later member overrides
		}
	}
	plan = append(plan, kept{index: len(node.Children)})
	// A new key follows the last of the keys that generated text would list before it.
	// So its place does not depend on which keys were added earlier.
	slot := 0
	for _, key := range want.WritingOrder() {
		if at, ok := stated[key]; ok {
			slot = max(slot, at+1)
			continue
		}
		if inherited := members[key]; inherited != nil {
			if keepMerges && Same(have[key], want[key]) {
				continue
			}
			e.remember(inherited, have[key])
		}
		if slot < len(plan)-1 && node.Children[plan[slot].index].Merge {
			slot++ // Overrides are written below <<, where every parser honours them.
		}
		plan[slot].preceding = append(plan[slot].preceding, entry{key, want[key]})
	}
	e.rearrange(node, plan)
}

// canKeepMerges reports whether an object's merge keys can stay: what they bring can be overridden, not removed.
func (e *editor) canKeepMerges(node *Node, want realm.Object) bool {
	for i := range node.Children {
		if !node.Children[i].Merge {
			continue
		}
		if e.stale[&node.Children[i]] {
			return false
		}
		for _, from := range node.Children[i].Merged() {
			for key := range from.Members() {
				if _, wanted := want[key]; !wanted {
					return false
				}
			}
		}
	}
	return true
}

// list decides which items stay: those that are unchanged, and between them the objects that keep their name.
func (e *editor) list(node *Node, have, want []any) {
	seed := maphash.MakeSeed()
	hash := func(value any) uint64 { return hashValue(seed, value) }
	name := func(value any) any {
		if object, ok := value.(realm.Object); ok {
			return [1]string{object.Identity()}
		}
		return hash(value)
	}
	var plan []kept
	next := pair{}
	keep := func(at pair) {
		step := kept{index: at.a}
		if at.a < len(have) {
			step.have, step.want = have[at.a], want[at.b]
		}
		for i := next.a; i < at.a; i++ {
			e.remember(&node.Children[i], have[i])
		}
		for _, value := range want[next.b:at.b] {
			step.preceding = append(step.preceding, entry{value: value})
		}
		plan, next = append(plan, step), pair{at.a + 1, at.b + 1}
	}
	for _, equal := range append(align(each(have, hash), each(want, hash)), pair{len(have), len(want)}) {
		from := next
		for _, named := range align(each(have[from.a:equal.a], name), each(want[from.b:equal.b], name)) {
			keep(pair{from.a + named.a, from.b + named.b})
		}
		keep(equal)
	}
	e.rearrange(node, plan)
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// hashValue only guides matching: items that it pairs are still compared.
func hashValue(seed maphash.Seed, value any) uint64 {
	var sum uint64
	switch v := value.(type) {
	case realm.Object:
		for key, child := range v {
			sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, key), hashValue(seed, child)})
		}
	case []any:
		for _, item := range v {
			sum = maphash.Comparable(seed, [2]uint64{sum, hashValue(seed, item)})
		}
	case string:
		sum = maphash.String(seed, v)
	case realm.Secret:
		sum = maphash.Comparable(seed, v)
	default:
		sum = maphash.String(seed, realm.Text(v)) + 1
	}
	return sum
}

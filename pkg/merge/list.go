package merge

import (
	"maps"
	"slices"

	"realmsync/pkg/realm"
)

// standing is what an item of a list in the file is to the merge.
type standing int

const (
	foreign standing = iota // hand-written: left as it is
	sorted                  // managed: it holds a place among the managed items
	pinned                  // adopted where it stands: rewritten, and never moved
	dropped                 // adopted just now: it leaves its place for a sorted one
)

// mergeList puts the wanted objects, by name, in place of a list's managed items.
//
// The managed items keep the places that they hold, in sorted order. A new one goes before the first with a
// greater name, else after the last, else at the end. So the result does not depend on the order of arrival.
func mergeList(list []any, wanted map[string]realm.Object, classify func(realm.Object) (string, standing)) []any {
	unplaced := maps.Clone(wanted)
	var kept []any // with a gap at each place of a sorted item
	var survivors []string
	isGap := map[int]bool{}
	for _, item := range list {
		object, _ := item.(realm.Object)
		name, is := classify(object)
		replacement, isWanted := unplaced[name]
		switch {
		case is == foreign:
			kept = append(kept, item)
		case is == pinned && isWanted:
			kept = append(kept, replacement)
			delete(unplaced, name)
		case is == sorted && isWanted:
			isGap[len(kept)] = true
			kept, survivors = append(kept, nil), append(survivors, name)
			delete(unplaced, name)
		}
	}
	slices.Sort(survivors)
	arrivals := slices.Sorted(maps.Keys(unplaced))
	merged := make([]any, 0, len(kept)+len(arrivals))
	admit := func(goesFirst func(name string) bool) {
		for ; len(arrivals) > 0 && goesFirst(arrivals[0]); arrivals = arrivals[1:] {
			merged = append(merged, wanted[arrivals[0]])
		}
	}
	everyone := func(string) bool { return true }
	for i, item := range kept {
		if !isGap[i] {
			merged = append(merged, item)
			continue
		}
		admit(func(name string) bool { return name < survivors[0] })
		merged = append(merged, wanted[survivors[0]])
		if survivors = survivors[1:]; len(survivors) == 0 {
			admit(everyone)
		}
	}
	admit(everyone)
	return merged
}

// setList stores a merged list. It adds no key for an empty one, and takes away the key of one that it emptied.
func setList(holder realm.Object, key string, list []any) {
	if len(list) > 0 {
		holder[key] = list
	} else if len(holder.List(key)) > 0 {
		delete(holder, key)
	}
}

// dropClientRoleMappings takes the entries of the chosen holders out of clientScopeMappings.
func dropClientRoleMappings(document realm.Object, isChosen func(holder realm.Ref) bool) {
	const key = "clientScopeMappings"
	byClient := maps.Clone(document.Object(key))
	if len(byClient) == 0 {
		return
	}
	for client := range byClient {
		setList(byClient, client, slices.DeleteFunc(slices.Clone(byClient.List(client)), func(item any) bool {
			mapping, _ := item.(realm.Object)
			return isChosen(realm.MappingHolder(mapping))
		}))
	}
	document[key] = byClient
}

// withID carries over an id that the file states, since a new one would be another object to Keycloak.
func withID(generated, existing realm.Object) realm.Object {
	if existing.Has("id") {
		generated["id"] = existing["id"]
	}
	return generated
}

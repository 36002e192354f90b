package pull

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

const (
	authorization = "authorizationSettings"
	executions    = "authenticationExecutions"
)

// edit makes a change at a path of names in a stated object. implied is that object as the import makes it.
func (e *editor) edit(object, implied realm.Object, path []string, t task) {
	key := path[0]
	if text, isText := object[key].(string); isText && realm.HasVariable(text) {
		e.refusal = holdsPlaceholder
		return
	}
	impliedList, isList := implied[key].([]any)
	isList = isList || len(path) == 2 && t.Member || len(path) == 2 && isItem(t) || object.List(key) != nil
	isOrder := len(path) == 1 && len(impliedList) > 1 && !t.Member && sameNames(t)
	switch {
	case len(path) == 1 && !isOrder:
		e.set(object, key, t)
	case !isList:
		e.edit(object.Child(key), implied.Object(key), path[1:], t)
	default:
		// A list is stated whole or not at all.
		if !object.Has(key) {
			object[key] = e.written(append([]any{}, impliedList...))
		} else if _, ok := object[key].([]any); !ok {
			object[key] = []any{object[key]}
		}
		if isOrder {
			reorder(object, key, realm.Object{"": t.After}.Texts(""))
		} else {
			e.editList(object, key, impliedList, path[1:], t)
		}
	}
}

// isItem reports whether a change adds or removes an object in a list. Other objects change field by field.
func isItem(t task) bool {
	_, added := t.After.(realm.Object)
	_, removed := t.Before.(realm.Object)
	return added || removed
}

// sameNames spots a change of order, which has the names of a list's items on both sides.
func sameNames(t task) bool {
	sides := realm.Object{"before": t.Before, "after": t.After}
	return len(sides.List("before")) > 1 && len(sides.List("after")) > 1
}

func (e *editor) set(object realm.Object, key string, t task) {
	_, wasText := t.Before.(string)
	switch {
	case t.After != nil && anyText(object[key], realm.HasVariable):
		e.refusal = holdsPlaceholder
	case holdsSecret(t.After):
		e.setSecret(object, key, t)
	case key == authorization && t.After != nil:
		object[key] = realm.Object{}
	case t.After != nil:
		object[key] = e.written(t.After)
	case key != authorization && anyText(object[key], realm.HasVariable):
		e.refusal = holdsPlaceholder
	case object.Has(key) || !wasText:
		delete(object, key)
	default:
		// The import supplies it, unless it is stated as empty.
		object[key] = ""
	}
}

func (e *editor) editList(object realm.Object, key string, implied []any, path []string, t task) {
	list := object.List(key)
	if len(path) == 1 && t.Before == nil {
		item := e.written(t.After)
		if step, ok := item.(realm.Object); ok && key == executions {
			step["priority"] = priority(lastPriority(object.Objects(key)) + 10)
		}
		object[key] = append(list, item)
		return
	}
	var impliedItem realm.Object
	if i := find(implied, path[0]); i >= 0 {
		impliedItem, _ = implied[i].(realm.Object)
	}
	i := find(list, path[0])
	switch {
	case i < 0 && slices.ContainsFunc(list, func(item any) bool { return realm.HasVariable(realm.ItemName(item)) }),
		i >= 0 && len(path) == 1 && realm.HasVariable(path[0]):
		e.refusal = holdsPlaceholder
	case i < 0 && len(path) > 1 && impliedItem != nil:
		object[key] = append(list, e.written(impliedItem))
	case i < 0:
	case len(path) > 1:
		if item, ok := list[i].(realm.Object); ok {
			e.edit(item, impliedItem, path[1:], t)
		}
	case isItem(t) && realm.Text(list[i]) == "":
		// It stays until the round ends, so that the numbers of its namesakes hold.
		discard(list[i].(realm.Object))
	default:
		object[key] = slices.Delete(list, i, i+1)
	}
}

// find returns the index of the item with a name, as it is written or else as Keycloak would spell it.
func find(list []any, name string) int {
	if i := realm.IndexOf(list, name); i >= 0 {
		return i
	}
	loose := func(text string) string { return realm.ScopeName(strings.ToLower(strings.Trim(text, "/ "))) }
	return slices.IndexFunc(list, func(item any) bool { return loose(realm.ItemName(item)) == loose(name) })
}

func reorder(object realm.Object, key string, order []string) {
	list := object.List(key)
	type ranked struct {
		rank int
		item any
	}
	items := make([]ranked, len(list))
	for i, name := range realm.ItemNames(list) {
		items[i] = ranked{slices.Index(order, name), list[i]}
	}
	slices.SortStableFunc(items, func(a, b ranked) int { return a.rank - b.rank })
	var priorities []int
	for i := range items {
		list[i] = items[i].item
		step, _ := list[i].(realm.Object)
		n, _ := step.Int("priority")
		priorities = append(priorities, n)
	}
	if key != executions {
		return
	}
	// The steps swap the numbers that they have, as far as those differ.
	slices.Sort(priorities)
	for i, step := range object.Objects(key) {
		if i > 0 && priorities[i] <= priorities[i-1] {
			priorities[i] = priorities[i-1] + 10
		}
		step["priority"] = priority(priorities[i])
	}
}

func lastPriority(steps []realm.Object) int {
	last := 0
	for _, step := range steps {
		n, _ := step.Int("priority")
		last = max(last, n)
	}
	return last
}

func priority(n int) json.Number { return json.Number(strconv.Itoa(n)) }

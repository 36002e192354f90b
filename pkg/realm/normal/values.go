package normal

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

// These functions change a draft's own copy of the realm in place. Each leaves a value of an unexpected type
// as it is, since that may be a placeholder.

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// fill gives an object the template's fields that it lacks, and the template's types to those that it has.
func fill(object, template realm.Object) {
	for key, like := range template {
		if stated := object[key]; stated == nil || stated == "" {
			object[key] = realm.CloneValue(like)
		} else {
			object[key] = typedLike(like, stated)
		}
	}
}

// typedLike reads a value as Keycloak's JSON parser does, which takes "true" for true and 5 for "5".
func typedLike(like, value any) any {
	text := realm.Text(value)
	switch like.(type) {
	case bool:
		if strings.EqualFold(text, "true") || text == "1" {
			return true
		} else if strings.EqualFold(text, "false") || text == "0" {
			return false
		}
	case json.Number:
		if n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(text), ".0")); err == nil {
			return number(n)
		}
	case string:
		return asText(value)
	}
	return value
}

func asText(value any) any {
	switch value.(type) {
	case bool, json.Number:
		return realm.Text(value)
	}
	return value
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case realm.Object:
		return len(v) == 0
	}
	return value == nil || value == ""
}

func drop(object realm.Object, keys ...string) {
	for _, key := range keys {
		delete(object, key)
	}
}

// textFields hold text in every kind, though YAML makes it easy to write a number there.
var textFields = []string{"clientId", "username", "name", "alias", "description", "displayName", "firstName", "lastName"}

// settle is the last step for every object: it removes the id, nulls, and all empty fields but the given ones.
func settle(object realm.Object, keep ...string) {
	delete(object, "id")
	for key, value := range object {
		switch value.(type) {
		case bool:
		case json.Number:
			if slices.Contains(textFields, key) {
				object[key] = asText(value)
			}
		default:
			if value == nil || isEmpty(value) && !slices.Contains(keep, key) {
				delete(object, key)
			}
		}
	}
}

func remove(object realm.Object, key string, unwanted func(item any) bool) {
	if list, ok := object[key].([]any); ok {
		object[key] = slices.DeleteFunc(list, unwanted)
	}
}

func has(object realm.Object, key, member string) bool {
	return slices.ContainsFunc(object.List(key), func(item any) bool { return item == member })
}

// tidyTexts makes the object under a key a map of texts, none of them blank.
func tidyTexts(object realm.Object, key string) {
	texts := object.Object(key)
	for name, value := range texts {
		if text, ok := value.(string); value == nil || ok && strings.TrimSpace(text) == "" {
			delete(texts, name)
		} else if !ok {
			texts[name] = asText(value)
		}
	}
}

// tidyTextSets makes the object under a key a map of sets, none of them empty.
func tidyTextSets(object realm.Object, key string) {
	sets := object.Object(key)
	for name, value := range sets {
		if _, ok := value.([]any); !ok {
			sets[name] = []any{value}
		}
		if tidySets(sets, name); isEmpty(sets[name]) {
			delete(sets, name)
		}
	}
}

// tidySets sorts the lists of texts under the keys, and removes blank and repeated members.
func tidySets(object realm.Object, keys ...string) {
	for _, key := range keys {
		list, ok := object[key].([]any)
		if !ok {
			continue
		}
		members := list[:0]
		for _, item := range list {
			if text, ok := item.(string); item != nil && (!ok || strings.TrimSpace(text) != "") {
				members = append(members, asText(item))
			}
		}
		slices.SortStableFunc(members, func(a, b any) int { return cmp.Compare(realm.Text(a), realm.Text(b)) })
		object[key] = slices.CompactFunc(members, realm.Equal)
	}
}

// respell rewrites each text of a list.
func respell(object realm.Object, key string, spell func(string) string) {
	list := object.List(key)
	for i, item := range list {
		if text, ok := item.(string); ok {
			list[i] = spell(text)
		}
	}
}

// respellField rewrites a text, if the object has one under the key.
func respellField(object realm.Object, key string, spell func(string) string) {
	if text, ok := object[key].(string); ok {
		object[key] = spell(text)
	}
}

// tidyEach tidies the objects of a list, and sorts them by name.
func tidyEach(object realm.Object, key string, tidy func(realm.Object)) {
	list := object.List(key)
	for _, item := range list {
		if item, ok := item.(realm.Object); ok {
			tidy(item)
		}
	}
	if len(list) < 2 {
		return
	}
	type named struct {
		name string
		item any
	}
	items := make([]named, len(list))
	for i, item := range list {
		items[i] = named{realm.ItemName(item), item}
	}
	slices.SortStableFunc(items, func(a, b named) int {
		if a.name != b.name {
			return cmp.Compare(a.name, b.name)
		}
		// Namesakes go by their content, so that the server's order cannot matter.
		return cmp.Compare(jsonText(a.item), jsonText(b.item))
	})
	for i := range items {
		list[i] = items[i].item
	}
}

// jsonText encodes a value with sorted keys, for the places where Keycloak keeps JSON inside a text.
func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value of the model can be encoded
	return strings.TrimSuffix(text.String(), "\n")
}

// only removes every field but the given ones.
func only(object realm.Object, keys ...string) {
	maps.DeleteFunc(object, func(key string, _ any) bool { return !slices.Contains(keys, key) })
}

// Package realm is the model that every other package shares: a Keycloak realm as generic JSON,
// in the shape of a realm export. It does no I/O.
package realm

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Object is a JSON object. Its values are nil, bool, json.Number, string, Secret, []any or Object,
// never map[string]any or []string. Accessors are safe on a nil Object and on a value of another type.
//
// A realm that was handed to another package is read-only: change a copy (With, Clone).
type Object map[string]any

// Text returns a scalar as Keycloak would read it into a string, and "" for anything else.
func Text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

// Has reports whether the key is stated with a value other than null.
func (o Object) Has(key string) bool { return o[key] != nil }

// Text returns the scalar under key as text.
func (o Object) Text(key string) string { return Text(o[key]) }

// Bool reports whether the value under key is true or "true".
func (o Object) Bool(key string) bool { return strings.EqualFold(o.Text(key), "true") }

// Int returns the whole number under key, quoted or not.
func (o Object) Int(key string) (int, bool) {
	n, err := strconv.Atoi(o.Text(key))
	return n, err == nil
}

// Object returns the object under key.
func (o Object) Object(key string) Object {
	child, _ := o[key].(Object)
	return child
}

// List returns the list under key.
func (o Object) List(key string) []any {
	list, _ := o[key].([]any)
	return list
}

// Objects returns the objects in the list under key.
func (o Object) Objects(key string) []Object {
	list := o.List(key)
	objects := make([]Object, 0, len(list))
	for _, item := range list {
		if object, ok := item.(Object); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// Texts returns the list under key as text. A lone scalar counts as a list of one.
func (o Object) Texts(key string) []string {
	list, ok := o[key].([]any)
	if !ok {
		if text := o.Text(key); text != "" {
			return []string{text}
		}
		return nil
	}
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = Text(item)
	}
	return texts
}

// Attribute returns an entry of "attributes". Roles, groups and users hold lists there: it returns the first item.
func (o Object) Attribute(name string) string {
	value := o.Object("attributes")[name]
	if list, ok := value.([]any); ok && len(list) > 0 {
		return Text(list[0])
	}
	return Text(value)
}

// Keys returns the keys in sorted order.
func (o Object) Keys() []string { return slices.Sorted(maps.Keys(o)) }

// With returns a shallow copy in which key has the given value.
func (o Object) With(key string, value any) Object {
	changed := make(Object, len(o)+1)
	maps.Copy(changed, o)
	changed[key] = value
	return changed
}

// Append adds items to the list under key, in place.
func (o Object) Append(key string, items ...any) { o[key] = append(o.List(key), items...) }

// Child returns the object below some keys, and makes in place those that are missing.
// A value of another type may be a placeholder: it stays, and the result is then no part of o.
func (o Object) Child(keys ...string) Object {
	for _, key := range keys {
		if o[key] == nil {
			o[key] = Object{}
		}
		if o = o.Object(key); o == nil {
			return Object{}
		}
	}
	return o
}

// ListOf turns a typed slice into a JSON list, never nil.
func ListOf[T string | Object](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Clone returns a deep copy.
func (o Object) Clone() Object {
	if o == nil {
		return nil
	}
	copied := make(Object, len(o))
	for key, value := range o {
		copied[key] = CloneValue(value)
	}
	return copied
}

// CloneValue returns a deep copy of any JSON value.
func CloneValue(value any) any {
	switch v := value.(type) {
	case Object:
		return v.Clone()
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = CloneValue(item)
		}
		return copied
	}
	return value
}

// Equal reports whether two JSON values are the same, list order and secrets included.
func Equal(a, b any) bool {
	switch left := a.(type) {
	case Object:
		right, ok := b.(Object)
		return ok && maps.EqualFunc(left, right, Equal)
	case []any:
		right, ok := b.([]any)
		return ok && slices.EqualFunc(left, right, Equal)
	}
	return a == b
}

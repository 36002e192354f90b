package catalogue

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
)

// call is a request below the realm. In its path and body, <kind|name|step|…> stands for that object's id.
type call struct {
	method, path, body string
	merges             bool   // the body holds only the fields to change in what a GET returns
	item               string // the GET returns the steps of a flow: take the one of this provider or name
	then               string // after the item's id, where the request goes to that execution
}

func post(path, body string) call   { return call{method: http.MethodPost, path: path, body: body} }
func put(path, body string) call    { return call{method: http.MethodPut, path: path, body: body} }
func remove(path, body string) call { return call{method: http.MethodDelete, path: path, body: body} }

func patch(path, fields string) call {
	return call{method: http.MethodPut, path: path, body: fields, merges: true}
}

// step aims a call at one step of a flow. A path of its own goes below /authentication/executions/ID.
func (c call) step(flow, item string) call {
	c.then, c.path, c.item = c.path, "/authentication/flows/"+strings.ReplaceAll(flow, " ", "%20")+"/executions", item
	return c
}

func (c call) gives(changes ...string) Edit { return Edit{call: c, Want: changes} }

var reference = regexp.MustCompile(`<[^<>]+>`)

// Apply makes the edit, given the last reading of the realm.
func (e Edit) Apply(t testing.TB, server *kctest.Server, reading realm.Object) {
	t.Helper()
	index := realm.NewIndex(reading)
	withIDs := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(found string) string {
			steps := strings.Split(strings.Trim(found, "<>"), "|")
			object, _ := index.Value(realm.Ref{Kind: steps[0], Name: steps[1]}, steps[2:]).(realm.Object)
			if object == nil {
				t.Fatalf("the realm has no %s", found)
			}
			return cmp.Or(object.Text("id"), object.Text("_id"))
		})
	}
	top := "/" + reading.Text("realm")
	path := top + withIDs(e.path)
	var body any
	if e.body != "" {
		body = []byte(withIDs(e.body))
	}
	var current any
	if e.merges || e.item != "" {
		current = server.Get(t, path)
	}
	if e.item != "" {
		execution := findStep(t, current, e.item)
		if current = execution; !e.merges {
			path = top + "/authentication/executions/" + execution.Text("id") + e.then
		}
	}
	if e.merges {
		fields, err := realm.Decode(body.([]byte))
		if err != nil {
			t.Fatal(err)
		}
		body = merged(current, fields)
	}
	server.Must(t, e.method, path, body)
}

func findStep(t testing.TB, steps any, item string) realm.Object {
	for _, execution := range (realm.Object{"steps": steps}).Objects("steps") {
		if execution.Text("providerId") == item || execution.Text("displayName") == item {
			return execution
		}
	}
	t.Fatalf("the flow has no step %s", item)
	return nil
}

// merged lays fields over a value. An object laid over a list changes, adds or (with null) removes items by name.
func merged(value, fields any) any {
	patch, isObject := fields.(realm.Object)
	if !isObject {
		return fields
	}
	if list, isList := value.([]any); isList {
		result := []any{}
		for _, item := range list {
			change, named := patch[realm.ItemName(item)]
			if delete(patch, realm.ItemName(item)); !named {
				result = append(result, item)
			} else if change != nil {
				result = append(result, merged(item, change))
			}
		}
		for _, name := range patch.Keys() {
			result = append(result, patch[name])
		}
		return result
	}
	object, _ := value.(realm.Object)
	for key, field := range patch {
		if object = object.With(key, merged(object[key], field)); field == nil {
			delete(object, key)
		}
	}
	if object == nil {
		return patch
	}
	return object
}

package realmfile

import (
	"slices"
	"strings"
	"testing"

	"realmsync/pkg/realm"
)

// failer is what testing.T, testing.B and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, name, text string) *File {
	t.Helper()
	file, err := Parse(name, []byte(text), "")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return file
}

func rewrite(t failer, file *File, want realm.Object) *File {
	t.Helper()
	edited, err := file.Rewrite(want)
	if err != nil {
		t.Fatalf("%v\nwant %v\n%s", err, want, file.Bytes())
	}
	return edited
}

func decode(t testing.TB, text string) realm.Object {
	t.Helper()
	value, err := realm.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return realm.Seal(value, nil).(realm.Object)
}

// withAgent adds what a declaration would: a client, a scope, a role, a user and a gate, each before the first later name.
func withAgent(document realm.Object, name string) realm.Object {
	insert := func(parent realm.Object, key string, item realm.Object) realm.Object {
		if _, isText := parent[key].(string); isText {
			return parent // a placeholder stands for the list
		}
		list := parent.List(key)
		at := slices.IndexFunc(list, func(other any) bool { return other.(realm.Object).Identity() > name })
		if at < 0 {
			at = len(list)
		}
		return parent.With(key, slices.Insert(slices.Clone(list), at, any(item)))
	}
	document = insert(document, "clients", realm.Object{
		"clientId": name, "enabled": true, "secret": "${" + strings.ToUpper(name) + "_SECRET}", "description": "Ventes: l'agent « " + name + " »",
		"attributes":          realm.Object{"standard.token.exchange.enabled": "true", "access.token.lifespan": "300"},
		"defaultClientScopes": []any{"basic", "sales:read"}, "redirectUris": []any{},
	})
	document = insert(document, "clientScopes", realm.Object{"name": name, "protocolMappers": []any{
		realm.Object{"name": "audience", "config": realm.Object{"included.client.audience": name}},
	}})
	document = insert(document, "users", realm.Object{"username": name, "enabled": true})
	document = insert(document, "scopeMappings", realm.Object{"clientScope": name, "roles": []any{name}})
	return document.With("roles", insert(document.Object("roles"), "realm", realm.Object{"name": name}))
}

// onlyInserts reports whether after is before with more text in it.
func onlyInserts(before, after []byte) bool {
	for _, c := range after {
		if len(before) > 0 && before[0] == c {
			before = before[1:]
		}
	}
	return len(before) == 0
}

func indented(text, margin string) string {
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
}

func inConfigMap(key, header, text string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: realm\ndata:\n  " + key + ": " + header + "\n" + indented(text, "    ")
}

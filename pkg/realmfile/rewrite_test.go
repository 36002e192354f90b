package realmfile

import (
	"strings"
	"testing"

	"realmsync/pkg/realm"
)

const oneClient = `{"realm":"r","clients":[{"clientId":"a"},{"clientId":"b","attributes":{"k":"true"},"scopes":["x","y:z"]}]}`

// Each case is also run with CRLF and a byte-order mark, and inside a ConfigMap.
var edits = []struct {
	name, file, before, want, after string
	oneWay                          bool // going back cannot restore the bytes
}{
	{name: "tabs", file: "r.json", want: oneClient,
		before: "{\n\t\"realm\": \"r\",\n\t\"clients\": [\n\t\t{\n\t\t\t\"clientId\": \"a\"\n\t\t}\n\t]\n}\n",
		after: "{\n\t\"realm\": \"r\",\n\t\"clients\": [\n\t\t{\n\t\t\t\"clientId\": \"a\"\n\t\t},\n\t\t{\n\t\t\t\"clientId\": \"b\",\n\t\t\t\"attributes\": {\n\t\t\t\t\"k\": \"true\"\n\t\t\t},\n" +
			"\t\t\t\"scopes\": [\n\t\t\t\t\"x\",\n\t\t\t\t\"y:z\"\n\t\t\t]\n\t\t}\n\t]\n}\n"},
	{name: "one line", file: "r.json", want: oneClient, before: `{"realm":"r"}` + "\n", after: oneClient + "\n"},
	{name: "as Keycloak exports", file: "r.json", want: `{"realm":"r","l":["en"],"users":[{"username":"u","groups":["g"],"roles":[]}],"clients":[{"clientId":"a"},{"clientId":"b"}]}`, before: `{
  "realm" : "r",
  "l" : [ "en" ],
  "users" : [ ],
  "clients" : [ {
    "clientId" : "a"
  } ]
}
`, after: `{
  "realm" : "r",
  "l" : [ "en" ],
  "users" : [ {
    "username" : "u",
    "groups" : [ "g" ],
    "roles" : [ ]
  } ],
  "clients" : [ {
    "clientId" : "a"
  }, {
    "clientId" : "b"
  } ]
}
`},
	{name: "an object a line", file: "r.json", want: `{"realm":"r","on":"${ON}","roles":[{"name":"a","description":"é\"<"},{"name":"b"}]}`, before: `{
    "realm": "r", "on": ${ON},
    "roles": [
        { "name": "b" }
    ]
}
`, after: `{
    "realm": "r", "on": ${ON},
    "roles": [
        { "name": "a", "description": "é\"<" },
        { "name": "b" }
    ]
}
`},
	{name: "dashes under the key", file: "r.yaml", want: oneClient,
		before: "realm: r\nclients:\n- clientId: a # ours\n  # enabled: false\n\n# the end\n",
		after:  "realm: r\nclients:\n- clientId: a # ours\n  # enabled: false\n- clientId: b\n  attributes:\n    k: \"true\"\n  scopes:\n  - x\n  - y:z\n\n# the end\n"},
	{name: "a comment stays with its item", file: "r.yaml", want: `{"realm":"r","c":[{"name":"a"},{"name":"b"},{"name":"c"},{"name":"d"}]}`,
		before: "realm: r\nc:\n  # about b\n  - name: b\n\n  # about d\n  - name: d\n",
		after:  "realm: r\nc:\n  - name: a\n\n  # about b\n  - name: b\n\n  - name: c\n\n  # about d\n  - name: d\n"},
	{name: "quotes and brackets", file: "r.yaml", want: `{"realm":"r","l":["en","fr"],"m":["it's"]}`,
		before: "realm: 'r'\nl: [ 'en' ]\n", after: "realm: 'r'\nl: [ 'en', 'fr' ]\nm: [ 'it''s' ]\n"},
	{name: "empty brackets become a block", file: "r.yaml", want: `{"realm":"r","clients":[{"clientId":"a"}]}`,
		before: "realm: r\nclients: [] # none\n", after: "realm: r\nclients: # none\n  - clientId: a\n"},
	{name: "a key without a value", file: "r.yaml", want: `{"realm":"r","clients":[{"clientId":"a"}],"x":1}`, oneWay: true,
		before: "realm: r\nclients:\nx:\n", after: "realm: r\nclients:\n  - clientId: a\nx: 1\n"},
	{name: "the first key of an item", file: "r.yaml", want: `{"realm":"r","c":[{"name":"n","x":1}]}`,
		before: "realm: r\nc:\n  - x: 1\n", after: "realm: r\nc:\n  - name: \"n\"\n    x: 1\n"},
	{name: "text that YAML would misread", file: "r.yaml", want: `{"realm":"r","a":"no","b":"1:30","c":"${X}","d":"a: b","e":"x\ny","f":"*"}`,
		before: "realm: r\n", after: "realm: r\na: \"no\"\nb: \"1:30\"\nc: \"${X}\"\nd: \"a: b\"\ne: \"x\\ny\"\nf: \"*\"\n"},
	{name: "after a block scalar", file: "r.yaml", want: `{"realm":"r","a":"é\n# x\n\n","b":1}`,
		before: "realm: r\na: |+\n  é\n  # x\n\n# c\n", after: "realm: r\na: |+\n  é\n  # x\n\nb: 1\n# c\n"},
	{name: "bare placeholders in brackets", file: "r.yaml", want: `{"realm":"r","l":["${A}","${B:x,y}","c"]}`,
		before: "realm: r\nl: [${A}, ${B:x,y}]\n", after: "realm: r\nl: [${A}, ${B:x,y}, c]\n"},
	{name: "a Terraform loop", file: "r.yaml", want: `{"realm":"r","c":[{"name":"${id}"},{"name":"z"}]}`,
		before: "realm: r\nc:\n# %{ for id in ids }\n- name: ${id}\n# %{ endfor }\n", after: "realm: r\nc:\n# %{ for id in ids }\n- name: ${id}\n# %{ endfor }\n- name: z\n"},
	{name: "an inherited key is overridden", file: "r.yaml", want: `{"realm":"r","a":{"k":1},"b":{"k":2,"x":1}}`, oneWay: true,
		before: "realm: r\na: &a\n  k: 1\nb:\n  <<: *a\n  x: 1\n", after: "realm: r\na: &a\n  k: 1\nb:\n  <<: *a\n  k: 2\n  x: 1\n"},
	{name: "an inherited key is removed", file: "r.yaml", want: `{"realm":"r","a":{"j":1,"k":1},"b":{"j":1}}`, oneWay: true,
		before: "realm: r\na: &a {j: 1, k: 1}\nb:\n  <<: *a\n", after: "realm: r\na: &a {j: 1, k: 1}\nb:\n  j: 1\n"},
	{name: "an alias keeps its value when its anchor changes", file: "r.yaml", want: `{"realm":"r","a":["x","z"],"b":["x"]}`, oneWay: true,
		before: "realm: r\na: &a [x]\nb: *a\n", after: "realm: r\na: &a [x, z]\nb: [x]\n"},
	{name: "an alias outlives its anchor", file: "r.yaml", want: `{"realm":"r","b":["x"],"c":{"k":1}}`, oneWay: true,
		before: "realm: r\na: &m\n  k: 1\nl: &l [x]\nb: *l\nc:\n  <<: *m\n", after: "realm: r\nb: [x]\nc:\n  k: 1\n"},
	{name: "a secret keeps its text when it moves", file: "r.json", want: `{"realm":"r","clients":[{"clientId":"b","secret":"s/1"}]}`,
		before: `{"realm":"r","clients":[{"clientId":"a","secret":"s\/1"}]}` + "\n", after: `{"realm":"r","clients":[{"clientId":"b","secret":"s\/1"}]}` + "\n"},
	{name: "of duplicate keys the last counts", file: "r.json", want: `{"realm":"r","a":3}`, oneWay: true,
		before: `{"realm":"r","a":1,"b":1,"a":2,"b":2}` + "\n", after: `{"realm":"r","a":1,"a":3}` + "\n"},
}

func TestRewrite(t *testing.T) {
	for _, c := range edits {
		windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
		held := func(text string) string {
			return "# head\n" + strings.ReplaceAll(inConfigMap(c.file, "|", text), "\n    \n", "\n\n") + "  other: x\n---\nkind: Service\n"
		}
		forms := map[string]func(string) string{
			c.file: func(text string) string { return text }, "windows-" + c.file: windows,
			"held.yaml": held, "held-windows.yaml": func(text string) string { return windows(held(text)) },
		}
		for name, form := range forms {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				file := parse(t, name, form(c.before))
				edited := rewrite(t, file, decode(t, c.want))
				if got := string(edited.Bytes()); got != form(c.after) {
					t.Fatalf("got\n%s\nwant\n%s", got, form(c.after))
				}
				if back := string(rewrite(t, edited, file.Realm).Bytes()); !c.oneWay && back != form(c.before) {
					t.Errorf("going back gives\n%s", back)
				}
			})
		}
	}
}

func TestRewriteInsideQuotes(t *testing.T) {
	const head = "kind: ConfigMap\ndata:\n  r.json: "
	for _, c := range [][2]string{
		{head + `'{"realm": "it''s"}'`, head + `'{"realm": "it''s", "a": "l''é"}'`},
		{head + `"{\n  \"realm\": \"it's\"\` + "\n    " + `\ \n}\n"`, head + `"{\n  \"realm\": \"it's\",\n  \"a\": \"l'é\"\` + "\n    " + `\ \n}\n"`},
		{head + ">-\n    {\"realm\":\n    \"it's\"}", head + ">-\n    {\"realm\":\n    \"it's\", \"a\": \"l'é\"}"},
		{`{"kind":"ConfigMap","data":{"r":"{\"realm\":\"\ud83d\ude00\u00e9\"}"}}`, `{"kind":"ConfigMap","data":{"r":"{\"realm\":\"\ud83d\ude00\u00e9\",\"a\":\"l'é\"}"}}`},
	} {
		file := parse(t, "manifest", c[0])
		if got := string(rewrite(t, file, file.Realm.With("a", "l'é")).Bytes()); got != c[1] {
			t.Errorf("got\n%s\nwant\n%s", got, c[1])
		}
	}
}

func TestRewriteWithoutChangeReturnsTheSameFile(t *testing.T) {
	file := parse(t, "r.json", oneClient)
	if rewrite(t, file, file.Realm.Clone()) != file {
		t.Error("the file was read again")
	}
}

func TestRewriteRefuses(t *testing.T) {
	big := strings.Repeat("x", maxDataBytes/2)
	for _, c := range []struct {
		text, key string
		value     any
		message   string
	}{
		{"realm: r\n", "smtpServer", realm.Object{"password": realm.NewSecret("CANARY")}, "smtpServer"},
		{"realm: r\n", "smtpServer", realm.Object{"password": "CANARY"}, "smtpServer.password would be a secret in clear"},
		{"realm: r\nsecret: CANARY\n", "password", realm.NewSecret("CANARY"), "password would be a secret"},
		{"kind: KeycloakRealmImport\nspec:\n  realm:\n    realm: r\n    id: &id a\n  keycloakCRName: *id\n", "id", "b", "outside the realm"},
		{inConfigMap("r.json", "|", `{"realm":"r"}`) + "  other: " + big, "a", big, "ConfigMap would hold"},
		{"kind: Secret\nstringData:\n  r: 'realm: r'\ndata:\n  other: " + big + big[:len(big)/2], "a", big, "Secret would hold"},
	} {
		file := parse(t, "r.yaml", c.text)
		_, err := file.Rewrite(file.Realm.With(c.key, c.value))
		if err == nil || !strings.Contains(err.Error(), c.message) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("want an error with %q, got %v", c.message, err)
		}
	}
}

func TestAnOversizedConfigMapMayShrink(t *testing.T) {
	file := parse(t, "r.yaml", inConfigMap("r.json", "|", `{"realm":"r","a":"long"}`)+"  other: "+strings.Repeat("x", maxDataBytes))
	rewrite(t, file, file.Realm.With("a", ""))
}

package realmfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"realmsync/pkg/realm"
	"realmsync/pkg/yamltext"
)

const (
	realmJSON = "{\n  \"realm\": \"r\",\n  \"enabled\": true,\n  \"clients\": [\n    {\"clientId\": \"é\", \"secret\": \"CANARY\"}\n  ]\n}\n"
	realmYAML = "realm: r\nenabled: yes\nclients:\n  - secret: CANARY\n    clientId: é\n"
)

func TestEveryHolderGivesTheSameRealm(t *testing.T) {
	for _, c := range []struct {
		text   string
		holder Holder
		key    string
		line   int
	}{
		{realmJSON, PlainJSON, "", 5},
		{"[" + realmJSON + "]", PlainJSON, "", 5},
		{"---\n# a comment\n---\n" + realmYAML + "...\n", PlainYAML, "", 8},
		{inConfigMap("any", "|-", realmJSON), ConfigMap, "any", 11},
		{inConfigMap("any", ">", realmJSON), ConfigMap, "any", 11},
		{inConfigMap("any", "|2+ # a comment", realmYAML) + "  run.sh: 'kcadm: get: realms'\n", ConfigMap, "any", 11},
		{inConfigMap("r", "|", realmJSON) + `  users: '{"realm": "r", "users": []}'` + "\n" + `  adapter: '{"realm": "r", "auth-server-url": "/"}'`, ConfigMap, "r", 11},
		{"kind: List\nitems:\n- kind: Service\n-\n" + indented(inConfigMap("r", "|", realmJSON), "  "), ConfigMap, "r", 15},
		{"kind: Secret\nstringData:\n  r.yml: |\n" + indented(realmYAML, "    "), Secret, "r.yml", 8},
		{"kind: Rule\nsummary: '{{ $labels.pod }}'\n---\nkind: KeycloakRealmImport\nspec:\n  realm:\n" + indented(realmYAML, "    "), RealmImport, "", 11},
	} {
		for _, text := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			file := parse(t, "my realm", text)
			if !realm.Equal(file.Realm, decode(t, realmJSON)) || file.Holder != c.holder || file.Key != c.key {
				t.Errorf("got %v in %s under %q from\n%s", file.Realm, file.Holder, file.Key, text)
			}
			if at := file.Position(realm.Path{"clients", "0", "clientId", "missing"}); at.Line != c.line || at.File != "my realm" {
				t.Errorf("got %s, want line %d of\n%s", at, c.line, text)
			}
			if printed := fmt.Sprintf("%v %+v %v", file, file, file.Realm); strings.Contains(printed, "CANARY") {
				t.Errorf("printing shows the secret: %s", printed)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	two := inConfigMap("a", "|", `{"realm": "a"}`) + "  b: 'realm: b'\n"
	for _, c := range []struct{ name, text, realm, want string }{
		{"f", "", "", "f: found no realm"},
		{"f", "kind: Service\n", "", "f: found no realm"},
		{"f", "kind: Secret\ndata: {realm.json: e30=}\n", "", "f:1: found no realm: this Secret's data is encoded"},
		{"f", two, "", `several realms: "a" (line 7), "b" (line 8)`},
		{"f", two, "c", `no realm "c", only "a" (line 7), "b" (line 8)`},
		{"f", "realm: a\n---\nrealm: a\n", "a", "the same realm more than once"},
		{"f", "{\n\"realm\": CANARY}", "", "f:2: invalid JSON: expected a value"},
		{"f", "{\"realm\": \"r\",\n}", "", "f:1: invalid JSON: Keycloak accepts no comma"},
		{"f.json", "// why\n{}", "", "f.json:1: invalid JSON: Keycloak accepts no comments"},
		{"f", "{\"realm\": \"r\"\n\n", "", "f:1: invalid JSON: the text ends too early"},
		{"f", "{\"realm\": \"r\"}\n}", "", "f:2: invalid JSON: there is more text"},
		{"f", `{"secret": "CANARY\q"}`, "", "unknown escape"},
		{"f", "{“realm”: 1}", "", "straight double quotes"},
		{"f", inConfigMap("r", "|", "{\n\"realm\": \"r\"\n\"secret\": \"CANARY\"}"), "", `f:9: under the key "r": invalid JSON: expected a comma`},
		{"f", "realm: r\nsecret: *CANARY\n", "", "f:2: invalid YAML: an alias"},
		{"f", "realm: r\nclients:\n\t- clientId: a\n", "", "f:3: invalid YAML"},
		{"f", "realm: r\nscopes: [catalog: read]\n", "", "f:2: a key and a value stand in a list"},
		{"f", "realm: r\n<<: 1\n", "", "f:2: a merge key"},
		{"f", "realm: caf\xe9\n", "", "not UTF-8"},
		{"f", "r\x00e\x00", "", "not UTF-8"},
		{"f", "realm: r\n<<<<<<< HEAD\na: 1\n=======\n", "", "f:2: the file has an unresolved merge conflict"},
		{"f", "{{- if .Values.on }}\nrealm: r\n{{- end }}\n", "", "f:1: this is a Helm"},
		{"f", "realm: r\nenabled: {{ .Values.on }}\n", "", "f:2: this is a Helm"},
		{"f", inConfigMap("r", "|", `{"realm": "{{ .Release.Name }}"}`), "", "f:7: this is a Helm"},
		{"f", inConfigMap("r.json", "|", `{{ .Files.Get "realm.json" | indent 4 }}`), "", "f:7: this is a Helm"},
		{"f", "{\"realm\": \"r\",\n{% if on %}\n}", "", "f:2: this is a Jinja template"},
		{"f", "realm: {{ name }}\n", "", "f:1: this is a Jinja, Mustache or Go template"},
		{"f", "{\"realm\": \"r\",\n{#if on}\n}", "", "f:2: this is a Qute template"},
		{"f", "realm: r\n%{ if on }\n", "", "f:2: this is a Terraform template"},
		{"f", strings.Repeat("[", 1<<20), "", "limit of 1000 levels"},
		{"f", strings.Repeat(" ", yamltext.MaxBytes+1), "", "limit of 64 MiB"},
	} {
		_, err := Parse(c.name, []byte(c.text), c.realm)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%.80q: want %q, got %v", c.text, c.want, err)
		}
	}
}

func TestParseChoosesByName(t *testing.T) {
	for text, want := range map[string]string{
		`[{"realm": "a"}, {"realm": "b"}]`:                      "b",
		"realm: ${NAME}\ntext: 'Hello {{name}}'":                "${NAME}",
		inConfigMap("a", "|", `{"realm"`) + "  b: 'realm: b'\n": "b",
	} {
		if file, err := Parse("f", []byte(text), "b"); err != nil || file.Realm.Text("realm") != want {
			t.Errorf("%s: got %v, %v", text, file, err)
		}
	}
}

func TestNotesForChecks(t *testing.T) {
	file := parse(t, "f", `kind: ConfigMap
metadata:
  name: realm
  namespace: sso
  labels: {app: keycloak}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    kubectl.kubernetes.io/last-applied-configuration: CANARY
data:
  r: |
    {"realm": "r", "enabled": $(env:ON),
     "clients": [{"rootUrl": "${authBaseUrl}/$${PATH:a}",
       "secret": "${S:CANARY}", "name": "a",
       "name": "b"}],
     "attributes": {"${KEY}": "1"}}
`)
	if diff := cmp.Diff(Metadata{"realm", "sso", map[string]string{"app": "keycloak"}, map[string]string{"kustomize.toolkit.fluxcd.io/substitute": "disabled"}}, file.Metadata); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(file.Duplicates()); got != "[{[clients 0 name] f:13 f:14}]" {
		t.Errorf("duplicates: %s", got)
	}
	var got []string
	for _, o := range file.Placeholders() {
		got = append(got, fmt.Sprintf("%s %v %s %s:%s key=%t secret=%t bare=%t", o.Position, o.Path, o.Form, o.Name, o.Default, o.InKey, o.InSecret, o.Bare))
	}
	if diff := cmp.Diff([]string{
		"f:11 [enabled] $(env:X) ON: key=false secret=false bare=true",
		"f:12 [clients 0 rootUrl] ${X} authBaseUrl: key=false secret=false bare=false",
		"f:12 [clients 0 rootUrl] $${X} PATH:a key=false secret=false bare=false",
		"f:13 [clients 0 secret] ${X} S:********** key=false secret=true bare=false",
		"f:15 [attributes ${KEY}] ${X} KEY: key=true secret=false bare=false",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestImportable(t *testing.T) {
	built := parse(t, "f", `{"realm": "r", "enabled": $(env:ON:-true), "displayName": "$${A} $(env:B:-b c) $(file:x) <${role_x}>",
		"smtpServer": {"password": "$(env:SMTP:-CANARY)"},
		"clients": [{"clientId": "web-app", "secret": "CANARY"}],
		"components": {"keys": [{"name": "rsa", "providerId": "rsa", "config": {"privateKey": ["CANARY"]}}]},
		"users": [{"username": "ann", "credentials": [{"type": "password", "value": "CANARY"}, {"type": "otp", "secretData": "CANARY"}]}]}`).Importable()
	built.JSON = strings.Join(strings.Fields(built.JSON), " ")
	if diff := cmp.Diff(Importable{
		JSON: `{ "realm": "r", "displayName": "${A} ${B:b c} $(file:x) <${role_x}>", "enabled": ${ON:true}, ` +
			`"clients": [ { "clientId": "web-app", "secret": "${WEB_APP_SECRET}" } ], "components": { "keys": [] }, "smtpServer": { "password": "${SMTP}" }, ` +
			`"users": [ { "username": "ann", "credentials": [ { "type": "password", "value": "${ANN_PASSWORD}" } ] } ] }`,
		Variables: []string{"ANN_PASSWORD", "WEB_APP_SECRET"},
		LeftOut:   []string{"a hashed otp of ann", "the key rsa of r"},
	}, built); diff != "" {
		t.Error(diff)
	}
}

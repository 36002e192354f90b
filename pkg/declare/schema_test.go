package declare

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

const (
	agentSchema  = "../../schema/agent.schema.json"
	configSchema = "../../schema/realmsync.schema.json"
)

func keysOf[T any](f fields[T]) []string { return slices.Sorted(maps.Keys(f)) }

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestSchemasAndDocsHaveTheParsersKeys(t *testing.T) {
	docs := map[string][]byte{agentSchema: mustRead(t, "../../docs/declarations.md"), configSchema: mustRead(t, "../../docs/configuration.md")}
	for _, c := range []struct {
		schema string
		at     realm.Path
		keys   []string
	}{
		{agentSchema, nil, keysOf(agentFields)},
		{configSchema, nil, keysOf(configFields())},
		{configSchema, realm.Path{"definitions", "delivery"}, keysOf(deliveryFields)},
		{configSchema, realm.Path{"properties", "environments", "additionalProperties"}, keysOf(targetFields)},
		{configSchema, realm.Path{"properties", "resources", "additionalProperties"}, keysOf(resourceFields)},
		{configSchema, realm.Path{"properties", "policy"}, keysOf(policyFields)},
		{configSchema, realm.Path{"properties", "policy", "properties", "exceptions", "items"}, keysOf(exceptionFields)},
	} {
		decoded, err := realm.Decode(mustRead(t, c.schema))
		if err != nil {
			t.Fatal(err)
		}
		properties, _ := decoded.(realm.Object).At(c.at.Key("properties")).(realm.Object)
		if diff := cmp.Diff(c.keys, properties.Keys()); diff != "" {
			t.Errorf("%s at %v (-parser +schema):\n%s", c.schema, c.at, diff)
		}
		for _, key := range c.keys {
			if !bytes.Contains(docs[c.schema], []byte("`"+key+"`")) {
				t.Errorf("the docs do not describe %s", key)
			}
		}
	}
}

func validate(t *testing.T, schemaPath string, text []byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	var value any
	if err := yaml.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(instance)
}

func TestSchemasAcceptTheExamples(t *testing.T) {
	for schema, pattern := range map[string]string{agentSchema: "agents/*.yaml", configSchema: ConfigFile} {
		paths, _ := filepath.Glob("../../declarations/*/" + pattern)
		if len(paths) < 3 {
			t.Fatalf("found only %v", paths)
		}
		for _, path := range paths {
			if err := validate(t, schema, mustRead(t, path)); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestSchemasAgreeWithTheParser(t *testing.T) {
	for line, isValid := range map[string]bool{
		"scopes: a:read": true, "scopes: [a: read]": false, "scopes: [openid]": false, `scopes: ["a b"]`: false, `scopes: ["a,b"]`: false,
		`a2a_calls: ["*"]`: true, `a2a_calls: ["a*"]`: false, "mcp_servers: [é]": false, "scope_mode: always": false,
		"token_lifespan: 1h30m": true, "token_lifespan: 900": true, "token_lifespan: 0": false, "token_lifespan: soon": false,
		"client_id: spiffe://example.test/a": true, "client_id: ${X}": false, "public: maybe": false, "limits: {calls: 3}": true,
		"limits: {calls: [3]}": false, "redirect_uris: ['https://a.example.test/#x']": false, "scope: [a]": false,
	} {
		text := []byte("name: a\nsurfaces: [frontend]\n" + line)
		var problems problem.List
		readAgents(Source{"a.yaml", text}, &problems)
		if bySchema := validate(t, agentSchema, text) == nil; bySchema != isValid || (len(problems) == 0) != isValid {
			t.Errorf("%s: valid is %v, the schema says %v, and the parser says %v", line, isValid, bySchema, problems)
		}
	}
	for line, isValid := range map[string]bool{
		"version: 2": false, "keycloak: 26.6": true, "keycloak: latest": false, "placeholders: helm": false, "delivery: {workload: a}": false,
		"resources: {a: }": true, "resources: {a: {scope: [b]}}": false, "roles: {a: [b]}": true, "environments: {dev: {id: b}}": false,
		"environments: {dev: {vars: {A: 1}}}": true, "policy: {exceptions: [{rule: a}]}": false,
		`policy: {exceptions: [{rule: a, object: b/c, owner: d, reason: e, expires: "2027-03-31"}]}`: true,
	} {
		text := []byte("id: a\n" + line)
		_, err := ParseConfig(Source{ConfigFile, text})
		if bySchema := validate(t, configSchema, text) == nil; bySchema != isValid || (err == nil) != isValid {
			t.Errorf("%s: valid is %v, the schema says %v, and the parser says %v", line, isValid, bySchema, err)
		}
	}
}

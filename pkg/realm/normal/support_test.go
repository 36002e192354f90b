package normal_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"realmsync/internal/catalogue"
	"realmsync/internal/corpus"
	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

func parse(t testing.TB, text string) realm.Object {
	t.Helper()
	file, err := realmfile.Parse("test.json", []byte(text), "")
	if err != nil {
		t.Fatal(err)
	}
	return file.Realm
}

func baselineFor(t testing.TB, version string) *normal.Baseline {
	t.Helper()
	baseline, err := normal.For(version)
	if err != nil {
		t.Fatal(err)
	}
	return baseline
}

// throughJSON writes a realm to a file and reads it back.
func throughJSON(t testing.TB, document realm.Object) realm.Object {
	t.Helper()
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func expectNone(t testing.TB, what string, result diff.Result) {
	t.Helper()
	var lines []string
	for _, change := range result.Changes {
		lines = append(lines, catalogue.Describe(change))
	}
	if len(lines) > 0 {
		t.Errorf("%s:\n%s", what, strings.Join(lines, "\n"))
	}
}

// ownSamples are realms that were written to meet each rule of the import.
func ownSamples(t testing.TB) []corpus.Sample {
	t.Helper()
	samples := []corpus.Sample{{Name: "catalogue", Realm: parse(t, string(catalogue.Base("catalogue")))}}
	for _, name := range []string{"spelling", "legacy", "permissions"} {
		text, err := os.ReadFile("testdata/" + name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, corpus.Sample{Name: name, Realm: parse(t, string(text))})
	}
	return samples
}

// vary returns a sample as another Keycloak might have exported it, and without some of its plain fields.
func vary(sample corpus.Sample, random *rand.Rand) corpus.Sample {
	versions := []string{"", "2.5.5.Final", "3.4.1.Final", "4.0.0.Final", "7.3.1.GA", "8.0.1", "12.0.4", "19.0.3", "22.0.5", "24.0.1", "25.0.6", "26.0.7", "26.3.5", "26.6.0"}
	varied := sample.Realm.Clone()
	if version := versions[random.IntN(len(versions))]; version != "" {
		varied["keycloakVersion"] = version
		sample.Name += "@" + version
	}
	for _, object := range append(varied.Objects("clients"), varied) {
		for _, key := range object.Keys() {
			_, isFlag := object[key].(bool)
			if (isFlag || strings.HasSuffix(key, "ClientScopes") || key == "attributes" || key == "requiredActions") && random.IntN(4) == 0 {
				delete(object, key)
			}
		}
	}
	return corpus.Sample{Name: sample.Name, Realm: varied}
}

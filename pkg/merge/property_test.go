package merge_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"realmsync/internal/corpus"
	"realmsync/internal/estates"
	"realmsync/pkg/merge"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

func randomAgent(random *rand.Rand, name string) string {
	surface := []string{"conversational", "autonomous", "frontend", "gateway"}[random.IntN(4)]
	server := fmt.Sprint("server", random.IntN(4))
	text := fmt.Sprintf("name: %s\nclient_id: %c-%[1]s\nsurfaces: [%[3]s]\n", name, 'a'+random.IntN(26), surface)
	if random.IntN(3) > 0 {
		text += fmt.Sprintf("mcp_servers: [%s]\nscopes: [%[1]s:read, gated]\n", server)
	}
	return text + []string{"", "a2a_calls: [first]", `a2a_calls: ["*"]`}[random.IntN(3)]
}

// Each apply also proves idempotence.
func TestOrderOfArrivalDoesNotMatter(t *testing.T) {
	const first = "name: first\nsurfaces: [conversational]\nscopes: [gated]\n"
	starts := []string{
		"{\n  \"realm\": \"r\"\n}\n",
		"{\n  \"realm\": \"r\",\n  \"clients\": [\n    {\"clientId\": \"m\"}\n  ],\n  \"clientScopes\": [\n    {\"name\": \"profile\"}\n  ],\n  \"users\": [\n    {\"username\": \"zoe\"}\n  ]\n}\n",
	}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		settings := fmt.Sprintf("id: x\nkeycloak: '26.%d'\nroles: {holder: [gated]}\n", 4+2*random.IntN(2))
		start := apply(t, file(t, starts[seed%2]), settings, first)
		var agents []string
		for i := range 2 + random.IntN(4) {
			agents = append(agents, randomAgent(random, fmt.Sprint("n", i)))
		}
		atOnce := apply(t, start, settings, append([]string{first}, agents...)...)
		random.Shuffle(len(agents), func(i, j int) { agents[i], agents[j] = agents[j], agents[i] })
		oneByOne := apply(t, start, settings, first, randomAgent(random, "passing"))
		for i := range agents {
			oneByOne = apply(t, oneByOne, settings, append([]string{first}, agents[:i+1]...)...)
		}
		if !bytes.Equal(atOnce.Bytes(), oneByOne.Bytes()) {
			t.Fatalf("seed %d:\n%s", seed, realmfile.Diff(atOnce, oneByOne))
		}
	}
}

func TestManagedItemsAreSortedAroundHandWrittenOnes(t *testing.T) {
	const managed = `{"clientId": "%s", "attributes": {"realmsync.managed": "x"}}`
	text := fmt.Sprintf(`{"realm": "r", "clients": [{"clientId": "z"}, `+managed+`, {"clientId": "y"}, `+managed+`, {"clientId": "x"}]}`, "d", "b")
	var agents []string
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		agents = append(agents, "name: "+name+"\nsurfaces: [conversational]")
	}
	expect(t, apply(t, file(t, text), config, agents...), map[string]string{"clients": "z a b y c d e x"})
}

func isSubsequence(part, whole []byte) bool {
	for _, b := range whole {
		if len(part) > 0 && part[0] == b {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// withoutManaged takes out what ownership keeps, and the containers that are then empty.
func withoutManaged(value any) any {
	switch v := value.(type) {
	case realm.Object:
		if v.Attribute(realm.ManagedAttribute) != "" {
			return nil
		}
		rest := realm.Object{}
		for key, child := range v {
			if child = withoutManaged(child); child != nil {
				rest[key] = child
			}
		}
		if len(rest) == 0 {
			return nil
		}
		return rest
	case []any:
		var rest []any
		for _, item := range v {
			if item = withoutManaged(item); item != nil {
				rest = append(rest, item)
			}
		}
		if rest == nil {
			return nil
		}
		return rest
	}
	return value
}

func TestOtherPeoplesFilesOnlyGainText(t *testing.T) {
	const resident = "name: resident\nsurfaces: [conversational]\n"
	const visitor = "name: visitor\nsurfaces: [autonomous]\nmcp_servers: [visited]\nscopes: [visited:write]\na2a_calls: [resident]\n"
	merged := 0
	for _, sample := range corpus.Load(t) {
		name, _, _ := strings.Cut(sample.Name, "#")
		text := must(os.ReadFile(filepath.Join(os.Getenv(corpus.FolderVariable), name)))(t)
		original, err := realmfile.Parse(name, text, sample.Realm.Text("realm"))
		if err != nil && strings.Contains(err.Error(), "template") {
			continue // the corpus renders these, and realmsync refuses them
		}
		original = must(original, err)(t)
		for _, settings := range []string{"id: x\nkeycloak: '26.7'\n", "id: x\nkeycloak: '26.4'\n"} {
			t.Run(sample.Name, func(t *testing.T) {
				gate, role := "roles: {visiting: [visited:write]}", "service_account_roles: [visiting]"
				if original.Realm.Text("users") != "" {
					gate, role = "", "" // a placeholder stands for the list, so nothing can be added to it
				}
				added := apply(t, original, settings+gate, resident, visitor+role)
				if !isSubsequence(original.Bytes(), added.Bytes()) {
					t.Errorf("more than insertions:\n%s", realmfile.Diff(original, added))
				}
				removed := apply(t, added, settings, resident)
				if !realm.Equal(withoutManaged(original.Realm), withoutManaged(removed.Realm)) || strings.Contains(string(removed.Bytes()), "visited") {
					t.Errorf("something is left:\n%s", realmfile.Diff(original, removed))
				}
				merged++
			})
		}
	}
	t.Logf("%d merges", merged)
}

func TestExamplesAreApplied(t *testing.T) {
	for _, name := range estates.Examples {
		example := estates.Example(t, name, "")
		want := ""
		if name == "classic-models" {
			want = "sales:write"
		}
		after := must(example.File.Rewrite(example.Merged.Realm))(t)
		if growth := len(after.Bytes()) - len(example.File.Bytes()); want == "" && after != example.File || want != "" && growth != len(`, ""`+want) {
			t.Errorf("%s:\n%s", name, realmfile.Diff(example.File, after))
		}
		listed := must(os.ReadFile(filepath.Join(example.Dir, merge.SecretExampleFile)))(t)
		if !slices.Equal(listed, merge.SecretExample(example.Estate.Config, example.Merged.Secrets)) {
			t.Errorf("%s: %s is out of date", name, merge.SecretExampleFile)
		}
	}
}

func BenchmarkMerge1000(b *testing.B) {
	folder := must(estates.Write(b.TempDir(), estates.Options{Agents: 1000}))(b)
	for b.Loop() {
		must(merge.Merge(folder.File, folder.Estate))(b)
	}
}

package realmfile

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"realmsync/pkg/realm"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "600", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value) // The command line overrides these.
	}
	os.Exit(m.Run())
}

var awkwardTexts = []string{
	"a", "b", "name", "", " ", "é😀", "true", "no", "~", "1", "0x1F", "1e3", "12:30", "2024-01-01", "a: b", "a #b", "- a", "[a]", "{a}", "a,b", "*a", "&a", "!a", "it's", `"`,
	`\`, "a\nb", "a\n\n", " a\n", "\t", "\r\n", "\u2028", "\u0085", "\x7f", "${X}", "$(env:X:-a b)", "<<", "---", "?", "|", "a b c d e f " + strings.Repeat("long words ", 12),
}

func anyValue(t *rapid.T, depth int) any {
	text := rapid.SampledFrom(awkwardTexts)
	switch kind := rapid.IntRange(0, 4+3*min(depth, 1)).Draw(t, "kind"); kind {
	case 0:
		return rapid.SampledFrom([]any{nil, true, false, json.Number("0"), json.Number("-15")}).Draw(t, "scalar")
	case 5:
		list := make([]any, rapid.IntRange(0, 4).Draw(t, "items"))
		for i := range list {
			list[i] = anyValue(t, depth-1)
		}
		return list
	case 6, 7:
		object := realm.Object{}
		for range rapid.IntRange(0, 4).Draw(t, "members") {
			object[text.Draw(t, "key")] = anyValue(t, depth-1)
		}
		return object
	}
	return text.Draw(t, "text")
}

// mutated returns a copy with random changes at any depth.
func mutated(t *rapid.T, value any) any {
	roll := func() int { return rapid.IntRange(0, 7).Draw(t, "roll") }
	switch v := value.(type) {
	case realm.Object:
		changed := realm.Object{}
		for _, key := range v.Keys() {
			switch roll() {
			case 7:
			case 6:
				changed[key] = anyValue(t, 2)
			default:
				changed[key] = mutated(t, v[key])
			}
		}
		if roll() > 4 {
			changed[rapid.SampledFrom(awkwardTexts).Draw(t, "key")] = anyValue(t, 2)
		}
		return changed
	case []any:
		changed := []any{}
		for _, item := range v {
			if roll() < 7 {
				changed = append(changed, mutated(t, item))
			}
		}
		for roll() > 5 {
			changed = slices.Insert(changed, rapid.IntRange(0, len(changed)).Draw(t, "at"), anyValue(t, 2))
		}
		return changed
	}
	return value
}

// asYAML has the library write a value, in random styles and with comments.
func asYAML(t *rapid.T, value any) string {
	compact, _ := json.Marshal(value)
	var top yaml.Node
	if err := yaml.Unmarshal(bytes.ReplaceAll(bytes.ReplaceAll(compact, []byte("\x7f"), []byte(`\u007f`)), []byte("\u0085"), []byte(`\u0085`)), &top); err != nil {
		t.Fatal(err)
	}
	var restyle func(node *yaml.Node, inBrackets bool)
	restyle = func(node *yaml.Node, inBrackets bool) {
		roll := rapid.IntRange(0, 7).Draw(t, "style")
		switch {
		case node.Kind != yaml.ScalarNode && roll < 6:
			node.Style = 0
		case node.Tag == "!!str" && node.Value != "no" && node.Value != "<<" && !strings.ContainsAny(node.Value, "\u2028\u0085") && !strings.HasPrefix(node.Value, " ") && node.Value != "\t":
			node.Style = []yaml.Style{0, 0, 0, 0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle}[roll]
			if strings.Contains(node.Value, "realm") && node.Value != "realm" && !json.Valid([]byte(node.Value)) && roll < 7 {
				node.Style = yaml.DoubleQuotedStyle // Single quotes cannot hold indented YAML.
			}
			if roll == 4 && !inBrackets && !strings.ContainsAny(node.Value, "\r\n") {
				node.HeadComment = "# a comment"
			}
		}
		for _, child := range node.Content {
			restyle(child, inBrackets || node.Style == yaml.FlowStyle)
		}
	}
	restyle(top.Content[0], false)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(rapid.IntRange(2, 4).Draw(t, "indent"))
	if err := encoder.Encode(&top); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// anyFile writes a realm with the standard encoders, into any holder.
func anyFile(t *rapid.T, document realm.Object) (name, text string) {
	name, text = "r.yaml", asYAML(t, document)
	if rapid.Bool().Draw(t, "json") {
		data, _ := json.Marshal(document)
		if indent := rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent"); indent != "" {
			data, _ = json.MarshalIndent(document, "", indent)
		}
		name, text = "r.json", string(data)
	}
	switch rapid.IntRange(0, 3).Draw(t, "holder") {
	case 1:
		name, text = "m.yaml", asYAML(t, realm.Object{"kind": "KeycloakRealmImport", "spec": realm.Object{"realm": document, "z": "after"}})
	case 2:
		name, text = "m.yaml", asYAML(t, realm.Object{"kind": "ConfigMap", "data": realm.Object{name: text, "z": "after"}})
	case 3:
		data, _ := json.Marshal(realm.Object{"kind": "Secret", "stringData": realm.Object{name: text}})
		name, text = "m.json", string(data)
	}
	if rapid.Bool().Draw(t, "crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return name, text
}

func TestAnEditParsesBackToTheIntendedRealm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := realm.Object{"realm": "r", "a": anyValue(t, 3), "b": anyValue(t, 3), "c": []any{anyValue(t, 2), anyValue(t, 2)}}
		name, text := anyFile(t, document)
		file := parse(t, name, text)
		if !realm.Equal(file.Realm, document) {
			t.Fatalf("read %v from\n%s", file.Realm, text)
		}
		want := mutated(t, document).(realm.Object).With("realm", "r")
		edited := rewrite(t, file, want)
		if got := parse(t, name, string(edited.Bytes())).Realm; !realm.Equal(got, want) {
			t.Fatalf("read %v from\n%s", got, edited.Bytes())
		}
		if (Diff(file, edited) == "") != realm.Equal(document, want) {
			t.Fatalf("the diff is %q", Diff(file, edited))
		}
	})
}

func TestAgentsComeAndGoInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := realm.Object{"realm": "r", "a": anyValue(t, 2)}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"h", "p"}), 0, 2).Draw(t, "present") {
			document = withAgent(document, name)
		}
		name, text := anyFile(t, document)
		file, want := parse(t, name, text), document
		inTurn := file
		for _, agent := range rapid.Permutation([]string{"a", "b", "k", "z"}).Draw(t, "order")[:3] {
			want = withAgent(want, agent)
			inTurn = rewrite(t, inTurn, want)
		}
		if atOnce := rewrite(t, file, want); !bytes.Equal(atOnce.Bytes(), inTurn.Bytes()) {
			t.Fatalf("at once\n%s\nin turn\n%s", atOnce.Bytes(), inTurn.Bytes())
		}
		if !onlyInserts(file.Bytes(), inTurn.Bytes()) {
			t.Fatalf("before\n%s\nafter\n%s", text, inTurn.Bytes())
		}
		if back := string(rewrite(t, inTurn, document).Bytes()); back != text {
			t.Fatalf("before\n%s\nand back\n%s", text, back)
		}
	})
}

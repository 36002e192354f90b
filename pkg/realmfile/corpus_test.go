package realmfile

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// eachOutsideRealm runs a test on every realm in other people's files. Only templates may be refused.
func eachOutsideRealm(t *testing.T, test func(*testing.T, *File)) {
	folder := os.Getenv("REALMSYNC_TEST_REALMS")
	if folder == "" {
		t.Skip("REALMSYNC_TEST_REALMS is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.[jy][sam]*"))
	if len(paths) == 0 {
		t.Fatalf("no realm files in %s", folder)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			found, err := search(path, string(text))
			if isTemplate := regexp.MustCompile(`(?m)^(\{\{-|\{#if)`).Match(text); isTemplate || err != nil {
				if !isTemplate || err == nil || !strings.Contains(err.Error(), "template, not a realm file") {
					t.Fatalf("template: %v, error: %v", isTemplate, err)
				}
				return
			}
			if len(found.realms) == 0 {
				t.Fatal("no realm found")
			}
			for _, place := range found.realms {
				file, err := Parse(path, text, place.name())
				if err != nil {
					t.Fatal(err)
				}
				test(t, file)
			}
		})
	}
}

func TestOutsideRealmsTakeAgents(t *testing.T) {
	eachOutsideRealm(t, func(t *testing.T, file *File) {
		for _, name := range []string{"AAA", "kkk", "zzz"} {
			added := rewrite(t, file, withAgent(file.Realm, name))
			if !onlyInserts(file.Bytes(), added.Bytes()) {
				t.Errorf("adding %s did more than insert:\n%s", name, Diff(file, added))
			}
			if restored := rewrite(t, added, file.Realm); !bytes.Equal(restored.Bytes(), file.Bytes()) {
				t.Errorf("removing %s did not restore the file:\n%s", name, Diff(file, restored))
			}
		}
		for _, names := range [][2]string{{"AAA", "AAB"}, {"kkk", "kkl"}, {"AAA", "zzz"}} {
			both := withAgent(withAgent(file.Realm, names[0]), names[1])
			atOnce := rewrite(t, file, both)
			for _, first := range names {
				if inTurn := rewrite(t, rewrite(t, file, withAgent(file.Realm, first)), both); !bytes.Equal(inTurn.Bytes(), atOnce.Bytes()) {
					t.Errorf("adding %s first gives another file:\n%s", first, Diff(atOnce, inTurn))
				}
			}
		}
	})
}

func TestOutsideRealmsReadAsTheStandardLibraryReadsThem(t *testing.T) {
	eachOutsideRealm(t, func(t *testing.T, file *File) {
		if text := []byte(file.place.source.Text); json.Valid(text) && !realm.Equal(file.Realm, decode(t, string(text))) {
			t.Error("the values differ")
		}
		lines := strings.Split(string(file.Bytes()), "\n")
		for i, client := range file.Realm.Objects("clients") {
			at := file.Position(realm.Path{"clients"}.Index(i).Key("clientId"))
			if !strings.Contains(lines[at.Line-1], client.Text("clientId")) {
				t.Errorf("%s is not at %s", client.Text("clientId"), at)
			}
		}
	})
}

func TestOutsideRealmsShowNoSecret(t *testing.T) {
	eachOutsideRealm(t, func(t *testing.T, file *File) {
		var edits []splice.Edit
		walk(file.place.node, func(node *splice.Node, path realm.Path) {
			if isSecret(node, path) {
				edits = append(edits, splice.Edit{Span: file.place.source.Content(node), Text: "CANARY"})
			}
		})
		planted, err := Parse(file.Name, []byte(splice.Apply(file.source.Text, file.place.embedded.Lift(edits))), file.Realm.Text("realm"))
		if err != nil {
			t.Fatal(err)
		}
		built := planted.Importable()
		if shown := Diff(nil, planted) + built.JSON; strings.Contains(shown, "CANARY") {
			t.Errorf("a secret shows:\n%s", shown)
		}
		if got := len(parse(t, "built.json", built.JSON).Realm); got != len(file.Realm) {
			t.Errorf("the importable realm has %d keys, not %d", got, len(file.Realm))
		}
	})
}

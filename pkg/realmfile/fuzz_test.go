package realmfile

import (
	"strings"
	"testing"

	"realmsync/pkg/realm"
)

// FuzzLocate reads any text. Whatever is accepted has positions inside it, and keeps its lines when redacted.
func FuzzLocate(f *testing.F) {
	for _, seed := range []string{realmJSON, realmYAML, crowded, inConfigMap("r", ">+", realmJSON), `{"kind":"Secret","stringData":{"r":"realm: r\nsecret: \"\u00e9\""}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadSecrets("f", []byte(text))
		file, err := Parse("f", []byte(text), "r")
		if err != nil {
			return
		}
		lines := strings.Count(text, "\n") + 1
		for key := range file.Realm {
			if at := file.Position(realm.Path{key, "0"}); at.Line < 1 || at.Line > lines {
				t.Errorf("%s lies outside the file", at)
			}
		}
		if got := strings.Count(file.redacted(), "\n") + 1; got != lines {
			t.Errorf("redacting made %d lines of %d", got, lines)
		}
		file.Duplicates()
		file.Placeholders()
		file.Importable()
	})
}

// FuzzRewrite turns any realm into any other. It may refuse, but what it returns is right.
func FuzzRewrite(f *testing.F) {
	for _, c := range edits {
		f.Add(c.before, c.want)
		f.Add(inConfigMap("r", "|", c.after), c.before)
	}
	f.Fuzz(func(t *testing.T, from, to string) {
		file, err := Parse("f", []byte(from), "")
		target, targetErr := Parse("f", []byte(to), "")
		if err != nil || targetErr != nil {
			return
		}
		edited, err := file.Rewrite(target.Realm)
		if err != nil {
			return
		}
		if got := parse(t, "f", string(edited.Bytes())).Realm; !realm.Equal(got, target.Realm) {
			t.Errorf("got %v, want %v", got, target.Realm)
		}
		Diff(file, edited)
	})
}

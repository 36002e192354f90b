// Package corpus gives tests other people's realm files, made safe to import. The files are read in place.
package corpus

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// FolderVariable names the folder of realm files.
const FolderVariable = "REALMSYNC_TEST_REALMS"

// Sample is one realm of one file.
type Sample struct {
	Name  string       // of the file, and for a file of several realms of the realm too
	Realm realm.Object // as written: secrets are sealed, and placeholders are text
}

// Load returns every realm in the folder. It skips the test if no folder is named.
func Load(t testing.TB) []Sample {
	t.Helper()
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		t.Skip(FolderVariable + " is not set")
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var samples []Sample
	for _, entry := range entries {
		if !slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(entry.Name())) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		found, err := parse(entry.Name(), text)
		if err != nil {
			found, err = parse(entry.Name(), render(text))
		}
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, found...)
	}
	return samples
}

// Some returns n samples, always the same ones, or in a full run all of them.
func Some(samples []Sample, n int) []Sample {
	if kctest.Full() || n >= len(samples) {
		return samples
	}
	samples = slices.Clone(samples)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
	return samples[:n]
}

var realmName = regexp.MustCompile(`\brealm"?\s*:\s*"?([\w-]+)`)

func parse(name string, text []byte) ([]Sample, error) {
	file, err := realmfile.Parse(name, text, "")
	if err == nil {
		return []Sample{{name, file.Realm}}, nil
	}
	var samples []Sample
	for _, match := range realmName.FindAllSubmatch(text, -1) {
		if file, err := realmfile.Parse(name, text, string(match[1])); err == nil {
			samples = append(samples, Sample{name + "#" + string(match[1]), file.Realm})
		}
	}
	if samples == nil {
		return nil, err
	}
	return samples, nil
}

var (
	controlLine = regexp.MustCompile(`(?ms)^\s*(\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{[^\n]*\}\}|\{[#/][^\n]*\})[ \t]*$`)
	action      = regexp.MustCompile(`\{\{[^\n]*?\}\}|\{[a-z][\w.]+\}`)
)

// render stands in for a template engine: every condition holds, and every expression gives the same word.
func render(text []byte) []byte {
	rendered := controlLine.ReplaceAllString(string(text), "")
	var out strings.Builder
	done := 0
	for _, at := range action.FindAllStringIndex(rendered, -1) {
		if at[0] > 0 && rendered[at[0]-1] == '$' {
			continue
		}
		out.WriteString(rendered[done:at[0]])
		if done = at[1]; strings.Contains(rendered[at[0]:at[1]], "quote") {
			out.WriteString(`"rendered"`)
		} else {
			out.WriteString("rendered")
		}
	}
	return []byte(out.String() + rendered[done:])
}

package check

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// A realmCase is one line of a table in testdata.
type realmCase struct {
	name, code string
	raises     bool
	text       string
}

var letters = regexp.MustCompile(`<\d+>`)

func (c realmCase) document(realmName string) string {
	text := letters.ReplaceAllStringFunc(strings.ReplaceAll(c.text, "<id>", rand.Text()), func(macro string) string {
		n, _ := strconv.Atoi(strings.Trim(macro, "<>"))
		return strings.Repeat("x", n)
	})
	return "--- {realm: " + realmName + ", " + text + "}\n"
}

func readCases(t *testing.T, name string) []realmCase {
	t.Helper()
	table, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var cases []realmCase
	for i, line := range strings.Split(string(table), "\n") {
		if line != "" && line[0] != '#' {
			code, text, _ := strings.Cut(line[1:], " ")
			cases = append(cases, realmCase{fmt.Sprintf("%d_%s", i+1, code), code, line[0] == '+', text})
		}
	}
	return cases
}

// fileInput reads a realm file as check --file does.
func fileInput(t testing.TB, name, text, version string) Input {
	t.Helper()
	file, err := realmfile.Parse(name, []byte(text), "")
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := normal.For(version)
	if err != nil {
		t.Fatal(err)
	}
	return Input{File: file, Baseline: baseline, Realm: baseline.File(file.Realm, nil), Now: time.Date(2027, 3, 31, 23, 0, 0, 0, time.UTC)}
}

func withCode(findings []Finding, code string) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Code != code })
}

// refusals returns the findings that say "Keycloak will not import this".
func refusals(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		return f.Severity != Error || !slices.ContainsFunc(importRules(), func(rule Rule) bool { return rule.Code == f.Code })
	})
}

func TestImportCases(t *testing.T) {
	for _, c := range readCases(t, "imports.txt") {
		t.Run(c.name, func(t *testing.T) {
			found := refusals(ImportRefusals(fileInput(t, "realm.yaml", c.document("demo"), "")))
			if c.raises && len(withCode(found, c.code)) == 0 || !c.raises && len(found) > 0 {
				t.Errorf("%s\ngot %+v", c.text, found)
			}
		})
	}
}

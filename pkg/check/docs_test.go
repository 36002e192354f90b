package check

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/rules.md")

func TestTheDocsListEveryRule(t *testing.T) {
	const page, marker = "../../docs/rules.md", "<!-- What follows is written by `make golden`, from the tables in pkg/check. -->\n"
	have, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(have), marker)
	var want strings.Builder
	want.WriteString(prose + marker)
	// Forges read $…$ as a formula, and * as emphasis, except in a code span.
	cell := func(text string) string {
		spans := strings.Split(text, "`")
		for i := 0; i < len(spans); i += 2 {
			spans[i] = strings.NewReplacer("$", `\$`, "*", `\*`, "<", `\<`).Replace(spans[i])
		}
		return strings.ReplaceAll(strings.Join(spans, "`"), "|", `\|`)
	}
	for _, group := range Groups() {
		fmt.Fprintf(&want, "\n### %s\n\n| Code | Severity | Finds | Fix |\n|---|---|---|---|\n", group.Title)
		for _, rule := range group.Rules {
			fmt.Fprintf(&want, "| `%s` | %s | %s | %s |\n", rule.Code, rule.Severity, cell(rule.Summary), cell(rule.Fix))
		}
	}
	if *update {
		if err := os.WriteFile(page, []byte(want.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if want.String() != string(have) {
		t.Error("docs/rules.md is out of date: run make golden")
	}
}

package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

func parse(t testing.TB, text string) realm.Object {
	t.Helper()
	value, err := realm.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return realm.Seal(value, nil).(realm.Object)
}

func brief(value any) string {
	text, _ := json.Marshal(value)
	if _, whole := value.(realm.Object); whole && len(text) > 60 {
		return "{…}"
	}
	return string(text)
}

// lines writes each change as "action kind/name path: before -> after".
func lines(result diff.Result) []string {
	var all []string
	for _, c := range result.Changes {
		line := fmt.Sprintf("%s %s", c.Action, c.Ref)
		if c.Action == diff.Update {
			line += fmt.Sprintf(" %s: %s -> %s", strings.Join(c.Path, "."), brief(c.Before), brief(c.After))
		}
		all = append(all, line)
	}
	return all
}

func expectNone(t testing.TB, what string, result diff.Result) {
	t.Helper()
	if len(result.Changes) > 0 {
		t.Errorf("%s:\n%s", what, strings.Join(lines(result), "\n"))
	}
}

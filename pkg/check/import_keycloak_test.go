//go:build keycloak

package check

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"gopkg.in/yaml.v3"

	"realmsync/internal/kctest"
)

// A tally counts how check's verdicts fare against a server's.
type tally struct{ refused, imported, missed, falseAlarms int }

func (y *tally) judge(t *testing.T, what string, found []Finding, reply kctest.Reply) {
	t.Helper()
	switch imported := reply.Status == http.StatusCreated; {
	case imported && len(found) == 0:
		y.imported++
	case imported:
		y.falseAlarms++
		t.Errorf("%s: Keycloak imports it, but check says %s: %s", what, found[0].Code, found[0].Message)
	case len(found) == 0:
		y.missed++
		t.Errorf("%s: check finds nothing, but Keycloak answers %d %s", what, reply.Status, reply.Body)
	default:
		y.refused++
	}
}

func (y tally) String() string {
	return fmt.Sprintf("both refuse %d, both accept %d, missed %d, false alarms %d", y.refused, y.imported, y.missed, y.falseAlarms)
}

func TestImportCasesAgreeWithKeycloak(t *testing.T) {
	server, cases := kctest.Shared(t), readCases(t, "imports.txt")
	if !kctest.Full() {
		rand.New(rand.NewPCG(6, 6)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		cases = cases[:40]
	}
	var counts tally
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			name := kctest.UniqueName("check")
			text := c.document(name)
			var document map[string]any
			if err := yaml.Unmarshal([]byte(text), &document); err != nil {
				t.Fatal(err)
			}
			body, err := json.Marshal(document)
			if err != nil {
				t.Fatal(err)
			}
			reply, err := server.Try(http.MethodPost, "", body)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _, _ = server.Try(http.MethodDelete, "/"+name, nil) })
			counts.judge(t, c.text, refusals(Run(fileInput(t, "realm.json", string(body), server.Version))), reply)
		})
	}
	t.Logf("Keycloak %s: %v", server.Version, counts)
}

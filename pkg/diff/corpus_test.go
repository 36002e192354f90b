//go:build keycloak

package diff_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"realmsync/internal/corpus"
	"realmsync/internal/kctest"
	"realmsync/pkg/diff"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

func serverBaseline(t *testing.T) *normal.Baseline {
	t.Helper()
	baseline, err := normal.For(kctest.Shared(t).Version)
	if err != nil {
		t.Fatal(err)
	}
	return baseline
}

// readLive reads a realm with view roles, as drift does for a file.
func readLive(t *testing.T, baseline *normal.Baseline, viewer keycloak.Config, file *normal.Realm) *normal.Realm {
	t.Helper()
	var options keycloak.ReadOptions
	for _, user := range file.Object.Objects("users") {
		options.Users = append(options.Users, user.Text("username"))
	}
	reading := kctest.Read(t, viewer, options)
	for _, gap := range reading.Gaps {
		if gap.Reason != realm.Unavailable {
			t.Fatalf("the reading has a gap: %+v", gap)
		}
	}
	if fit := normal.BestFit(reading.Realm).Version; fit != kctest.Shared(t).Version {
		t.Errorf("the best fit is %s", fit)
	}
	return baseline.Live(reading.Realm, reading.Gaps)
}

// throughJSON writes a realm to a file and reads it back.
func throughJSON(t *testing.T, document realm.Object) realm.Object {
	t.Helper()
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func TestNoDriftAfterImport(t *testing.T) {
	server, baseline := kctest.Shared(t), serverBaseline(t)
	samples, imported := corpus.Some(corpus.Load(t), 6), 0
	for _, sample := range samples {
		t.Run(sample.Name, func(t *testing.T) {
			prepared := sample.Prepare(t)
			if reply := prepared.Import(t, server); reply.Status != http.StatusCreated {
				t.Logf("Keycloak refuses %s: %d %s", sample.Name, reply.Status, reply.Body)
				return
			}
			imported++
			file, viewer := baseline.File(prepared.Written, prepared.Vars), server.Viewer(t, prepared.Name)
			live := readLive(t, baseline, viewer, file)
			expectNone(t, "with the variables", diff.Compare(file, live, nil))
			expectNone(t, "without the variables", diff.Compare(baseline.File(prepared.Written, nil), live, nil))
			// Keycloak cannot import its own admin-permissions client as it was.
			if !live.Object.Has("adminPermissionsClient") {
				expectNone(t, "the live realm as a file", diff.Compare(baseline.File(live.Object, nil), live, nil))
			}
			exported := baseline.File(throughJSON(t, live.Export()), nil)
			expectNone(t, "the export against live", diff.Compare(exported, live, nil))
			expectNone(t, "the file against the export", diff.Compare(file, exported, nil))
		})
	}
	t.Logf("%d of %d realms import", imported, len(samples))
	if imported*2 < len(samples) {
		t.Error("too few to show anything")
	}
}

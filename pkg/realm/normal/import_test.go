//go:build keycloak

package normal_test

import (
	"math/rand/v2"
	"net/http"
	"testing"

	"realmsync/internal/corpus"
	"realmsync/internal/kctest"
	"realmsync/pkg/diff"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// imported is a sample on the server.
type imported struct {
	corpus.Prepared
	baseline *normal.Baseline
	file     *normal.Realm
	viewer   keycloak.Config
}

// importSample returns nil if Keycloak refuses the sample.
func importSample(t *testing.T, baseline *normal.Baseline, sample corpus.Sample) *imported {
	t.Helper()
	server, prepared := kctest.Shared(t), sample.Prepare(t)
	if reply := prepared.Import(t, server); reply.Status != http.StatusCreated {
		t.Logf("Keycloak refuses %s: %d %s", sample.Name, reply.Status, reply.Body)
		return nil
	}
	return &imported{prepared, baseline, baseline.File(prepared.Written, prepared.Vars), server.Viewer(t, prepared.Name)}
}

// read reads the realm with view roles, as drift does.
func (i *imported) read(t *testing.T) *normal.Realm {
	t.Helper()
	var options keycloak.ReadOptions
	for _, user := range i.file.Object.Objects("users") {
		options.Users = append(options.Users, user.Text("username"))
	}
	reading := kctest.Read(t, i.viewer, options)
	for _, gap := range reading.Gaps {
		if gap.Reason != realm.Unavailable {
			t.Fatalf("the reading has a gap: %+v", gap)
		}
	}
	if fit := normal.BestFit(reading.Realm).Version; fit != kctest.Shared(t).Version {
		t.Errorf("the best fit is %s", fit)
	}
	return i.baseline.Live(reading.Realm, reading.Gaps)
}

// expectNoDrift imports each sample and compares it with the result, in each form that a user may compare.
func expectNoDrift(t *testing.T, baseline *normal.Baseline, samples []corpus.Sample, atLeast int) {
	t.Helper()
	count := 0
	for _, sample := range samples {
		t.Run(sample.Name, func(t *testing.T) {
			i := importSample(t, baseline, sample)
			if i == nil {
				return
			}
			count++
			live := i.read(t)
			if expectNone(t, "with the variables", diff.Compare(i.file, live, nil)); t.Failed() {
				return
			}
			expectNone(t, "without the variables", diff.Compare(baseline.File(i.Written, nil), live, nil))
			exported := baseline.File(throughJSON(t, live.Export()), nil)
			expectNone(t, "the export against live", diff.Compare(exported, live, nil))
			expectNone(t, "the file against the export", diff.Compare(i.file, exported, nil))
			// Keycloak cannot import its own admin-permissions client as it was.
			if !live.Object.Has("adminPermissionsClient") {
				expectNone(t, "the live realm as a file", diff.Compare(baseline.File(live.Object, nil), live, nil))
			}
		})
	}
	if t.Logf("%d of %d realms import", count, len(samples)); count < atLeast {
		t.Errorf("at least %d should import", atLeast)
	}
}

func serverBaseline(t *testing.T) *normal.Baseline { return baselineFor(t, kctest.Shared(t).Version) }

func TestNoDriftAfterImportOfCorpus(t *testing.T) {
	samples := corpus.Some(corpus.Load(t), 6)
	expectNoDrift(t, serverBaseline(t), samples, len(samples)/2)
}

func TestNoDriftAfterImportOfOwnSamples(t *testing.T) {
	samples := ownSamples(t)
	expectNoDrift(t, serverBaseline(t), samples, len(samples))
}

func TestNoDriftAfterImportOfOldExports(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	var samples []corpus.Sample
	for range 8 {
		for _, sample := range ownSamples(t) {
			samples = append(samples, vary(sample, random))
		}
	}
	samples = corpus.Some(samples, 4)
	expectNoDrift(t, serverBaseline(t), samples, len(samples)/2)
}

// The baseline of the server's version is withheld, and the export of an empty realm has to stand in for it.
func TestAnExportOfAnEmptyRealmIsABaseline(t *testing.T) {
	server, name := kctest.Shared(t), kctest.UniqueName("empty")
	server.Import(t, name, realm.Object{"realm": name, "enabled": true})
	older := baselineFor(t, kctest.Versions[len(kctest.Versions)-1])
	reading := kctest.Read(t, server.ViewerInRealm(t, name), keycloak.ReadOptions{AllUsers: true})
	export := throughJSON(t, older.Live(reading.Realm, reading.Gaps).Export())
	baseline, err := normal.FromExport(export)
	if server.Version == kctest.Versions[0] {
		baseline, err = normal.FromExportWithout(server.Version, export)
	}
	if err != nil {
		t.Fatal(err)
	}
	// An empty realm does not show which event types its server saves by default.
	empty := realm.Object{"realm": "other", "enabledEventTypes": []any{"LOGIN"}}
	expectNone(t, "an empty realm", diff.Compare(serverBaseline(t).File(empty, nil), baseline.File(empty, nil), nil))
	samples := ownSamples(t)[:2]
	if kctest.Full() {
		samples = append(samples, corpus.Load(t)...)
	}
	expectNoDrift(t, baseline, samples, len(samples)/2)
}

//go:build keycloak

package catalogue_test

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"realmsync/internal/catalogue"
	"realmsync/internal/kctest"
	"realmsync/pkg/diff"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/pull"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

const sampleSize = 40

// estate is a live realm and the file that it is compared with.
type estate struct {
	server   *kctest.Server
	viewer   keycloak.Config
	baseline *normal.Baseline
	file     *realmfile.File
	reading  *keycloak.Reading
}

func newEstate(t *testing.T) *estate {
	e := &estate{server: kctest.Shared(t)}
	name := kctest.UniqueName("catalogue")
	var err error
	if e.baseline, err = normal.For(e.server.Version); err != nil {
		t.Fatal(err)
	}
	if e.file, err = realmfile.Parse("base.json", catalogue.Base(name), ""); err != nil {
		t.Fatal(err)
	}
	e.server.Import(t, name, e.file.Bytes())
	e.connect(t, name)
	if changes := e.drift(t); len(changes) > 0 {
		t.Fatalf("the base realm drifts straight after its import:\n%s", strings.Join(changes, "\n"))
	}
	return e
}

func (e *estate) connect(t *testing.T, name string) {
	e.viewer = e.server.Viewer(t, name, e.server.RolesWithOrganizations()...)
}

func (e *estate) live() *normal.Realm { return e.baseline.Live(e.reading.Realm, e.reading.Gaps) }

// drift reads the realm, and describes how it differs from the file.
func (e *estate) drift(t *testing.T) []string {
	var users []string
	for _, user := range e.file.Realm.Objects("users") {
		users = append(users, user.Text("username"))
	}
	e.reading = kctest.Read(t, e.viewer, keycloak.ReadOptions{Users: users})
	return e.differences()
}

func (e *estate) differences() []string {
	var described []string
	for _, change := range diff.Compare(e.baseline.File(e.file.Realm, nil), e.live(), nil).Changes {
		described = append(described, catalogue.Describe(change))
	}
	return described
}

func (e *estate) pull(t *testing.T) {
	result := pull.Pull(pull.Input{Document: e.file.Realm, Baseline: e.baseline, Live: e.live()})
	for _, left := range result.Left {
		t.Errorf("pull left %s: %s", catalogue.Describe(left.Change), left.Reason)
	}
	pulled, err := e.file.Rewrite(result.Document)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Count(pulled.Bytes(), []byte(catalogue.Canary)) > bytes.Count(e.file.Bytes(), []byte(catalogue.Canary)) {
		t.Error("pull wrote a secret")
	}
	if e.file = pulled; len(result.Left) == 0 && len(e.differences()) > 0 {
		t.Errorf("after pull:\n%s", strings.Join(e.differences(), "\n"))
	}
}

// reimport replaces the realm by what a file imports to, and wants that to be the same realm.
func (e *estate) reimport(t *testing.T, file []byte) {
	before, name := e.live(), e.viewer.Realm
	e.server.Must(t, http.MethodDelete, "/"+name, nil)
	e.server.Import(t, name, file)
	e.connect(t, name)
	for _, change := range e.drift(t) {
		t.Errorf("the file drifts from its own import: %s", change)
	}
	for _, change := range diff.Compare(before, e.live(), nil).Changes {
		if change.Kind == realm.KindGroup && slices.Equal(change.Path, []string{"description"}) && strings.HasPrefix(e.server.Version, "26.4.") {
			continue // that version's import drops it, whatever the file says
		}
		t.Errorf("the file imports to another realm: %s", catalogue.Describe(change))
	}
}

// try makes one edit, and wants exactly its changes beside those that an earlier failure has left.
func (e *estate) try(t *testing.T, edit catalogue.Edit) {
	stale := e.differences()
	edit.Apply(t, e.server, e.reading.Realm)
	got := slices.DeleteFunc(e.drift(t), func(change string) bool { return slices.Contains(stale, change) })
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(edit.Want))) {
		t.Errorf("reported as %q, want %q", got, edit.Want)
	}
}

func chosenEdits(name string) []catalogue.Edit {
	edits := catalogue.Edits(name)
	if kctest.Full() {
		return edits
	}
	var sample []catalogue.Edit
	for _, i := range slices.Sorted(slices.Values(rand.New(rand.NewPCG(4, 4)).Perm(len(edits))[:sampleSize])) {
		sample = append(sample, edits[i])
	}
	return sample
}

func TestEachEditIsReportedAndPulled(t *testing.T) {
	e := newEstate(t)
	for _, edit := range chosenEdits(e.viewer.Realm) {
		t.Run(edit.Name(), func(t *testing.T) {
			e.try(t, edit)
			e.pull(t)
		})
	}
	e.reimport(t, e.file.Bytes())
}

// Here every edit meets the base file, in which nothing built in is stated yet.
func TestEachEditAloneIsPulledToAFileThatImports(t *testing.T) {
	edits := catalogue.Edits("")
	for i, edit := range edits {
		if !kctest.Full() && !strings.HasPrefix(edit.Name(), "client-scope/profile protocolMappers.tenant") {
			continue
		}
		t.Run(edit.Name(), func(t *testing.T) {
			e := newEstate(t)
			e.try(t, catalogue.Edits(e.viewer.Realm)[i])
			e.pull(t)
			e.reimport(t, e.file.Bytes())
		})
	}
}

func TestMinimalFileImportsToTheSameRealm(t *testing.T) {
	e := newEstate(t)
	for _, edit := range chosenEdits(e.viewer.Realm) {
		edit.Apply(t, e.server, e.reading.Realm)
	}
	var err error
	if e.file, err = realmfile.Parse("minimal.json", []byte(`{"realm": "`+e.viewer.Realm+`", "enabled": true}`), ""); err != nil {
		t.Fatal(err)
	}
	e.drift(t)
	result := pull.Minimal(pull.Input{Baseline: e.baseline, Live: e.live()})
	if len(result.Left) > 0 {
		t.Errorf("left out: %s, and %d more: %s", catalogue.Describe(result.Left[0].Change), len(result.Left)-1, result.Left[0].Reason)
	}
	if e.file, err = e.file.Rewrite(result.Document); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(e.file.Bytes(), []byte(catalogue.Canary)) || bytes.Contains(e.file.Bytes(), []byte(realm.Mask)) {
		t.Error("the file holds a secret, or a mask")
	}
	e.reimport(t, e.file.Bytes())
}

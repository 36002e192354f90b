//go:build keycloak

package delivery

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"realmsync/internal/kctest"
	"realmsync/pkg/diff"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// Each line has what the live realm holds, then "=>" and what git wants in its place. The names would
// create the file "ran" if a shell read them.
const kcadmRealm = `
clients:
- clientId: "it's $(touch ran); &a=b"
  secret: s
  attributes: {«"a.b": "x" => »}
  «description: "one" => description: "'; touch ran; '"»
- clientId: more
  secret: s
  serviceAccountsEnabled: true
  redirectUris: [‹"https://a.example.test", => ›"https://b.example.test"]
  webOrigins: []
  defaultClientScopes: [‹gated => ›]
  optionalClientScopes: [‹ => other›]
  protocolMappers: [‹{name: "a mapper", protocol: openid-connect, protocolMapper: oidc-audience-mapper, config: {included.custom.audience: x}} => ›]
‹- {clientId: gone, secret: s} => ›
clientScopes:
- {name: gated, protocol: openid-connect}
- {name: other, protocol: openid-connect}
«- {name: "gone,'$(>ran)", protocol: openid-connect} => »
roles:
  realm: [{name: "a ` + "`touch ran`" + ` role"}, ‹{name: "gone role"}, => ›{name: parent, composites: {realm: [‹child => ›]}}, {name: child}]
  client: {more: [{name: kept}‹, {name: gone} => ›]}
scopeMappings: [{clientScope: gated, roles: [child«, "a ` + "`touch ran`" + ` role" => »]}]
clientScopeMappings: {more: [{clientScope: other, roles: [‹kept => ›]}]}
groups: [{name: staff, subGroups: [‹{name: "gone team"} => ›]}]
users:
- {username: alice, enabled: ‹true => false›, realmRoles: [‹ => child›], groups: [‹/staff => ›]}
‹- {username: ali, enabled: true} => ›
- {username: service-account-more, serviceAccountClientId: more, enabled: true, clientRoles: {more: [‹kept => ›]}}
accessTokenLifespan: ‹300 => 60›
`

// sideOf returns the live realm (0) or git's (1). A command takes seconds, so only the edits in «» are made in every run.
func sideOf(t *testing.T, name string, side int) realm.Object {
	text := kcadmRealm
	for _, marks := range []struct {
		opening, closing string
		edited           bool
	}{{"«", "»", true}, {"‹", "›", kctest.Full()}} {
		for strings.Contains(text, marks.opening) {
			before, rest, _ := strings.Cut(text, marks.opening)
			edit, after, _ := strings.Cut(rest, marks.closing)
			if sides := strings.Split(edit, " => "); marks.edited {
				text = before + sides[side] + after
			} else {
				text = before + sides[0] + after
			}
		}
	}
	return edited(t, shop, text).With("realm", name)
}

func TestCommandsMakeTheirChangesOnRealKeycloak(t *testing.T) {
	server, name, scratch := kctest.Shared(t), kctest.UniqueName("kcadm"), t.TempDir()
	home, err := kctest.Distribution(server.Version)
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := normal.For(server.Version)
	if err != nil {
		t.Fatal(err)
	}
	server.Import(t, name, sideOf(t, name, 0))
	viewer, after := server.Viewer(t, name), baseline.File(sideOf(t, name, 1), nil)
	differences := func() []diff.Change {
		reading := kctest.Read(t, viewer, keycloak.ReadOptions{AllUsers: true})
		return diff.Compare(baseline.Live(reading.Realm, reading.Gaps), after, nil).Changes
	}
	run := func(command string) {
		shell := exec.Command("sh", "-c", command)
		shell.Dir = scratch
		shell.Env = append(os.Environ(), "PATH="+filepath.Join(home, "bin")+":"+os.Getenv("PATH"),
			"KC_OPTS=-XX:TieredStopAtLevel=1 -Duser.home="+scratch, "KC_CLI_PASSWORD=admin")
		if output, err := shell.CombinedOutput(); err != nil {
			t.Errorf("%s\n%v: %s", command, err, output)
		}
	}
	run("kcadm.sh config credentials --realm master --user admin --server " + server.URL)
	changes, commands := differences(), kcadm{realm: name, after: realm.NewIndex(after.Object)}
	if len(changes) < 4 {
		t.Fatalf("too few differences: %v", changes)
	}
	for _, change := range changes {
		t.Log(commands.making(change))
		run(commands.making(change))
	}
	if left := differences(); len(left) > 0 {
		t.Errorf("of %d changes, these were not made: %+v", len(changes), left)
	}
	if _, err := os.Stat(filepath.Join(scratch, "ran")); err == nil {
		t.Error("a name was run as a command")
	}
}

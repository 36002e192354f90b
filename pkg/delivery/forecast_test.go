package delivery

import (
	"fmt"
	"strings"
	"testing"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/splice"
)

const shop = `
realm: shop
accessTokenLifespan: 300
clients:
- {clientId: agent, enabled: true, description: sells, consentRequired: false, optionalClientScopes: [read, write], attributes: {a: "1"}}
- {clientId: old}
clientScopes: [{name: read}, {name: write}]
roles: {realm: [{name: reader}, {name: writer}]}
scopeMappings: [{clientScope: write, roles: [writer]}]
users: [{username: alice, enabled: true, realmRoles: [writer]}]
`

// edited returns shop with each old text replaced by the new one after it.
func edited(t *testing.T, oldAndNew ...string) realm.Object {
	t.Helper()
	source, err := splice.ParseYAML("shop", strings.NewReplacer(oldAndNew...).Replace(shop))
	if err != nil {
		t.Fatal(err)
	}
	return source.Documents[0].Value().(realm.Object)
}

func safeJob(t *testing.T) string {
	t.Helper()
	text, err := Job(JobSpec{Realm: "shop", Holder: "ConfigMap", HolderName: "shop-realm", Key: "shop.json", Secret: "shop-secrets"})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// forecast sums up what a change from shop to after does, to a live realm if there is one.
func forecast(t *testing.T, workload *Workload, after, live realm.Object) string {
	t.Helper()
	before := &normal.Realm{Object: edited(t)}
	in := Input{Workload: workload, Document: after, After: &normal.Realm{Object: after}}
	in.Changes = diff.Compare(before, in.After, nil).Changes
	if live != nil {
		state := realm.Object{"de.adorsys.keycloak.config.state-default-clients-0": `["agent","o`, "de.adorsys.keycloak.config.state-default-clients-1": `ld"]`}
		in.Reading, in.Live = live.With("attributes", state), &normal.Realm{Object: live, Live: true}
		in.Drift = diff.Compare(before, in.Live, nil).Changes
	}
	outlook := Forecast(in)
	var parts []string
	say := func(fate string, c diff.Change) {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(fate, " ", c.Ref, " ", strings.Join(c.Path, "."))))
	}
	for _, change := range outlook.Arrives {
		say("arrives", change)
	}
	for _, leftover := range outlook.Never {
		say("never", leftover.Change)
	}
	for _, undoing := range outlook.Undoes {
		say(either(undoing.Restriction, "lifts", "undoes"), undoing.Change)
	}
	return strings.Join(parts, "; ")
}

func TestWhatConfigCLIDelivers(t *testing.T) {
	job := open(t, safeJob(t), ConfigCLI)
	for want, edit := range map[string][]string{
		"arrives client/new; arrives client/old":          {"clientId: old", "clientId: new"},
		"arrives client/agent optionalClientScopes.write": {"[read, write]", "[read]"},
		"arrives client/agent attributes.a":               {`a: "1"`, `a: ""`},
		"never client/agent attributes.a":                 {`a: "1"`, ``},
		"never client/agent description":                  {"description: sells,", ""},
		"never client-scope/read":                         {"{name: read}, ", ""},
		"never role/reader":                               {"{name: reader}, ", ""},
		"never user/alice":                                {"users:", "#"},
		"arrives user/alice realmRoles.writer":            {", realmRoles: [writer]", ""},
		"arrives client-scope/write scopeMappings.realm.reader; never client-scope/write scopeMappings.realm.writer": {
			"write, roles: [writer]", "write, roles: [reader]"},
	} {
		if got := forecast(t, job, edited(t, edit...), nil); got != want {
			t.Errorf("%q:\n got %s\nwant %s", edit, got, want)
		}
	}
}

func TestTheJobsOwnSettingsCount(t *testing.T) {
	job := open(t, strings.ReplaceAll(safeJob(t), "no-delete", "full"), ConfigCLI)
	if got := forecast(t, job, edited(t, "{name: reader}, ", ""), nil); got != "arrives role/reader" {
		t.Errorf("got %s", got)
	}
}

func TestWhichLiveEditsAreUndone(t *testing.T) {
	job, server := open(t, safeJob(t), ConfigCLI), open(t, deployment, Restart)
	for _, c := range []struct{ old, live, byJob, byRestart string }{
		{"agent, enabled: true", "agent, enabled: false", "lifts client/agent enabled", "="},
		{"alice, enabled: true", "alice, enabled: false", "lifts user/alice enabled", "="},
		{"- {clientId: old}", "", "lifts client/old", "="},
		{"[read, write]", "[read]", "lifts client/agent optionalClientScopes.write", "="},
		{"[read, write]", "[more, read, write]", "undoes client/agent optionalClientScopes.more", "="},
		{", realmRoles: [writer]", "", "lifts user/alice realmRoles.writer", "="},
		{"consentRequired: false", "consentRequired: true", "lifts client/agent consentRequired", "="},
		{"300", "60", "lifts realm/shop accessTokenLifespan", "="},
		{"300", "3600", "undoes realm/shop accessTokenLifespan", "="},
		{"sells", "buys", "undoes client/agent description", "="},
		{"{clientId: old}", "{clientId: old}\n- {clientId: console}", "", "undoes client/console"},
		{"{clientId: old}", "{clientId: old, description: x}", "", "undoes client/old description"},
		{"scopeMappings: [", "scopeMappings: [{clientScope: read, roles: [reader]}, ", "", "lifts client-scope/read scopeMappings.realm.reader"},
	} {
		live := edited(t, c.old, c.live)
		if got := forecast(t, job, edited(t), live); got != c.byJob {
			t.Errorf("%q, by the Job: got %q", c.live, got)
		}
		if got := forecast(t, server, edited(t), live); got != strings.Replace(c.byRestart, "=", c.byJob, 1) {
			t.Errorf("%q, by a restart: got %q", c.live, got)
		}
		if got := forecast(t, job, live, live); got != "" {
			t.Errorf("%q, once git agrees: got %q", c.live, got)
		}
	}
}

func TestOnlyAClientThatAnEarlierRunSawIsDeleted(t *testing.T) {
	in := Input{Workload: open(t, safeJob(t), ConfigCLI), Document: edited(t), Reading: edited(t)}
	removal := diff.Change{Action: diff.Delete, Ref: realm.Ref{Kind: realm.KindClient, Name: "old"}}
	if newConfigCLI(in).makes(removal) {
		t.Error("the first run is forecast to delete a client")
	}
	if got := forecast(t, in.Workload, edited(t, "- {clientId: old}", ""), edited(t)); got != "arrives client/old" {
		t.Errorf("got %s", got)
	}
}

func TestNothingArrivesByRestartingOnALastingDatabase(t *testing.T) {
	server := open(t, deployment+"              args: [start, --db=postgres]\n", Restart)
	if got := forecast(t, server, edited(t, "sells", "buys"), edited(t, "300", "60")); got != "never client/agent description" {
		t.Errorf("got %s", got)
	}
}

func TestNoCommandWritesAMaskOrAPlaceholder(t *testing.T) {
	for _, value := range []any{realm.NewSecret("canary"), "${URL}", "$(env:URL)"} {
		change := diff.Change{Action: diff.Update, Ref: realm.Ref{Kind: realm.KindClient, Name: "agent"}, Path: []string{"rootUrl"}, After: value}
		if command := (kcadm{realm: "shop"}).making(change); command != "" {
			t.Errorf("got %s", command)
		}
	}
}

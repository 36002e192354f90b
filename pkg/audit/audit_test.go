package audit

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/git"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// In the shop, chat calls seller, which holds the sales resource. Writing needs the role writer.
const shop = `{"realm": "shop",
"defaultRole": {"name": "default-roles-shop"},
"roles": {"realm": [
  {"name": "writer"}, {"name": "manager", "composite": true, "composites": {"realm": ["writer"]}},
  {"name": "default-roles-shop", "composite": true, "composites": {"realm": [DEFAULTS]}}]},
"groups": [{"name": "sales", "realmRoles": ["manager"], "subGroups": [{"name": "emea"}]}],
"scopeMappings": [{"clientScope": "sales:write", "roles": ["writer"]}],
"clientScopes": [
  {"name": "sales:read", "protocol": "openid-connect", "attributes": {"realmsync.resource": "sales"}},
  {"name": "sales:write", "protocol": "openid-connect", "attributes": {"realmsync.resource": "sales"}},
  {"name": "mcp-sales-audience", "protocol": "openid-connect", "attributes": {"realmsync.resource": "sales"}, "protocolMappers": [
    {"name": "a", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper", "config": {"included.custom.audience": "mcp-sales", "access.token.claim": "true"}}]},
  {"name": "a2a-seller-audience", "protocol": "openid-connect", "protocolMappers": [
    {"name": "a", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper", "config": {"included.client.audience": "seller", "access.token.claim": "true"}}]}],
"clients": [
  {"clientId": "chat", "standardFlowEnabled": true, "fullScopeAllowed": false, "defaultClientScopes": ["a2a-seller-audience"]},
  {"clientId": "seller", "standardFlowEnabled": false, "fullScopeAllowed": false, "secret": "canary-secret",
   "attributes": {"standard.token.exchange.enabled": "true", "realmsync.managed": "shop", "realmsync.owner": "sales team"},
   "optionalClientScopes": ["mcp-sales-audience", SCOPES]}],
"users": [
  {"username": "ann", "enabled": true, "email": "canary@example.test", "firstName": "Canary", "attributes": {"phone": ["canary-555"]},
   "realmRoles": ["writer"], "groups": ["/sales/emea"]},
  {"username": "bob", "enabled": true, "realmRoles": ["default-roles-shop"]},
  {"username": "eve", "enabled": false, "clientRoles": {"realm-management": ["view-events"]}}]}`

const bothScopes = `"sales:read", "sales:write"`

func shopInput(t *testing.T, scopes, defaultRoles string) Input {
	t.Helper()
	decoded, err := realm.Decode([]byte(strings.NewReplacer("SCOPES", scopes, "DEFAULTS", defaultRoles).Replace(shop)))
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := normal.For("")
	if err != nil {
		t.Fatal(err)
	}
	normalised := baseline.File(realm.Seal(decoded, nil).(realm.Object), nil)
	return Input{Realm: normalised, Access: access.New(normalised.Object, ResourcesOf(nil, normalised.Object))}
}

func wantRows[T any](t *testing.T, rows []T, line func(T) string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		got = append(got, line(row))
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestGrantsKeepDirectAndDeclaredApart(t *testing.T) {
	config, err := declare.ParseConfig(declare.Source{Name: "realmsync.yaml", Text: []byte("version: 1\nid: shop\nfile: realm.json\n")})
	if err != nil {
		t.Fatal(err)
	}
	in := shopInput(t, bothScopes, "")
	if in.Estate, err = declare.Parse(config, []declare.Source{
		{Name: "chat.yaml", Text: []byte("{name: chat, surfaces: [frontend], redirect_uris: ['https://chat.example.test/cb'], a2a_calls: [seller]}")},
		{Name: "seller.yaml", Text: []byte("{name: seller, surfaces: [conversational], mcp_servers: [sales], scopes: ['sales:read']}")},
	}); err != nil {
		t.Fatal(err)
	}
	review := New(in)
	wantRows(t, review.Grants, func(g Grant) string {
		return fmt.Sprintf("%s/%s %s/%s %s %s %s", g.Principal, g.Owner, g.Resource, g.Scope, g.Through, g.Gate, g.Declared)
	},
		"seller/sales team sales/ [] [] yes",
		"seller/sales team sales/sales:read [] [] yes",
		"seller/sales team sales/sales:write [] [writer] no",
		"chat/ sales/ [seller] [] yes",
		"chat/ sales/sales:read [seller] [] yes",
		"chat/ sales/sales:write [seller] [writer] no")
	wantRows(t, review.Edges, func(e Edge) string { return fmt.Sprint(e) }, "{chat seller yes}")
}

func TestHoldersShowEveryWay(t *testing.T) {
	review := New(shopInput(t, bothScopes, `"manager"`))
	wantRows(t, review.Holders, func(h Holder) string { return fmt.Sprintf("%s %v %s %q", h.User, h.Disabled, h.Role, h.Ways) },
		`eve true realm-management/view-events ["assigned directly"]`,
		`ann false writer ["assigned directly" "group /sales/emea → group /sales → role manager"]`,
		`bob false writer ["the default roles → role manager"]`)
	wantRows(t, review.Roles, func(r Role) string { return fmt.Sprint(r) },
		"{realm-management/view-events true [] false 1}", "{writer false [sales:write] true 2}")
}

func TestNothingPersonalOrSecretIsKept(t *testing.T) {
	in := shopInput(t, bothScopes, "")
	ann := realm.Ref{Kind: realm.KindUser, Name: "ann"}
	in.Drift.Changes = []diff.Change{
		{Action: diff.Update, Ref: ann, Path: []string{"email"}, Before: "canary@example.test", After: "canary2@example.test"},
		{Action: diff.Update, Ref: ann, Path: []string{"attributes", "phone", "canary-555"}, Before: "canary-555", Member: true},
		{Action: diff.Create, Ref: ann, After: realm.Object{"lastName": "canary"}},
		{Action: diff.Update, Ref: ann, Path: []string{"enabled"}, Before: true, After: false},
	}
	review := New(in)
	if all, _ := json.Marshal(review); strings.Contains(strings.ToLower(string(all)), "canary") {
		t.Errorf("a canary is in the review: %s", all)
	}
	wantRows(t, review.Drift, func(d Difference) string { return fmt.Sprint(d.Path, d.File, d.Live) },
		"[email](personal, withheld)(personal, withheld)", "[attributes phone](personal, withheld)(absent)", "[](absent)(present)", "[enabled]truefalse")
}

func TestCompleteness(t *testing.T) {
	three := 3
	for name, c := range map[string]struct {
		reason   realm.Reason
		read     int
		complete bool
	}{
		"masked": {realm.Masked, 3, true}, "unavailable": {realm.Unavailable, 3, true},
		"forbidden": {realm.Forbidden, 3, false}, "failed": {realm.Failed, 3, false}, "count disagrees": {realm.Masked, 2, false},
	} {
		in := shopInput(t, bothScopes, "")
		in.Realm.Gaps = []realm.Gap{{Ref: realm.Ref{Kind: realm.KindUser}, Reason: c.reason}}
		in.Drift.NotCompared = in.Realm.Gaps
		in.Manifest.Counts = []Count{{Kind: realm.KindUser, Read: c.read, Server: &three}}
		if m := New(in).Manifest; m.Complete != c.complete || len(m.NotRead)+len(m.NotCompared) != 1 {
			t.Errorf("%s: %+v", name, m)
		}
	}
}

func TestHistoryTellsCommitsFromTheConsole(t *testing.T) {
	reads, both, writes := shopInput(t, `"sales:read"`, "").Access, shopInput(t, bothScopes, "").Access, shopInput(t, `"sales:write"`, "").Access
	live := shopInput(t, bothScopes, `"writer"`).Access
	var history History
	history.Commit(git.Commit{Hash: strings.Repeat("a", 40), Author: "Ann", Date: time.Unix(1, 0)}, reads, both)
	history.Commit(git.Commit{Hash: strings.Repeat("b", 40), Author: "Bob", Date: time.Unix(2, 0)}, both, writes)
	wantRows(t, history.Changes(Ends{Start: reads, Now: live, Head: writes, Reviewed: live}), func(c AccessChange) string {
		return fmt.Sprintf("%s gained=%v %s: %s (%s) undone=%v", c.Author, c.Gained, c.Principal, c.Access, c.Detail, c.Undone)
	},
		"Ann gained=true seller: sales:write (direct, for a user) undone=false",
		"Ann gained=true chat: sales:write (indirect) undone=false",
		"Bob gained=false seller: sales:read (direct, for a user) undone=true",
		"Bob gained=false chat: sales:read (indirect) undone=true",
		" gained=true each new user: sales:write (may delegate it) undone=false",
		" gained=true holders of default-roles-shop: sales:write (may delegate it) undone=false",
		" gained=true user bob: sales:write (may delegate it) undone=false")
}

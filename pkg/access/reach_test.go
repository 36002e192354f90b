package access_test

import (
	"fmt"
	"slices"
	"testing"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
	"realmsync/pkg/render"
)

func TestGrantsKeepDirectAndIndirectApart(t *testing.T) {
	var rows []string
	for _, g := range access.New(shop(), shopResources).Grants() {
		if g.Scope != "" {
			rows = append(rows, fmt.Sprintf("%s %s %+v through %v gate %v", g.Client, g.Scope, g.For, g.Through, g.Gate))
		}
	}
	equal(t, []string{
		"assistant sales:read {User:true Itself:false} through [ventes] gate []",
		"assistant sales:write {User:true Itself:false} through [ventes] gate [writer]",
		"chat sales:read {User:true Itself:false} through [assistant ventes] gate []",
		"chat sales:write {User:true Itself:false} through [assistant ventes] gate [writer]",
		"stock sales:read {User:true Itself:true} through [ventes] gate []",
		"stock sales:write {User:true Itself:false} through [ventes] gate [writer]",
		"ventes sales:read {User:true Itself:false} through [] gate []",
		"ventes sales:write {User:true Itself:false} through [] gate [writer]",
	}, rows)
}

func TestRightsWithoutAResourceTable(t *testing.T) {
	document := shop()
	equal(t, []access.Right{{Scope: "sales:read"}, {Scope: "sales:write"}, {Resource: "mcp-sales", Audience: "mcp-sales"}}, access.New(document, nil).Rights())
	for _, name := range words("mcp-sales-audience sales:read sales:write") {
		named(document, "clientScopes", name)["attributes"] = object{access.ResourceAttribute: "sales"}
	}
	equal(t, shopResources, access.New(document, nil).Resources())
}

func TestRolesAreHeldThroughGroupsAndComposites(t *testing.T) {
	model := access.New(shop(), nil)
	bob, writer := realm.Ref{Kind: "user", Name: "bob"}, realm.Ref{Kind: "role", Name: "writer"}
	want := access.Holding{Holder: bob, Role: writer, Via: []realm.Ref{{Kind: "group", Name: "/sales/emea"}, {Kind: "group", Name: "/sales"}, {Kind: "role", Name: "manager"}}}
	holders := model.HoldersOf(writer)
	equal(t, 4, len(holders))
	equal(t, want, holders[3])
}

// TestGraphAgreesWithPredictions checks the graph against the token model, which is itself checked against Keycloak:
// starting from a service account, it tries every exchange with every linked scope.
func TestGraphAgreesWithPredictions(t *testing.T) {
	checked := 0
	for seed := range uint64(60) {
		r := newDice(seed).realm("random", realmOptions{})
		for _, client := range r.document.Objects("clients") {
			client["consentRequired"] = false // the graph takes consent as given
			drop(client, "optionalClientScopes", "offline_access")
		}
		model := access.New(r.document, nil)
		for _, id := range r.clients {
			var listed []string
			for _, grant := range model.GrantsOf(id) {
				if grant.Itself {
					listed = append(listed, grant.String())
				}
			}
			slices.Sort(listed)
			issued := rightsIssued(model, r, id)
			if checked += len(issued); !r.renames {
				equal(t, issued, listed)
			} else if missed := slices.DeleteFunc(issued, func(right string) bool { return slices.Contains(listed, right) }); len(missed) > 0 {
				t.Errorf("seed %d: %s reaches %v, and the graph does not say so", seed, id, missed)
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d rights were reached", checked)
	}
}

func rightsIssued(model *access.Model, r *randomRealm, start string) []string {
	ask := func(id string, grant access.GrantType, subject *access.Token) access.Token {
		scope := named(r.document, "clients", id).Texts("optionalClientScopes")
		return model.Predict(access.Request{Grant: grant, Client: id, Scope: scope, Subject: subject})
	}
	var rights []string
	seen := map[string]bool{start: true}
	for tokens := []access.Token{ask(start, access.ClientCredentials, nil)}; len(tokens) > 0; tokens = tokens[1:] {
		for _, right := range model.Rights() {
			if slices.Contains(tokens[0].Scope, right.Scope) || slices.Contains(tokens[0].Audience, right.Audience) {
				rights = append(rights, right.String())
			}
		}
		for _, id := range tokens[0].Audience {
			if slices.Contains(r.clients, id) && !seen[id] {
				seen[id], tokens = true, append(tokens, ask(id, access.Exchange, &tokens[0]))
			}
		}
	}
	slices.Sort(rights)
	return slices.Compact(rights)
}

// TestCompareIsSymmetric also sends unrelated realms through every path that finds a cause.
func TestCompareIsSymmetric(t *testing.T) {
	model := func(seed uint64) *access.Model {
		return access.New(newDice(seed).realm("random", realmOptions{}).document, nil)
	}
	for seed := range uint64(60) {
		if d := access.Compare(model(seed), model(seed)); !d.Empty() {
			t.Fatalf("seed %d differs from itself: %+v", seed, d)
		}
		forth, back := access.Compare(model(seed), model(seed+1)), access.Compare(model(seed+1), model(seed))
		for i := range back.Losses.Direct {
			back.Losses.Direct[i].Through = nil
		}
		equal(t, forth.Gains, back.Losses)
	}
}

// estate has agents with a resource each, of which each calls those that calls(i, j) says.
func estate(agents int, calls func(i, j int) bool) object {
	ids, document := numbered("agent", agents), object{"realm": "big"}
	audienceScopes := make(list, agents)
	for i, id := range ids {
		audienceScopes[i] = id + "-audience"
	}
	for i, id := range ids {
		optional := list{id + "-api-audience", id + ":read", id + ":write"}
		for j := range ids {
			if i != j && calls(i, j) {
				optional = append(optional, audienceScopes[j])
			}
		}
		document.Append("clients", object{
			"clientId": id, "serviceAccountsEnabled": i%2 == 0, "optionalClientScopes": optional,
			"attributes": object{"standard.token.exchange.enabled": "true", realm.ManagedAttribute: "big"},
		})
		document.Append("clientScopes", audienceScope(id), audienceScope(id+"-api"), object{"name": id + ":read"}, object{"name": id + ":write"})
		document.Append("scopeMappings", object{"clientScope": id + ":write", "roles": list{fmt.Sprint("writer", i%20)}})
		if i%2 == 0 {
			document.Append("users", object{"username": "service-account-" + id, "serviceAccountClientId": id, "realmRoles": list{fmt.Sprint("writer", i%20)}})
		}
	}
	return document
}

func TestIndirectReachIsComparedAcrossRenumberedRights(t *testing.T) {
	ring := func(i, j int) bool { return j == (i+1)%100 }
	before, after := estate(100, ring), estate(100, ring)
	after.Append("clientScopes", object{"name": "a:first"})
	drop(named(after, "clients", "agent50"), "optionalClientScopes", "agent50:read")
	d := access.Compare(access.New(before, nil), access.New(after, nil))
	equal(t, 0, len(d.Gains.Indirect))
	equal(t, 1, len(d.Losses.Indirect))
	equal(t, 99, d.Losses.Indirect[0].Count)
}

func TestHugeReachStaysReadable(t *testing.T) {
	everyone := func(_, _ int) bool { return true }
	d := access.Compare(access.New(estate(200, everyone), nil), access.New(estate(201, everyone), nil))
	text := render.Access(d).Markdown()
	contains(t, text, "and 195 more now reach")
	if len(text) > 20_000 {
		t.Errorf("%d bytes for one new agent", len(text))
	}
}

func BenchmarkCompare(b *testing.B) {
	for name, calls := range map[string]func(i, j int) bool{
		"sparse": func(i, j int) bool { return i == 0 || (i*7+1)%997 == j },
		"chain":  func(i, j int) bool { return j == i+1 },
		"dense":  func(_, _ int) bool { return true },
	} {
		for _, agents := range []int{100, 1000} {
			before, after := estate(agents, calls), estate(agents+1, calls)
			b.Run(fmt.Sprint(name, agents), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					access.Compare(access.New(before, nil), access.New(after, nil))
				}
			})
		}
	}
}

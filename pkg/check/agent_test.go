package check_test

import (
	"slices"
	"strings"
	"testing"

	"realmsync/internal/estates"
	"realmsync/pkg/check"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

func wantAgentFinding(t *testing.T, findings []check.Finding, severity check.Severity, message string) {
	t.Helper()
	if !slices.ContainsFunc(findings, func(f check.Finding) bool {
		return f.Severity == severity && f.Blocking == (severity == check.Error) && strings.Contains(f.Message, message)
	}) {
		t.Errorf("no %s with %q among %+v", severity, message, findings)
	}
}

func TestEachDataLeakBlocks(t *testing.T) {
	for name, leak := range dataLeaks() {
		t.Run(name, func(t *testing.T) {
			wantAgentFinding(t, leak.apply(t, "26.7").findings(t, "no-data"), check.Error, leak.message)
		})
	}
}

func TestAgentRules(t *testing.T) {
	appended := func(file, text string) estateEdit { return estateEdit{appended: map[string]string{file: text}} }
	edit := func(change func(r editedRealm)) estateEdit { return estateEdit{realm: change} }
	profile := func(text string) estateEdit { return edit(func(r editedRealm) { r.setProfile(text) }) }
	downscoping := func(accessType string) estateEdit {
		return edit(func(r editedRealm) {
			executor := realm.Object{"executor": "downscope-assertion-grant-enforcer"}
			condition := realm.Object{"condition": "client-access-type", "configuration": realm.Object{"type": []any{accessType}}}
			r.Object["clientProfiles"] = realm.Object{"profiles": []any{realm.Object{"name": "p", "executors": []any{executor}}}}
			r.Object["clientPolicies"] = realm.Object{"policies": []any{realm.Object{"name": "down", "enabled": true, "profiles": []any{"p"}, "conditions": []any{condition}}}}
		})
	}
	const nightly = "name: nightly\nsurfaces: [autonomous]\nmcp_servers: [sales]\nscopes: [sales:write]"
	const wide = "name: wide\nsurfaces: [SURFACE]\nmcp_servers: [sales, catalog]\n"
	for _, test := range []struct {
		code         string
		severity     check.Severity
		message      string
		fails, holds estateEdit
	}{
		{
			"no-data", check.Error, "shares a secret", appended("agents/ventes.yaml", "secret_shared_with: [assistant]"),
			appended("agents/ventes.yaml", "secret_shared_with: [support]"),
		},
		{
			"no-data", check.Error, "in the aud of tokens that carry sales:read",
			edit(func(r editedRealm) {
				r.client(ventesID).add("optionalClientScopes", "a2a-assistant-audience")
				r.client(ventesID).makeDefault("sales:read")
			}),
			edit(func(r editedRealm) { r.client(ventesID).add("optionalClientScopes", "a2a-assistant-audience") }),
		},
		{
			"forbidden-scope", check.Error, "it can get phone",
			estateEdit{appended: map[string]string{"realmsync.yaml": "  forbidden_scopes: [phone]"}},
			appended("realmsync.yaml", "  forbidden_scopes: [kong:unlisted-tool]"),
		},
		{
			"undeclared-audience", check.Error, "mcp-workforce",
			edit(func(r editedRealm) {
				r.client(ventesID).addMapper("audience", realm.Object{"included.custom.audience": "mcp-workforce"})
			}),
			edit(func(r editedRealm) { r.client(ventesID).addSalesAudience() }),
		},
		{
			"undeclared-audience", check.Warning, "mcp-sales",
			edit(func(r editedRealm) {
				r.add("clients", realm.Object{"clientId": "report", "defaultClientScopes": []any{"mcp-sales-audience"}})
			}),
			edit(func(r editedRealm) { r.add("clients", realm.Object{"clientId": "report"}) }),
		},
		{
			"broken-chain", check.Error, "cannot exchange a token",
			edit(func(r editedRealm) {
				r.client(ventesID).Object.Object("attributes")["standard.token.exchange.enabled"] = "false"
			}), estateEdit{},
		},
		{
			"broken-chain", check.Error, "does not put mcp-sales in the aud",
			edit(func(r editedRealm) { delete(r.scope("mcp-sales-audience").Object, "protocolMappers") }), estateEdit{},
		},
		{
			"broken-chain", check.Warning, "which is disabled", appended("agents/ventes.yaml", "enabled: false"),
			appended("agents/support.yaml", "enabled: false"),
		},
		{
			"unreachable-agent", check.Warning, "never gets a token", estateEdit{replaced: [3]string{"agents/assistant.yaml", `["*"]`, "[ventes]"}},
			estateEdit{replaced: [3]string{"agents/assistant.yaml", `["*"]`, "[support, catalogue]"}},
		},
		{"ungated-write", check.Warning, "for any user", estateEdit{replaced: [3]string{"realmsync.yaml", "  sales-writer: [sales:write]\n", ""}, realm: func(r editedRealm) {
			r.Object["scopeMappings"] = slices.DeleteFunc(r.List("scopeMappings"), func(m any) bool { return m.(realm.Object).Text("clientScope") == "sales:write" })
		}}, estateEdit{}},
		{
			"account-lacks-role", check.Warning, "needs the role sales-writer", appended("agents/nightly.yaml", nightly),
			appended("agents/nightly.yaml", nightly+"\nservice_account_roles: [sales-writer]"),
		},
		{
			"many-audiences", check.Warning, "2 audiences",
			appended("agents/wide.yaml", strings.Replace(wide, "SURFACE", "conversational", 1)+"scope_mode: default"),
			appended("agents/wide.yaml", strings.Replace(wide, "SURFACE", "conversational", 1)),
		},
		{"downscoping-policy", check.Error, "the client policy down", downscoping("confidential"), downscoping("public")},
		{
			"claim-missing", check.Warning, "it lacks employeeNumber", profile(`{"attributes": [{"name": "username"}, {"name": "email"}]}`),
			profile(`{"attributes": [{"name": "username"}, {"name": "email"}], "unmanagedAttributePolicy": "ADMIN_EDIT"}`),
		},
		{
			"claim-editable", check.Error, "users can edit employeeNumber",
			profile(`{"attributes": [{"name": "employeeNumber", "permissions": {"edit": ["admin", "user"]}}]}`),
			profile(`{"attributes": [{"name": "employeeNumber", "permissions": {"edit": ["admin"]}}]}`),
		},
		{"claim-editable", check.Error, "users can edit employeeNumber", profile(`{"attributes": [], "unmanagedAttributePolicy": "ENABLED"}`), estateEdit{}},
	} {
		t.Run(test.code, func(t *testing.T) {
			// The example has a legacy client of its own with undeclared audiences.
			known := estateEdit{}.apply(t, "26.7").findings(t, test.code)
			fresh := func(e estateEdit) []check.Finding {
				return slices.DeleteFunc(check.Since(known, e.apply(t, "26.7").findings(t, test.code)), func(f check.Finding) bool { return f.Existing })
			}
			wantAgentFinding(t, fresh(test.fails), test.severity, test.message)
			if findings := fresh(test.holds); len(findings) > 0 {
				t.Errorf("the passing case has %+v", findings)
			}
		})
	}
}

func TestExamplesPassTheAgentRules(t *testing.T) {
	codes := map[string]bool{}
	for _, group := range check.Groups() {
		for _, rule := range group.Rules {
			codes[rule.Code] = group.Title == "Agents"
		}
	}
	baseline, err := normal.For("26.7")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range estates.Examples {
		folder := estates.Example(t, name, "26.7")
		for _, f := range check.Run(check.Input{Realm: baseline.File(folder.Merged.Realm, nil), Baseline: baseline, Estate: folder.Estate}) {
			if legacy := f.Code == "undeclared-audience" && !f.Blocking; codes[f.Code] && !legacy {
				t.Errorf("%s: %+v", name, f)
			}
		}
	}
}

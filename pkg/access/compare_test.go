package access_test

import (
	"strings"
	"testing"

	"realmsync/pkg/access"
	"realmsync/pkg/problem"
	"realmsync/pkg/render"
)

// TestCompare reads each difference as a reviewer does. In place of a file and line it has the cause's object and path.
func TestCompare(t *testing.T) {
	client := func(r object, id string) object { return named(r, "clients", id) }
	for name, test := range map[string]struct {
		edit func(r object)
		want string
	}{
		"nothing": {func(r object) { client(r, "ventes")["description"] = "new" }, ""},
		"a scope is linked": {func(r object) { client(r, "assistant").Append("optionalClientScopes", "sales:read") }, `
+ assistant gains sales:read (client/assistant optionalClientScopes sales:read)
assistant
for sales, send scope=openid sales:read`},
		"a new scope": {func(r object) {
			r.Append("clientScopes", object{"name": "stock:read"})
			client(r, "stock").Append("optionalClientScopes", "stock:read")
		}, `
+ stock gains stock:read, for users and for itself (client/stock optionalClientScopes stock:read)
assistant (through ventes → stock), chat (through assistant → ventes → stock) and ventes (through stock) now reach it
stock
send scope=openid stock:read`},
		"an optional scope is revoked": {func(r object) { drop(client(r, "ventes"), "optionalClientScopes", "sales:read") }, `
- ventes loses sales:read (client/ventes optionalClientScopes sales:read)
assistant (through ventes), chat (through assistant → ventes) and stock (through ventes) no longer reach it
Breaks callers
! a request of ventes that still names sales:read fails whole, with invalid_scope (client/ventes optionalClientScopes sales:read)`},
		"a call is cut": {func(r object) { drop(client(r, "assistant"), "optionalClientScopes", "ventes-audience") }, `
- assistant can no longer call ventes (client/assistant optionalClientScopes ventes-audience)
- assistant (through ventes) and chat (through assistant → ventes) no longer reach the audience mcp-sales, sales:read and sales:write
Breaks callers
! a request of assistant that still names ventes-audience fails whole, with invalid_scope (client/assistant optionalClientScopes ventes-audience)`},
		"a mapper on a shared scope": {func(r object) {
			named(r, "clientScopes", "ventes-audience").Append("protocolMappers", mapper("extra", "audience", "included.custom.audience", "mcp-sales"))
		}, `
+ assistant gains the audience mcp-sales (client-scope/ventes-audience protocolMappers extra)
+ stock gains the audience mcp-sales, for users and for itself (client-scope/ventes-audience protocolMappers extra)
assistant
for sales, send scope=openid ventes-audience
stock
for sales, send scope=openid ventes-audience`},
		"the last gate goes": {func(r object) { delete(r, "scopeMappings") }, `
+ stock acting for itself now reaches sales:write through ventes
Side effects
! sales:write loses its last role gate (writer), and so opens to everyone (client-scope/sales:write scopeMappings)`},
		"a gate comes": {func(r object) {
			r.Append("scopeMappings", object{"clientScope": "sales:read", "roles": list{"manager"}})
		}, `
- stock acting for itself no longer reaches sales:read through ventes
Side effects
! sales:read now needs the role manager, and drops out of everyone else's tokens without an error (client-scope/sales:read scopeMappings)`},
		"a user joins a group": {func(r object) { named(r, "users", "alice").Append("groups", "/sales") }, `
+ user alice gains sales:write, through /sales → manager → writer (user/alice groups /sales)`},
		"a composite shrinks": {func(r object) { delete(named(r.Object("roles"), "realm", "manager"), "composites") }, `
- holders of manager lose sales:write, through writer (role/manager composites realm writer)
- members of /sales lose sales:write, through manager → writer (role/manager composites realm writer)
- members of /sales/emea lose sales:write, through /sales → manager → writer (role/manager composites realm writer)
- user bob loses sales:write, through /sales/emea → /sales → manager → writer (role/manager composites realm writer)`},
		"a default group": {func(r object) { r.Append("defaultGroups", "/sales/emea") }, `
+ stock acting for itself now reaches sales:write through ventes
+ all new users gain sales:write, through /sales/emea → /sales → manager → writer (realm/shop defaultGroups /sales/emea)`},
		"a service account gets roles": {func(r object) {
			r.Append("users", object{
				"username": "service-account-stock", "serviceAccountClientId": "stock",
				"realmRoles": list{"writer"}, "clientRoles": object{"realm-management": list{"view-users"}},
			})
		}, `
+ stock acting for itself now reaches sales:write through ventes
+ user service-account-stock gains 1 admin role (realm-management/view-users) (client/stock serviceAccount clientRoles realm-management view-users)`},
		"a callee is disabled": {func(r object) { client(r, "stock")["enabled"] = false }, `
- stock can no longer call ventes (client/stock enabled)
- ventes can no longer call stock (client/stock enabled)
- stock no longer reaches the audience mcp-sales, sales:read and sales:write through ventes
Breaks callers
! stock can no longer get tokens by client credentials or token exchange (client/stock)`},
		"a client id is renamed": {func(r object) {
			client(r, "stock").Object("attributes")["realmsync.name"] = "stock"
			client(r, "stock")["clientId"] = "stock2"
		}, `
+ stock2 can now call ventes (client/stock2 optionalClientScopes ventes-audience)
+ stock2 now reaches the audience mcp-sales, sales:read and sales:write through ventes
- stock can no longer call ventes (client/stock optionalClientScopes ventes-audience)
- ventes can no longer call stock (client/ventes optionalClientScopes stock-audience)
- stock no longer reaches the audience mcp-sales, sales:read and sales:write through ventes
Breaks callers
! the client id stock becomes stock2: its client_id, the azp of its tokens and the aud that it accepts change (client/stock2 clientId)
A revert cannot restore
! the service account of stock is removed: a new one has another sub (client/stock serviceAccountsEnabled)
stock2
for ventes, send scope=openid ventes-audience
ventes
accept calls whose azp is stock2`},
		"an unknown mapper": {func(r object) { client(r, "chat").Append("protocolMappers", mapper("js", "script-based-protocol")) }, `
No client gains or loses a scope, an audience or a call.
Side effects
! tokens cannot be predicted: the mapper js of client/chat has the type oidc-script-based-protocol-mapper, which realmsync does not model (client/chat protocolMappers js)`},
		"a default scope turns optional": {func(r object) {
			client(r, "chat")["defaultClientScopes"], client(r, "chat")["optionalClientScopes"] = list{}, list{"assistant-audience"}
		}, `
No client gains or loses a scope, an audience or a call.
Breaks callers
! chat must now ask for assistant-audience, which it got by default (client/chat defaultClientScopes assistant-audience)`},
	} {
		t.Run(name, func(t *testing.T) {
			after := shop()
			test.edit(after)
			equal(t, strings.TrimSpace(test.want), told(shop(), after))
		})
	}
}

func told(before, after object) string {
	d := access.Compare(access.New(before, shopResources), access.New(after, shopResources))
	d.Locate(func(cause access.Cause, _ bool) problem.Position {
		return problem.Position{File: strings.Join(append([]string{cause.Ref.String()}, cause.Path...), " ")}
	})
	var lines []string
	for line := range strings.Lines(append(render.Access(d), render.AccessSteps(d)).Text(false)) {
		if line = strings.TrimSpace(line); line != "" && line != "Access" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func TestCompareFromAnotherStart(t *testing.T) {
	t.Run("a lost right is still reached", func(t *testing.T) {
		before := shop()
		named(before, "clients", "assistant").Append("defaultClientScopes", "sales:read")
		equal(t, "- assistant loses sales:read (client/assistant defaultClientScopes sales:read)\nit still reaches it through ventes", told(before, shop()))
	})
	t.Run("claims are lost", func(t *testing.T) {
		before := shop()
		named(before, "clients", "ventes").Append("protocolMappers", mapper("number", "usermodel-attribute", "claim.name", "employee.number"))
		contains(t, told(before, shop()), "! the tokens of ventes lose 1 claim: employee (client/ventes protocolMappers number)")
	})
	t.Run("a wildcard grows", func(t *testing.T) {
		before := shop()
		named(before, "clients", "assistant").Append("optionalClientScopes", "stock-audience")
		after := before.Clone()
		after.Append("clients", named(after, "clients", "stock").With("clientId", "new"))
		after.Append("clientScopes", audienceScope("new"))
		named(after, "clients", "assistant").Append("optionalClientScopes", "new-audience")
		contains(t, told(before, after), `! new is new, and callers of every agent ("*") can call it: assistant`)
	})
	t.Run("a gate is passed by", func(t *testing.T) {
		before := shop()
		before.Append("scopeMappings", object{"clientScope": "mcp-sales-audience", "roles": list{"writer"}})
		after := before.Clone()
		named(after, "clients", "ventes").Append("protocolMappers", mapper("open", "audience", "included.custom.audience", "mcp-sales"))
		contains(t, told(before, after), "+ ventes gains the audience mcp-sales (client/ventes protocolMappers open)")
	})
	t.Run("downscoping begins", func(t *testing.T) {
		contains(t, told(shop(), downscoped(shop())), "! under the client policy down, an exchange by assistant, stock or ventes can no longer add a scope")
	})
	t.Run("only the table changes", func(t *testing.T) {
		renamed := []access.Resource{{Name: "crm", Audience: "ventes", Scopes: []string{"mcp-sales-audience"}}}
		if d := access.Compare(access.New(shop(), shopResources), access.New(shop(), renamed)); !d.Empty() {
			t.Errorf("no token changed, and yet: %+v", d)
		}
	})
}

func TestAccessLinesSuitACommitMessage(t *testing.T) {
	before := shop()
	drop(before, "clients", "stock")
	after := before.Clone()
	drop(before, "clients", "chat")
	drop(after, "clients", "chat")
	drop(named(before, "clients", "ventes"), "optionalClientScopes", "sales:write")
	equal(t, []string{"ventes gains sales:write (for holders of writer); assistant now reaches it through ventes"},
		render.AccessLines(access.Compare(access.New(before, shopResources), access.New(after, shopResources))))
}

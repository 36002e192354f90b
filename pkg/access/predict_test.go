package access_test

import (
	"testing"

	"realmsync/pkg/access"
)

func TestWhatIsNotUnderstoodIsUnknown(t *testing.T) {
	withMappers := func(mappers ...any) func(object) {
		return func(r object) { named(r, "clients", "stock").Append("protocolMappers", mappers...) }
	}
	for want, edit := range map[string]func(r object){
		"has the type oidc-script-based-protocol-mapper": withMappers(mapper("js", "script-based-protocol")),
		"overwrites the claim azp":                       withMappers(mapper("m", "hardcoded-claim", "claim.name", "azp", "claim.value", "x")),
		"holds a placeholder":                            withMappers(mapper("m", "audience", "included.custom.audience", "${API}")),
		"replaces aud": withMappers(
			mapper("a", "hardcoded-claim", "claim.name", "aud", "claim.value", "x"), mapper("b", "audience", "included.custom.audience", "y")),
		"two mappers rename": withMappers(
			mapper("a", "role-name", "role", "writer", "new.role.name", "x"), mapper("b", "role-name", "role", "writer", "new.role.name", "y")),
		"may apply custom-executor": func(r object) { withPolicy(r, "custom-executor", object{"condition": "any-client"}) },
		"may apply reject-request":  func(r object) { withPolicy(r, "reject-request", object{"condition": "custom-condition"}) },
		"bound tokens":              func(r object) { named(r, "clients", "stock").Object("attributes")["dpop.bound.access.tokens"] = "true" },
	} {
		document := shop()
		edit(document)
		token := access.New(document, nil).Predict(access.Request{Grant: access.ClientCredentials, Client: "stock"})
		equal(t, access.Unknown, token.Outcome)
		contains(t, token.Why, want)
	}
}

func TestWhatDoesNotApplyLeavesNoDoubt(t *testing.T) {
	document := withPolicy(shop(), "custom-executor", object{"condition": "client-access-type", "configuration": object{"type": list{"public"}}})
	named(document, "clientScopes", "ventes-audience").Append("protocolMappers", mapper("js", "script-based-protocol"))
	equal(t, access.Granted, access.New(document, nil).Predict(access.Request{Grant: access.ClientCredentials, Client: "stock"}).Outcome)
}

func TestWalk(t *testing.T) {
	model := access.New(shop(), shopResources)
	for _, test := range []struct {
		clients, resource string
		hops              int
		outcome           access.Outcome
		says              string
	}{
		{"chat assistant ventes", "sales", 3, access.Granted, ""},
		{"ventes", "sales", 3, access.Granted, ""},
		{"stock ventes", "mcp-sales", 2, access.Granted, ""},
		{"chat assistant", "sales", 2, access.Refused, "in the declaration of assistant, add sales to mcp_servers or resources"},
		{"chat assistant stock ventes", "", 2, access.Refused, "in the declaration of assistant, add stock to a2a_calls"},
		{"chat ventes", "", 1, access.Refused, "on the client chat, add ventes-audience to optionalClientScopes"},
		{"chat assistant ventes", "sales:write", 3, access.Refused, "give the role writer"},
	} {
		chain, err := model.Walk(access.Question{Clients: words(test.clients), Resource: test.resource})
		if err != nil || len(chain.Hops) != test.hops || chain.Outcome != test.outcome || chain.Fix != test.says {
			t.Errorf("%s %s: %v, %d hops, %s: %s; %s", test.clients, test.resource, err, len(chain.Hops), chain.Outcome, chain.Why, chain.Fix)
		}
	}
}

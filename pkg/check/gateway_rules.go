package check

import (
	"slices"

	"realmsync/pkg/gateway"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

func gatewayRules() []Rule {
	return []Rule{
		{"kong-scope-unobtainable", Error, "A tool's ACL allows a scope that no client can get, so nobody is offered the tool. A warning if the scope exists.",
			"Correct the name, give the scope to an agent, or take the tool out.", eachPlugin(proxyOf, findUnobtainableScopes)},
		{"kong-scope-not-split", Error, "The ACLs read the scope claim as one string. It equals no single scope, so every listed tool is hidden from everyone.",
			`Write access_token_claim_field: '.scope | split(" ")'.`, eachPlugin(proxyOf, findUnsplitScope)},
		{"kong-wildcard", Error, `An ACL holds "*". Kong compares whole values, so the entry does not do what it seems to.`,
			"To refuse unlisted tools, make default_acl, with `scope: tools`, allow a scope that no token carries.", eachPlugin(proxyOf, findWildcards)},
		{"kong-catch-all-exists", Error, "The scope that default_acl asks for exists, so its holders reach every tool that nobody listed. A warning if it is one of the resource's own.",
			"Remove the scope from the realm and list it in policy.forbidden_scopes, or ask for another name.", eachPlugin(proxyOf, findLiveCatchAll)},
		{"kong-unlisted-tools-open", Warning, "Some tools have an ACL and default_acl has no allow list, so a tool that the upstream adds is open to every token.",
			"Make default_acl allow a scope that no token carries.", eachPlugin(proxyOf, findOpenDefault)},
		{"kong-resource-not-audience", Error, "Kong requires its `resource` URL in aud, and an agent's tokens lack it, so each call is refused.",
			"Make the URL the resource's `audience`, or relax Kong's check and let mesh7 enforce aud.", eachPlugin(authOf, findStrictResource)},
		{"kong-audience-unchecked", Error, "Kong's audience check is relaxed and nothing behind it checks aud, so any token of the realm passes.",
			"Make the `resource` URL the audience and check strictly, or name a mesh7 configuration that has auth.jwt.audience.", eachPlugin(authOf, findUncheckedAudience)},
		{"kong-token-withheld", Error, "mesh7 validates a token that Kong does not pass on.",
			"Set passthrough_credentials: true.", eachPlugin(authOf, findWithheldToken)},
		{"kong-introspection", Error, "Kong introspects as a client that is missing, or is outside the token's aud. From 26.6 Keycloak then calls each token inactive; before, it is a warning.",
			"Use jwks_endpoint, or introspect as the client that the audience names, or give that client the attribute " + introspectsAnyToken + ".", eachPlugin(authOf, findBlindIntrospection)},
		{"gateway-issuer", Error, "An issuer, JWKS or introspection URL is not this realm's, or Kong and mesh7 expect different issuers.",
			"Correct the URL.", eachGateway(findWrongIssuers)},
		{"mesh7-audience", Error, "mesh7 expects an audience that the resource's tokens lack, or checks none.",
			"Set auth.jwt.audience to the resource's audience.", eachGateway(findWrongMeshAudience)},
		{"mesh7-agent", Error, "A mesh7 policy names an agent that no token is taken for, so its rules never apply.",
			"Set auth.jwt.agent_claim to azp, and name agents by their client ids.", eachGateway(findWrongMeshAgents)},
	}
}

// gatewayScan is a scan at one resource's gateways.
type gatewayScan struct {
	*scan
	gateway.Gateway
}

func eachGateway(find func(gatewayScan)) func(*scan) {
	return func(s *scan) {
		for _, g := range s.Gateways {
			find(gatewayScan{s, g})
		}
	}
}

func eachPlugin[T any](of func(gateway.Endpoint) *T, find func(gatewayScan, *T)) func(*scan) {
	return eachGateway(func(g gatewayScan) {
		for _, plugin := range pluginsOf(g.Endpoints, of) {
			find(g, plugin)
		}
	})
}

func proxyOf(e gateway.Endpoint) *gateway.Proxy { return e.Proxy }
func authOf(e gateway.Endpoint) *gateway.Auth   { return e.Auth }

// pluginsOf lists a plugin once, however many routes it runs on.
func pluginsOf[T any](endpoints []gateway.Endpoint, of func(gateway.Endpoint) *T) []*T {
	var plugins []*T
	isListed := map[*T]bool{nil: true}
	for _, endpoint := range endpoints {
		if plugin := of(endpoint); !isListed[plugin] {
			plugins, isListed[plugin] = append(plugins, plugin), true
		}
	}
	return plugins
}

// finding is about the resource, so that an exception names it as resource/NAME.
func (g gatewayScan) finding(at problem.Position, subject, message string) Finding {
	return Finding{Object: realm.Ref{Kind: "resource", Name: g.Resource}, Position: at, Subject: subject, Message: message}
}

// gatewayFacts is what the gateway rules look up in the realm.
type gatewayFacts struct {
	holders    map[string][]string // of each audience
	clients    map[string]realm.Object
	exists     map[string]bool // scopes
	obtainable map[string]bool // scopes that the scope claim of some client's token can name
}

func (g gatewayScan) facts() *gatewayFacts {
	if g.gatewayFacts != nil {
		return g.gatewayFacts
	}
	f := &gatewayFacts{
		holders: gateway.Holders(g.Access), clients: map[string]realm.Object{},
		exists: map[string]bool{"openid": true}, obtainable: map[string]bool{"openid": true},
	}
	isNamedInTokens := map[string]bool{}
	for _, scope := range g.byKind[realm.KindClientScope] {
		f.exists[scope.Name], isNamedInTokens[scope.Name] = true, scope.Object.Attribute("include.in.token.scope") != "false"
	}
	for _, entry := range g.byKind[realm.KindClient] {
		f.clients[entry.Name] = entry.Object
		if client, _ := g.Access.Client(entry.Name); client.SignsIn || client.Exchanges || client.Itself {
			for _, name := range slices.Concat(entry.Object.Texts("defaultClientScopes"), entry.Object.Texts("optionalClientScopes")) {
				f.obtainable[name] = isNamedInTokens[name]
			}
		}
	}
	g.gatewayFacts = f
	return f
}

// lacking returns the clients that get tokens for the resource, and none with another audience.
func (g gatewayScan) lacking(audience string) []string {
	holders := g.facts().holders
	return slices.DeleteFunc(slices.Clone(holders[g.Audience]), func(id string) bool {
		_, holdsBoth := slices.BinarySearch(holders[audience], id)
		return holdsBoth || g.Access.CanCall(id, audience)
	})
}

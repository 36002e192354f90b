package check

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"realmsync/pkg/gateway"
	"realmsync/pkg/realm"
)

const introspectsAnyToken = "allow.token.introspection.without.audience.check"

// reportLacking reports each client whose tokens for the resource lack an audience, so that a further one is new.
func (g gatewayScan) reportLacking(audience gateway.Setting, severity Severity, why string) {
	for _, id := range g.lacking(audience.Text) {
		f := g.finding(audience.Position, id, fmt.Sprintf("%s, and the tokens that %s gets for %s lack %s in aud", why, id, g.Resource, audience.Text))
		f.Severity = severity
		g.report(f)
	}
}

func findStrictResource(g gatewayScan, auth *gateway.Auth) {
	if auth.Relaxed.Is(false) && auth.Resource.Known() {
		g.reportLacking(auth.Resource, Error, "Kong checks the audience strictly")
	}
}

func findUncheckedAudience(g gatewayScan, auth *gateway.Auth) {
	if auth.Relaxed.Is(true) && (g.Mesh == nil || g.Mesh.JWT == nil || g.Mesh.JWT.Audience.Text == "") {
		g.report(g.finding(auth.Relaxed.Position, "", fmt.Sprintf("nothing checks aud before %s, so a token meant for any other service passes", g.Resource)))
	}
}

func findWithheldToken(g gatewayScan, auth *gateway.Auth) {
	if g.Mesh != nil && g.Mesh.JWT != nil && auth.PassesToken.Is(false) {
		g.report(g.finding(auth.Position, "", "Kong removes the Authorization header, so mesh7 sees no token"))
	}
}

func findBlindIntrospection(g gatewayScan, auth *gateway.Auth) {
	if auth.Introspection.Text == "" || !auth.ClientID.Known() {
		return
	}
	id, clients := auth.ClientID, g.facts().clients
	switch client := clients[id.Text]; {
	case client == nil || !client.Bool("enabled") || client.Bool("publicClient"):
		f := g.finding(id.Position, "", fmt.Sprintf("Kong introspects as %s, and the realm has no enabled, confidential client of that id", id.Text))
		if client == nil {
			f.Fix = suggest(id.Text, slices.Collect(maps.Keys(clients)))
		}
		g.report(f)
	case client.Attribute(introspectsAnyToken) == "true":
	case strings.HasPrefix(g.Baseline.Version, "26.4."):
		g.reportLacking(id, Warning, "from 26.6 Keycloak calls a token inactive to a client outside its audience")
	default:
		g.reportLacking(id, Error, "Keycloak calls a token inactive to a client outside its audience")
	}
}

// findWrongIssuers knows the realm's host only if it sets frontendUrl. JWKS may be fetched by an inner address.
func findWrongIssuers(g gatewayScan) {
	name := g.Realm.Object.Text("realm")
	if len(realm.Placeholders(name)) > 0 {
		return
	}
	issuer, protocol := "/realms/"+url.PathEscape(name), "/protocol/openid-connect/"
	expect := func(key, ending string, urls ...gateway.Setting) bool {
		isRight := func(u gateway.Setting) bool { return !u.Known() || strings.HasSuffix(u.Text, ending) }
		if len(urls) == 0 || slices.ContainsFunc(urls, isRight) {
			return true
		}
		g.report(g.finding(urls[0].Position, key, fmt.Sprintf("%s is not this realm's: it must end in %s", key, ending)))
		return false
	}
	wholeIssuer := strings.TrimSuffix(g.Realm.Spelling("frontendUrl", g.Realm.Object.Attribute("frontendUrl")), "/") + issuer
	if len(realm.Placeholders(wholeIssuer)) > 0 {
		wholeIssuer = issuer
	}
	var jwt gateway.JWT
	if g.Mesh != nil && g.Mesh.JWT != nil {
		jwt = *g.Mesh.JWT
	}
	expect("jwks_url", issuer+protocol+"certs", jwt.JWKS)
	meshHasIssuer := expect("issuer", wholeIssuer, jwt.Issuer) && jwt.Issuer.Known()
	for _, auth := range pluginsOf(g.Endpoints, authOf) {
		expect("jwks_endpoint", issuer+protocol+"certs", auth.JWKS)
		expect("introspection_endpoint", issuer+protocol+"token/introspect", auth.Introspection)
		agrees := func(server gateway.Setting) bool { return !server.Known() || server.Text == jwt.Issuer.Text }
		if expect("authorization_servers", wholeIssuer, auth.Servers...) && meshHasIssuer && len(auth.Servers) > 0 && !slices.ContainsFunc(auth.Servers, agrees) {
			g.report(g.finding(jwt.Issuer.Position, "disagreement", fmt.Sprintf("mesh7 expects another issuer than Kong does at %s, and a token has one", auth.Servers[0].Position)))
		}
	}
}

func findWrongMeshAudience(g gatewayScan) {
	switch {
	case g.Mesh == nil:
	case g.Mesh.JWT == nil:
		g.report(g.finding(g.Mesh.Position, "", "mesh7 has no auth.jwt, so it validates no token and believes the name that a caller gives"))
	case g.Mesh.JWT.Audience.Text == "" && len(g.Endpoints) == 0:
		g.report(g.finding(g.Mesh.JWT.JWKS.Position, "", "mesh7 checks no audience, so a token meant for any other service passes"))
	case g.Mesh.JWT.Audience.Known():
		g.reportLacking(g.Mesh.JWT.Audience, Error, "mesh7 checks the audience")
	}
}

func findWrongMeshAgents(g gatewayScan) {
	if g.Mesh == nil || g.Mesh.JWT == nil {
		return
	}
	claim := g.Mesh.JWT.AgentClaim
	ids := slices.Collect(maps.Keys(g.facts().clients))
	for _, policy := range g.Mesh.Policies {
		agent := policy.Agent
		switch {
		case agent.Text == "*" || !agent.Known():
		case !g.Mesh.NamesAgentsByClient():
			// client_id is in a service account's own tokens only, and sub is a person's id.
			if slices.Contains([]string{"", "sub", "client_id", "preferred_username"}, claim.Text) && g.facts().clients[agent.Text] != nil {
				g.report(g.finding(agent.Position, agent.Text, fmt.Sprintf("mesh7 names the agent by the claim %s, which is not %s when it acts for a person", cmp.Or(claim.Text, "sub"), agent.Text)))
			}
		case g.facts().clients[agent.Text] == nil && !slices.ContainsFunc(ids, policy.Covers):
			f := g.finding(agent.Position, agent.Text, fmt.Sprintf("mesh7 has a policy for %s, and no client has that id", agent.Text))
			if f.Fix = suggest(agent.Text, ids); g.Estate.Agent(agent.Text) != nil {
				f.Fix = fmt.Sprintf("Write its client id, %s: that is what azp holds.", g.Estate.ClientID(agent.Text))
			}
			g.report(f)
		}
	}
}

package normal

import (
	"slices"

	"realmsync/pkg/realm"
)

// implied lists values that mean the same as no value at all, by where they lie. The console writes them
// whenever a form is saved.
type implied struct {
	kinds  []string
	holder string // the map that they lie in
	value  string
	keys   []string
}

func impliedValues() []implied {
	client, scope, provider := []string{realm.KindClient}, []string{realm.KindClientScope}, []string{realm.KindIdentityProvider}
	return []implied{
		{client, "attributes", "false", []string{
			"access.token.header.type.rfc9068", "backchannel.logout.revoke.offline.tokens", "backchannel.logout.session.required",
			"client.introspection.response.allow.jwt.claim.enabled", "client.use.lightweight.access.token.enabled",
			"client_credentials.use_refresh_token", "display.on.consent.screen", "dpop.bound.access.tokens",
			"exclude.issuer.from.auth.response", "exclude.session.state.from.auth.response", "id.token.as.detached.signature",
			"logout.confirmation.enabled", "oauth2.device.authorization.grant.enabled", "oauth2.jwt.authorization.grant.enabled",
			"oidc.ciba.grant.enabled", "require.pushed.authorization.requests", "standard.token.exchange.enabled",
			"tls.client.certificate.bound.access.tokens", "token.response.type.bearer.lower-case", "use.jwks.url",
		}},
		{client, "attributes", "true", []string{"use.refresh.tokens", "frontchannel.logout.session.required"}},
		{[]string{realm.KindClient, realm.KindRealm}, "attributes", "{}", []string{"acr.loa.map"}},
		{scope, "attributes", "true", []string{"display.on.consent.screen", "include.in.token.scope", "include.in.openid.provider.metadata"}},
		{slices.Concat(client, scope), "config", "false", []string{
			"access.token.claim", "access.tokenResponse.claim", "aggregate.attrs", "id.token.claim", "introspection.token.claim",
			"lightweight.claim", "multivalued", "userinfo.token.claim", "addOrganizationAttributes", "addOrganizationId", "addOrganizationDomain",
		}},
		{provider, "config", "LEGACY", []string{"syncMode"}},
		{provider, "config", "https://accounts.google.com", []string{"issuer"}},
		{[]string{realm.KindRealm}, "smtpServer", "false", []string{"auth", "debug", "ssl", "starttls"}},
		{[]string{realm.KindRealm}, "smtpServer", "basic", []string{"authType"}},
	}
}

func isImplied(kind string, path []string, value string) bool {
	return len(path) >= 2 && slices.ContainsFunc(impliedValues(), func(row implied) bool {
		return row.value == value && row.holder == path[len(path)-2] && slices.Contains(row.kinds, kind) && slices.Contains(row.keys, path[len(path)-1])
	})
}

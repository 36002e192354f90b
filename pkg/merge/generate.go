package merge

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

const (
	openIDConnect       = "openid-connect"
	audienceMapper      = "oidc-audience-mapper"
	serviceAccountScope = "service_account"
	inTokenScope        = "include.in.token.scope"
)

// bareClient is a confidential client with no flows.
//
// It states every field that a declaration can change, empty or false: keycloak-config-cli clears only what is stated.
func (m *merger) bareClient(clientID string) realm.Object {
	return realm.Object{
		"clientId": clientID, "protocol": openIDConnect, "enabled": true, "publicClient": false, "fullScopeAllowed": false,
		"standardFlowEnabled": false, "implicitFlowEnabled": false, "directAccessGrantsEnabled": false, "serviceAccountsEnabled": false,
		"redirectUris": []any{}, "webOrigins": []any{}, "protocolMappers": []any{},
		"defaultClientScopes": []any{}, "optionalClientScopes": []any{},
		"attributes": realm.Object{
			realm.ManagedAttribute:                      m.config.ID,
			"standard.token.exchange.enabled":           "false",
			"oauth2.device.authorization.grant.enabled": "false",
			"oidc.ciba.grant.enabled":                   "false",
		},
	}
}

func (m *merger) agentClient(agent *declare.Agent) realm.Object {
	client := m.bareClient(agent.ClientID)
	client["name"], client["enabled"], client["publicClient"] = agent.Name, agent.Enabled, agent.Public
	client["standardFlowEnabled"], client["serviceAccountsEnabled"] = agent.Has(declare.Frontend), agent.Has(declare.Autonomous)
	client["redirectUris"] = realm.ListOf(m.spellAll(agent.RedirectURIs))
	client["defaultClientScopes"], client["optionalClientScopes"] = m.scopeLists(agent)
	if agent.Public {
		client["webOrigins"] = []any{"+"} // a browser calls the token endpoint from the redirect URIs' origins
	} else {
		client["secret"] = m.config.Placeholders.Form().Spell(agent.SecretVariable())
	}
	maps.Copy(client.Object("attributes"), m.agentAttributes(agent))
	return client
}

func (m *merger) agentAttributes(agent *declare.Agent) realm.Object {
	var pkce, lifespan string
	if agent.Has(declare.Frontend) {
		pkce = "S256"
	}
	if agent.TokenLifespan > 0 {
		lifespan = strconv.Itoa(agent.TokenLifespan)
	}
	var limits, holders []string
	for _, name := range slices.Sorted(maps.Keys(agent.Limits)) {
		limits = append(limits, name+"="+agent.Limits[name])
	}
	for _, name := range agent.SecretSharedWith {
		holders = append(holders, m.estate.ClientID(name))
	}
	return realm.Object{
		"standard.token.exchange.enabled": strconv.FormatBool(agent.Exchanges()),
		"pkce.code.challenge.method":      pkce,
		"access.token.lifespan":           lifespan,
		// "+" means the redirect URIs, and is what an import stores when nothing is stated.
		"post.logout.redirect.uris":       cmp.Or(strings.Join(m.spellAll(agent.PostLogoutURIs), "##"), "+"),
		declare.NameAttribute:             agent.Name,
		declare.FrameworkAttribute:        m.spell(agent.Framework),
		declare.OwnerAttribute:            m.spell(agent.Owner),
		declare.DescriptionAttribute:      m.spell(agent.Description),
		declare.LimitsAttribute:           m.spell(strings.Join(limits, ", ")),
		declare.SecretSharedWithAttribute: strings.Join(holders, declare.AttributeSeparator),
	}
}

func (m *merger) scopeLists(agent *declare.Agent) (always, onRequest []any) {
	defaults := slices.Clone(m.config.BaseScopes)
	if agent.Has(declare.Autonomous) && m.stock.hasServiceAccountScope {
		// An import links it by itself only to a client whose service account the file does not list.
		defaults = append(defaults, serviceAccountScope)
	}
	onRequest = make([]any, 0, len(agent.Links))
	for _, link := range agent.Links {
		if link.Default {
			defaults = append(defaults, link.Scope.Name)
		} else {
			onRequest = append(onRequest, link.Scope.Name)
		}
	}
	slices.Sort(defaults)
	return realm.ListOf(slices.Compact(defaults)), onRequest
}

// serviceAccount is stated even with no roles of its own, so that keycloak-config-cli takes away revoked ones.
func (m *merger) serviceAccount(agent *declare.Agent, defaultRole string) realm.Object {
	roles := append([]string{defaultRole}, agent.ServiceAccountRoles...)
	slices.Sort(roles)
	return realm.Object{
		"username": strings.ToLower("service-account-" + agent.ClientID), "serviceAccountClientId": agent.ClientID,
		"enabled": true, "realmRoles": realm.ListOf(slices.Compact(roles)),
	}
}

func (m *merger) clientScope(scope *declare.Scope) realm.Object {
	attributes := realm.Object{realm.ManagedAttribute: m.config.ID, inTokenScope: "true"}
	if len(scope.Resources) > 0 {
		attributes[access.ResourceAttribute] = strings.Join(scope.Resources, declare.AttributeSeparator)
	}
	if scope.URL != "" {
		attributes[declare.URLAttribute] = m.spell(scope.URL)
	}
	mappers := []any{}
	if scope.Callee != nil {
		mappers = append(mappers, mapper("aud", audienceMapper, realm.Object{"included.client.audience": scope.Audience}))
	} else if scope.Audience != "" {
		mappers = append(mappers, mapper("aud", audienceMapper, realm.Object{"included.custom.audience": m.spell(scope.Audience)}))
	}
	for _, claim := range scope.Claims {
		mappers = append(mappers, mapper(claim, "oidc-usermodel-attribute-mapper",
			realm.Object{"user.attribute": claim, "claim.name": claimName(claim), "jsonType.label": "String"}))
	}
	return realm.Object{"name": scope.Name, "protocol": openIDConnect, "attributes": attributes, "protocolMappers": mappers}
}

// claimName escapes dots, at which Keycloak would nest the claim.
func claimName(claim string) string { return strings.ReplaceAll(claim, ".", `\.`) }

// mapper writes to the access token, and to what introspection says of it.
func mapper(name, provider string, config realm.Object) realm.Object {
	maps.Copy(config, realm.Object{
		"access.token.claim": "true", "introspection.token.claim": "true", "id.token.claim": "false", "userinfo.token.claim": "false",
	})
	return realm.Object{"name": name, "protocol": openIDConnect, "protocolMapper": provider, "config": config}
}

// spell rewrites a declaration's ${NAME} for whoever fills the realm file's placeholders.
func (m *merger) spell(text string) string {
	return respell(text, m.config.Placeholders.Form())
}

func respell(text string, form realm.Form) string {
	for _, p := range slices.Backward(realm.Placeholders(text)) {
		text = text[:p.Start] + form.Spell(p.Name) + text[p.End:]
	}
	return text
}

func (m *merger) spellAll(texts []string) []string {
	spelled := make([]string, len(texts))
	for i, text := range texts {
		spelled[i] = m.spell(text)
	}
	return spelled
}

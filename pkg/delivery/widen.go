package delivery

import (
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// The fields by which a realm lets more happen, or less.
var (
	grantingSwitches = []string{
		"enabled", "standardFlowEnabled", "implicitFlowEnabled", "directAccessGrantsEnabled", "serviceAccountsEnabled",
		"publicClient", "fullScopeAllowed", "standard.token.exchange.enabled", "oauth2.device.authorization.grant.enabled",
		"oidc.ciba.grant.enabled", "use.refresh.tokens", "client_credentials.use_refresh_token", "include.in.token.scope",
		"access.token.claim", "id.token.claim", "registrationAllowed", "resetPasswordAllowed", "rememberMe", "trustEmail",
	}
	guardingSwitches = []string{
		"consentRequired", "bearerOnly", "bruteForceProtected", "permanentLockout", "verifyEmail", "revokeRefreshToken", "linkOnly",
		"eventsEnabled", "adminEventsEnabled", "validateSignature", "saml.client.signature", "dpop.bound.access.tokens",
		"tls.client.certificate.bound.access.tokens",
	}
	grantingLists = []string{
		"defaultClientScopes", "optionalClientScopes", "defaultDefaultClientScopes", "defaultOptionalClientScopes", "defaultGroups",
		"redirectUris", "webOrigins", "protocolMappers", "realmRoles", "clientRoles", "groups", "composites",
		realm.PartRoles, realm.PartMappers, realm.PartScopeMappings,
	}
	// These have no order from lax to strict, so whatever was set by hand counts as a restriction.
	guardingSettings = []string{
		"passwordPolicy", "pkce.code.challenge.method", "clientAuthenticatorType", "authenticationFlowBindingOverrides",
		"browserFlow", "directGrantFlow", "requiredActions", "authenticationExecutions", "authorizationSettings",
	}
)

// widens reports whether a change lets someone do more than before.
func widens(change diff.Change) bool {
	switch change.Kind {
	case realm.KindClientPolicy, realm.KindClientProfile, realm.KindRequiredAction: // they only ever restrict
		return change.Action == diff.Delete || change.Action == diff.Update && change.Path[0] != "description" && !isTrue(change.After)
	}
	if change.Action != diff.Update {
		return change.Action == diff.Create
	}
	path := change.Path
	if change.Kind == realm.KindClient && path[0] == realm.PartServiceAccount {
		if path = path[1:]; len(path) == 0 {
			return change.After != nil
		}
	}
	first, last := path[0], path[len(path)-1]
	switch {
	case change.Kind == realm.KindClientScope && first == realm.PartScopeMappings:
		return true // one more role lets more people through the gate, and the last one gone opens it
	case slices.Contains(grantingLists, first) && (change.Member || len(path) == 2):
		return change.After != nil
	case slices.Contains(guardingSettings, first), slices.Contains(guardingSettings, last):
		return change.Before != nil || change.Path[0] == "authenticationExecutions"
	case slices.Contains(grantingSwitches, last):
		return isTrue(change.After) || change.After == nil && !isTrue(change.Before)
	case slices.Contains(guardingSwitches, last):
		return isTrue(change.Before)
	case last == "sslRequired":
		return change.Before == "all" || change.After == "none"
	}
	before, _ := strconv.Atoi(realm.Text(change.Before))
	after, _ := strconv.Atoi(realm.Text(change.After))
	if name := strings.ToLower(last); strings.Contains(name, "lifespan") || strings.Contains(name, "timeout") || last == "failureFactor" {
		return before > 0 && (after > before || after <= 0) // no value of its own means the realm's, or no limit
	}
	return last == "notBefore" && after < before
}

func isTrue(value any) bool { return realm.Text(value) == "true" }

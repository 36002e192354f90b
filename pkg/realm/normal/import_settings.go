package normal

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

const (
	keyProviderType  = "org.keycloak.keys.KeyProvider"
	headerAttribute  = "_browser_header."
	webAuthnPrefix   = "webAuthnPolicy"
	passwordlessWord = "Passwordless"
)

// attributeFields are the settings that Keycloak stores as realm attributes of the same name.
var attributeFields = []string{
	"displayName", "displayNameHtml", "defaultSignatureAlgorithm", "bruteForceProtected", "permanentLockout",
	"maxTemporaryLockouts", "bruteForceStrategy", "maxFailureWaitSeconds", "waitIncrementSeconds",
	"quickLoginCheckMilliSeconds", "minimumQuickLoginWaitSeconds", "maxDeltaTimeSeconds", "failureFactor",
	"maxSecondaryAuthFailures", "actionTokenGeneratedByAdminLifespan", "actionTokenGeneratedByUserLifespan",
	"offlineSessionMaxLifespanEnabled", "offlineSessionMaxLifespan", "clientSessionIdleTimeout",
	"clientSessionMaxLifespan", "clientOfflineSessionIdleTimeout", "clientOfflineSessionMaxLifespan",
	"oauth2DeviceCodeLifespan", "oauth2DevicePollingInterval", "organizationsEnabled", "adminPermissionsEnabled",
	"verifiableCredentialsEnabled", "scimApiEnabled",
}

// mirroredField returns the setting that a realm attribute stores, or "".
func mirroredField(attribute string) string {
	if rest, ok := strings.CutPrefix(attribute, webAuthnPrefix); ok {
		if rest, ok = strings.CutSuffix(rest, passwordlessWord); ok {
			return webAuthnPrefix + passwordlessWord + rest
		}
		return attribute
	}
	if attribute == "realmReusableOtpCode" {
		return "otpPolicyCodeReusable"
	}
	if slices.Contains(attributeFields, attribute) {
		return attribute
	}
	return ""
}

func (im *importer) importSettings() {
	settings, stock := im.document, realm.Entries(im.stock.document)[0].Object
	drop(stock, "realm", "defaultRole", defaultScopesField, optionalScopeField)
	im.importOTPPolicy(stock)
	if !settings.Has("actionTokenGeneratedByUserLifespan") {
		settings["actionTokenGeneratedByUserLifespan"] = settings["accessCodeLifespanUserAction"]
	}
	// Attributes are imported after the settings, and so win over those that they mirror.
	attributes, headers := settings.Child("attributes"), settings.Child("browserSecurityHeaders")
	for name, value := range attributes {
		field := mirroredField(name)
		switch header, ok := strings.CutPrefix(name, headerAttribute); {
		case ok && !headers.Has(header):
			headers[header] = value
		case field == "" || value == "" || !stock.Has(field) && !strings.HasPrefix(field, "displayName") && !strings.HasPrefix(field, webAuthnPrefix):
		case isWebAuthnList(field):
			settings[field] = realm.ListOf(strings.Split(realm.Text(value), ","))
		default:
			settings[field] = value
		}
	}
	for header, value := range stock.Object("browserSecurityHeaders") {
		if !headers.Has(header) {
			headers[header] = value
		}
	}
	fill(attributes, stock.Object("attributes"))
	for field, value := range settings {
		if strings.HasPrefix(field, webAuthnPrefix) && isEmpty(value) {
			delete(settings, field)
		}
	}
	fill(settings, stock)
	if !settings.Has("groups") {
		delete(settings, "defaultGroups")
	}
	for holder, key := range map[string]string{"clientProfiles": "profiles", "clientPolicies": "policies"} {
		// The import cannot parse the form that Keycloak 13 exported, and skips it.
		if slices.ContainsFunc(settings.Object(holder).Objects(key), func(item realm.Object) bool { return item.Has("builtin") }) {
			delete(settings, holder)
		}
	}
	if len(settings.List("organizations")) > 0 && !settings.Bool("organizationsEnabled") {
		im.leaveUndecided(realm.Ref{Kind: realm.KindOrganization}, realm.Unavailable, "Keycloak shows none while organizationsEnabled is false")
	}
	if len(settings.List("federatedUsers")) > 0 {
		im.leaveUndecided(realm.Ref{Kind: realm.KindRealm, Name: im.name}, realm.Unavailable, "they live in a user storage provider", "federatedUsers")
	}
}

func isWebAuthnList(field string) bool {
	return strings.HasSuffix(field, "Algorithms") || strings.HasSuffix(field, "Aaguids") || strings.HasSuffix(field, "Origins")
}

// importOTPPolicy takes the policy whole: without a type it is the stock one, and with one what is unstated is zero.
func (im *importer) importOTPPolicy(stock realm.Object) {
	stated := im.document.Has("otpPolicyType")
	for field, value := range stock {
		switch _, isText := value.(string); {
		case !strings.HasPrefix(field, "otpPolicy"):
		case !stated:
			delete(im.document, field)
		case isText:
			delete(stock, field)
		default:
			stock[field] = typedLike(value, "0")
		}
	}
}

func (im *importer) importProviders() {
	providers := newTable(im.document, "identityProviders")
	// The server shows the provider of an organization that is switched off as disabled.
	for _, organization := range im.document.Objects("organizations") {
		off := !im.document.Bool("organizationsEnabled") || organization.Has("enabled") && !organization.Bool("enabled")
		for _, linked := range organization.Objects("identityProviders") {
			if provider := providers.get(linked.Text("alias")); provider != nil && off {
				provider["enabled"] = false
			}
		}
	}
	// It shows no link to a provider that does not exist.
	for _, user := range im.document.Objects("users") {
		remove(user, "federatedIdentities", func(item any) bool {
			link, _ := item.(realm.Object)
			return providers.get(link.Text("identityProvider")) == nil && !realm.HasVariable(link.Text("identityProvider"))
		})
	}
	for _, provider := range providers.all() {
		config := provider.Child("config")
		if config.Has("hideOnLoginPage") {
			provider["hideOnLogin"] = config.Bool("hideOnLoginPage")
			delete(config, "hideOnLoginPage")
		}
	}
}

// importComponents adds the stock components of each type of which the file has none.
func (im *importer) importComponents() {
	im.convertFederation()
	components := im.document.Child("components")
	for providerType, stock := range im.stock.document.Object("components") {
		if !isEmpty(components[providerType]) {
			continue
		}
		components[providerType] = realm.CloneValue(stock)
		if providerType == keyProviderType && im.document.Has("privateKey") {
			im.importLegacyKey(components)
		}
	}
}

func (im *importer) importLegacyKey(components realm.Object) {
	remove(components, keyProviderType, func(key any) bool { return strings.HasPrefix(realm.ItemName(key), "rsa") })
	for _, id := range []string{"rsa", "rsa-enc"} {
		config := realm.Object{"priority": "100", "privateKey": im.document["privateKey"], "certificate": im.document["certificate"]}
		components.Append(keyProviderType, realm.Object{"name": id, "providerId": id, "config": config})
	}
}

package normal

import (
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

func (d *draft) tidySettings() {
	settings := d.document
	drop(settings, "keycloakVersion", "otpSupportedApplications", "passwordCredentialGrantAllowed", "userCacheEnabled",
		"realmCacheEnabled", "privateKey", "publicKey", "certificate", "codeSecret", "social", "socialProviders",
		"updateProfileOnInitialSocialLogin", "defaultRoles", "protocolMappers")
	maps.DeleteFunc(settings.Object("attributes"), func(name string, _ any) bool { return isBookkeeping(name) })
	tidyTexts(settings, "attributes")
	only(settings.Object("adminPermissionsClient"), "clientId")
	respellField(settings, "sslRequired", realm.LowerCase)
	respellField(settings, "passwordPolicy", tidyPasswordPolicy)
	if settings["eventsExpiration"] = typedLike(number(0), settings["eventsExpiration"]); settings["eventsExpiration"] == number(0) {
		delete(settings, "eventsExpiration")
	}
	const passkeys = "webAuthnPolicyPasswordlessPasskeysEnabled"
	if settings[passkeys] = typedLike(false, settings[passkeys]); settings[passkeys] == false {
		delete(settings, passkeys)
	}
	// With none listed the server saves its default types, and the console lists those when events are configured.
	if len(settings.List("enabledEventTypes")) == 0 {
		settings["enabledEventTypes"] = slices.Clone(d.baseline.eventTypes)
	}
	tidySets(settings, "eventsListeners", "enabledEventTypes", "supportedLocales", "requiredCredentials", "defaultGroups",
		defaultScopesField, optionalScopeField)
	tidySMTP(settings)
	for _, holder := range []realm.Object{settings.Object("localizationTexts"), {"": settings["browserSecurityHeaders"]}} {
		for key := range holder {
			for name, text := range holder.Object(key) {
				holder.Object(key)[name] = asText(text)
			}
		}
		settle(holder)
	}
	tidyClientPolicies(settings.Object("clientProfiles"), "profiles", "executors")
	tidyClientPolicies(settings.Object("clientPolicies"), "policies", "conditions")
	settle(settings, "eventsListeners", "requiredCredentials", "clientScopes")
}

// isBookkeeping reports whether a realm attribute only mirrors a setting, or is the trace of a tool.
func isBookkeeping(name string) bool {
	return mirroredField(name) != "" || strings.HasPrefix(name, headerAttribute) || strings.HasPrefix(name, configCLIPrefix) ||
		slices.Contains([]string{StockScopesAttribute, "client-policies.profiles", "client-policies.policies",
			"firstBrokerLoginFlowId", "adminPermissionsClientId", "scimEnabled"}, name)
}

func tidyPasswordPolicy(policy string) string {
	rules := strings.Split(policy, " and ")
	for i, rule := range rules {
		name, argument, hasArgument := strings.Cut(strings.TrimSpace(rule), "(")
		if rules[i] = strings.TrimSpace(name); hasArgument {
			rules[i] += "(" + argument
		}
	}
	return strings.Join(rules, " and ")
}

// tidySMTP removes the login settings that the chosen way of logging in does not read, as saving the realm does.
func tidySMTP(settings realm.Object) {
	tidyTexts(settings, "smtpServer")
	smtp := settings.Object("smtpServer")
	token := []string{"authTokenUrl", "authTokenScope", "authTokenClientId", "authTokenClientSecret"}
	switch {
	case realm.HasVariable(smtp.Text("auth") + smtp.Text("authType")):
	case !smtp.Bool("auth"):
		drop(smtp, append(token, "user", "password", "authType")...)
	case smtp["authType"] == "token":
		delete(smtp, "password")
	default:
		drop(smtp, token...)
	}
}

// tidyClientPolicies tidies the policies or the profiles, without the global ones that every realm has.
func tidyClientPolicies(holder realm.Object, key, partsKey string) {
	only(holder, key)
	tidyEach(holder, key, func(item realm.Object) {
		if key == "policies" {
			fill(item, realm.Object{"enabled": false})
			tidySets(item, "profiles")
		}
		for _, part := range item.Objects(partsKey) {
			settle(part)
		}
		settle(item)
	})
	settle(holder)
}

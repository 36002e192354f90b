package normal

import (
	"cmp"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

const (
	userStorageType = "org.keycloak.storage.UserStorageProvider"
	ldapMapperType  = "org.keycloak.storage.ldap.mappers.LDAPStorageMapper"
)

// renameLegacyKeys gives the keys of older Keycloak versions the form that the import gives them.
func renameLegacyKeys(document realm.Object) {
	for _, key := range []string{"applications", "oauthClients"} {
		for _, client := range document.Objects(key) {
			client["clientId"] = client["name"]
			if drop(client, "name", "claims"); key == "oauthClients" {
				client["consentRequired"], client["fullScopeAllowed"] = true, false
			}
			document.Append("clients", client)
		}
		delete(document, key)
	}
	if document.Has("clientTemplates") {
		for _, template := range document.Objects("clientTemplates") {
			only(template, "id", "name", "protocol", "description", "attributes", "protocolMappers")
		}
		document["clientScopes"] = document["clientTemplates"]
		delete(document, "clientTemplates")
	}
	rename(document, "applicationScopeMappings", "clientScopeMappings")
	roles := document.Object("roles")
	rename(roles, "application", "client")
	all := roles.Objects("realm")
	for client := range roles.Object("client") {
		all = append(all, roles.Object("client").Objects(client)...)
	}
	for _, role := range all {
		rename(role.Object("composites"), "application", "client")
	}
	for _, user := range document.Objects("users") {
		rename(user, "applicationRoles", "clientRoles")
		for _, link := range user.Objects("socialLinks") {
			rename(link, "socialProvider", "identityProvider")
			rename(link, "socialUserId", "userId")
			rename(link, "socialUsername", "userName")
		}
		rename(user, "socialLinks", "federatedIdentities")
	}
	for _, action := range document.Objects("requiredActions") {
		respellField(action, "alias", actionName)
		if respellField(action, "providerId", actionName); action["providerId"] == "CONFIGURE_TOTP" && action["name"] == "Configure Totp" {
			action["name"] = "Configure OTP"
		}
	}
	convertSocialProviders(document)
}

// rename moves a value to a new key, unless that has one too.
func rename(object realm.Object, from, to string) {
	if object.Has(from) && !object.Has(to) {
		object[to] = object[from]
	}
	delete(object, from)
}

// actionName spells the required actions that the import takes in any case.
func actionName(written string) string {
	upper := strings.ToUpper(written)
	if slices.Contains([]string{"VERIFY_EMAIL", "UPDATE_PROFILE", "CONFIGURE_TOTP", "CONFIGURE_RECOVERY_AUTHN_CODES",
		"UPDATE_PASSWORD", "TERMS_AND_CONDITIONS", "VERIFY_PROFILE", "UPDATE_EMAIL"}, upper) {
		return upper
	}
	return written
}

func convertSocialProviders(document realm.Object) {
	social := document.Object("socialProviders")
	if !document.Bool("social") || document.Has("identityProviders") {
		return
	}
	for _, key := range social.Keys() {
		if provider, ok := strings.CutSuffix(key, ".key"); ok {
			config := realm.Object{"clientId": social[key], "clientSecret": social[provider+".secret"]}
			document.Append("identityProviders", realm.Object{"alias": provider, "providerId": provider, "config": config})
		}
	}
}

// convertFederation turns userFederationProviders and their mappers into components.
func (im *importer) convertFederation() {
	for _, provider := range im.document.Objects("userFederationProviders") {
		id, name := provider.Text("providerName"), provider.Text("displayName")
		if id != "ldap" && id != "kerberos" {
			continue
		}
		config := provider.Child("config")
		for _, key := range []string{"priority", "fullSyncPeriod", "changedSyncPeriod"} {
			fill(config, realm.Object{key: cmp.Or(provider.Text(key), "0")})
		}
		component := realm.Object{"name": name, "providerId": id, "config": config}
		for _, mapper := range im.document.Objects("userFederationMappers") {
			if mapper.Text("federationProviderDisplayName") == name {
				converted := realm.Object{"name": mapper["name"], "providerId": mapper["federationMapperType"], "config": mapper["config"]}
				component.Child("subComponents").Append(ldapMapperType, converted)
			}
		}
		if id == "ldap" && !component.Has("subComponents") {
			ref := realm.Ref{Kind: realm.KindComponent, Name: realm.ComponentName(userStorageType, component)}
			im.leaveUndecided(ref, realm.Unavailable, "Keycloak chooses the mappers of a provider in userFederationProviders", "subComponents")
		}
		im.document.Child("components").Append(userStorageType, component)
	}
	drop(im.document, "userFederationProviders", "userFederationMappers")
}

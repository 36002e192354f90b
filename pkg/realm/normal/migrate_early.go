package normal

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// The migrations up to Keycloak 4.

func (im *importer) addAccountLinksRole() {
	links := roleName{accountClient, "manage-account-links"}
	im.role(links)
	if manage := im.rolesOf(accountClient).get("manage-account"); manage != nil {
		include(manage, links)
	}
}

func (im *importer) headers() realm.Object { return im.document.Child("browserSecurityHeaders") }

func (im *importer) setOldHeaders() {
	maps.Copy(im.headers(), realm.Object{"xRobotsTag": "none", "xXSSProtection": "1; mode=block"})
}

func (im *importer) dropOldIterations() {
	if policy := im.document.Text("passwordPolicy"); !strings.Contains(policy, "hashAlgorithm") {
		rules := slices.DeleteFunc(strings.Split(policy, " and "), func(rule string) bool { return rule == "hashIterations(20000)" })
		im.document["passwordPolicy"] = strings.Join(rules, " and ")
	}
}

func (im *importer) addAESKeyAndHSTS() {
	im.makeStockKey("aes-generated", "")
	im.headers()["strictTransportSecurity"] = "max-age=31536000; includeSubDomains"
}

func (im *importer) tightenFrameSource() {
	if im.headers()["contentSecurityPolicy"] == "frame-src 'self'" {
		im.headers()["contentSecurityPolicy"] = "frame-src 'self'; frame-ancestors 'self'; object-src 'none';"
	}
}

func (im *importer) clearAdminClientScopes() {
	for _, id := range []string{adminCLI, adminConsole} {
		if client := im.clients.get(id); client != nil {
			client["fullScopeAllowed"] = false
		}
		maps.DeleteFunc(im.mappings, func(key holding, _ []any) bool { return key.holder == clientRef(id) })
	}
}

// moveToClientScopes adapts a realm from before there were client scopes.
func (im *importer) moveToClientScopes() {
	for _, policy := range im.componentsOf("org.keycloak.services.clientregistration.policy.ClientRegistrationPolicy") {
		if policy["providerId"] == "allowed-client-templates" {
			rename(policy.Child("config"), "allowed-client-templates", "allowed-client-scopes")
			policy.Child("config")["allow-default-scopes"] = "true"
		}
	}
	for _, client := range im.clients.all() {
		key := holding{holder: clientRef(client.Text("clientId"))}
		hasRole := client.Bool("fullScopeAllowed") || slices.Contains(im.mappings[key], any(offlineAccess))
		if hasRole && protocolOf(client) == openIDConnect && !client.Bool("bearerOnly") && !has(client, optionalLinks, offlineAccess) {
			im.link(client, optionalLinks, offlineAccess)
			if !client.Bool("fullScopeAllowed") {
				im.mappings[key] = slices.DeleteFunc(im.mappings[key], func(role any) bool { return role == offlineAccess })
			}
		}
		if client.Bool("consentRequired") && isEmpty(client[defaultLinks]) {
			text := cmp.Or(client["name"], client["clientId"])
			maps.Copy(client.Child("attributes"), realm.Object{"display.on.consent.screen": "true", "consent.screen.text": text})
		}
	}
}

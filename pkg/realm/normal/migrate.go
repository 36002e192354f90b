package normal

import (
	"strings"

	"realmsync/pkg/realm"
)

// migration is what the import does to a file that states a keycloakVersion older than the one it came with.
// It overrides what the file states.
type migration struct {
	version version
	apply   func(*importer)
}

func migrations() []migration {
	return []migration{
		{version{3, 0, 0}, (*importer).addAccountLinksRole},
		{version{3, 1, 0}, (*importer).setOldHeaders},
		{version{3, 2, 0}, (*importer).dropOldIterations},
		{version{3, 4, 0}, (*importer).addAESKeyAndHSTS},
		{version{3, 4, 1}, (*importer).tightenFrameSource},
		{version{3, 4, 2}, (*importer).clearAdminClientScopes},
		{version{4, 0, 0}, (*importer).moveToClientScopes},
		{version{4, 2, 0}, (*importer).orderActionsByName},
		{version{4, 6, 0}, func(im *importer) { im.linkToAll("roles", defaultLinks); im.linkToAll("web-origins", defaultLinks) }},
		{version{6, 0, 0}, func(im *importer) { im.linkToAll("microprofile-jwt", optionalLinks) }},
		{version{8, 0, 0}, (*importer).resetConsoleURLs},
		{version{8, 0, 2}, (*importer).wrapAlternatives},
		{version{9, 0, 0}, (*importer).addAccountConsole},
		{version{18, 0, 0}, func(im *importer) { im.introduceScope("acr") }},
		{version{20, 0, 0}, (*importer).addViewGroups},
		{version{21, 0, 0}, func(im *importer) { replaceTheme(im.document, "adminTheme", "keycloak.v2", "keycloak", "rh-sso") }},
		{version{22, 0, 0}, (*importer).removeHTTPChallenge},
		{version{22, 0, 0}, (*importer).replaceRemovedThemes},
		{version{23, 0, 0}, (*importer).joinProfilePieces},
		{version{23, 0, 0}, (*importer).removeProfileAction},
		{version{24, 0, 0}, (*importer).enableUserProfile},
		{version{24, 0, 0}, (*importer).updateProvidersFor24},
		{version{24, 0, 3}, func(im *importer) { im.makeStockAction("delete_credential") }},
		{version{25, 0, 0}, func(im *importer) { im.introduceScope("basic") }},
		{version{26, 0, 0}, (*importer).lightenAdminTokens},
		{version{26, 1, 0}, func(im *importer) { im.makeStockScope(serviceAccountScope) }},
		{version{26, 3, 0}, func(im *importer) { im.makeStockAction("idp_link") }},
		{version{26, 4, 0}, (*importer).pinSAMLEncryption},
		{version{26, 4, 3}, func(im *importer) { im.addAdminScope("Users", "reset-password") }},
		{version{26, 6, 1}, (*importer).addOrganizationStep},
		{version{26, 6, 2}, func(im *importer) { im.addAdminScope("Groups", "manage-membership-of-members") }},
		{version{26, 7, 0}, (*importer).completeAdminSchema},
		{version{26, 7, 0}, (*importer).moveActionsAfterVerifyEmail},
		{version{26, 7, 0}, (*importer).renameDynamicScopes},
		{version{26, 7, 0}, (*importer).pinLDAPDecoders},
		{version{26, 7, 0}, func(im *importer) { im.introduceScope("AuthnContextClassRef") }},
	}
}

func (im *importer) migrate() {
	stored, ok := exportVersion(im.document.Text("keycloakVersion"))
	if !ok {
		return
	}
	for _, m := range migrations() {
		if stored.before(m.version) && !im.baseline.rules.before(m.version) {
			m.apply(im)
		}
	}
}

// linkToAll makes a built-in scope if it is missing, and links it to each client that can ask for tokens.
func (im *importer) linkToAll(scope, field string) {
	im.makeStockScope(scope)
	for _, client := range im.clients.all() {
		if !client.Bool("bearerOnly") {
			im.link(client, field, scope)
		}
	}
}

// introduceScope is linkToAll for a realm that has no scope of that name, and otherwise does nothing.
func (im *importer) introduceScope(scope string) {
	if im.scopes.get(scope) == nil {
		im.linkToAll(scope, defaultLinks)
	}
}

// takeFromStock overwrites fields of a built-in client, and attributes of it, with the stock values.
func (im *importer) takeFromStock(id string, fields []string, attributes ...string) {
	client, stock := im.clients.get(id), im.baseline.emptyRealm(im.name).clients.get(id)
	if client == nil {
		return
	}
	for _, field := range fields {
		client[field] = stock[field]
	}
	for _, name := range attributes {
		client.Child("attributes")[name] = stock.Object("attributes")[name]
	}
}

func (im *importer) resetConsoleURLs() {
	im.takeFromStock(adminConsole, []string{"rootUrl", "baseUrl", "redirectUris", "webOrigins"})
	im.takeFromStock(accountClient, []string{"rootUrl", "baseUrl", "redirectUris"})
}

func (im *importer) lightenAdminTokens() {
	for _, id := range []string{adminConsole, adminCLI} {
		im.takeFromStock(id, []string{"fullScopeAllowed"}, "client.use.lightweight.access.token.enabled")
	}
}

func (im *importer) addAccountConsole() {
	if console := im.stock.clients.get(accountConsole); im.clients.ensure(console) {
		drop(console, defaultLinks, optionalLinks)
		im.linkRealmDefaults(console)
		if im.rolesOf(accountClient).get("manage-account") != nil {
			im.mapRole(clientRef(accountConsole), roleName{accountClient, "manage-account"})
		}
	}
	for _, name := range []string{"view-applications", "view-consent", "manage-consent"} {
		if !im.rolesOf(accountClient).ensure(im.stock.rolesOf(accountClient).get(name)) {
			return // the migration fails on a role that exists, and the import goes on without the rest of it
		}
	}
	im.takeFromStock(adminConsole, nil, "pkce.code.challenge.method")
	im.takeFromStock(accountConsole, nil, "pkce.code.challenge.method")
	im.makeStockAction("update_user_locale")
}

func (im *importer) addViewGroups() {
	if role := (roleName{accountClient, "view-groups"}); im.makeStockRole(role) && im.clients.get(accountConsole) != nil {
		im.mapRole(clientRef(accountConsole), role)
	}
}

func replaceTheme(holder realm.Object, field, replacement string, removed ...string) {
	for _, theme := range removed {
		if holder[field] == theme {
			holder[field] = replacement
		}
	}
}

func (im *importer) replaceRemovedThemes() {
	replaceTheme(im.document, "accountTheme", "keycloak.v2", "keycloak", "rh-sso", "rh-sso.v2")
	replaceTheme(im.document, "loginTheme", "", "rh-sso")
	replaceTheme(im.document, "emailTheme", "", "rh-sso")
	for _, client := range im.clients.all() {
		replaceTheme(client.Object("attributes"), "login_theme", "", "rh-sso")
	}
}

// pinSAMLEncryption keeps the algorithms that were the default before 26.4.
func (im *importer) pinSAMLEncryption() {
	for _, client := range im.clients.all() {
		if attributes := client.Object("attributes"); client["protocol"] == "saml" && attributes.Bool("saml.encrypt") {
			attributes["saml.encryption.algorithm"] = "http://www.w3.org/2001/04/xmlenc#aes128-cbc"
			attributes["saml.encryption.keyAlgorithm"] = "http://www.w3.org/2001/04/xmlenc#rsa-oaep-mgf1p"
			attributes["saml.encryption.digestMethod"] = "http://www.w3.org/2000/09/xmldsig#sha1"
		}
	}
}

func (im *importer) renameDynamicScopes() {
	const pattern, kind = "parameterized.scope.regexp", "parameterized.scope.type"
	for _, scope := range im.scopes.all() {
		attributes := scope.Object("attributes")
		rename(attributes, "is.dynamic.scope", "is.parameterized.scope")
		rename(attributes, "dynamic.scope.regexp", pattern)
		if !attributes.Bool("is.parameterized.scope") || attributes.Has(kind) {
			continue
		}
		switch rest, ok := strings.CutPrefix(attributes.Text(pattern), scope.Text("name")+":"); {
		case !attributes.Has(pattern) || ok && rest == "*":
			attributes[kind], attributes[pattern] = "string", ""
		case ok:
			attributes[kind], attributes[pattern] = "custom", rest
		}
	}
}

// adminSchema returns the authorization settings of the admin-permissions client, or nil.
func (im *importer) adminSchema() realm.Object {
	return im.clients.get(im.document.Object("adminPermissionsClient").Text("clientId")).Object("authorizationSettings")
}

// completeAdminSchema adds the types of resource, and the scopes, that fine-grained admin permissions lack.
func (im *importer) completeAdminSchema() {
	if im.adminSchema() == nil {
		return
	}
	for _, key := range []string{"resources", "scopes"} {
		items := newTable(im.adminSchema(), key)
		for _, stock := range im.baseline.adminPermissions.Object("authorizationSettings").Objects(key) {
			items.ensure(stock.Clone())
		}
	}
}

func (im *importer) addAdminScope(resourceType, scope string) {
	if im.adminSchema() == nil {
		return
	}
	newTable(im.adminSchema(), "scopes").ensure(realm.Object{"name": scope})
	if resource := newTable(im.adminSchema(), "resources").get(resourceType); resource != nil {
		newTable(resource, "scopes").ensure(realm.Object{"name": scope})
	}
}

package normal

import (
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

const (
	accountClient      = "account"
	accountConsole     = "account-console"
	adminConsole       = "security-admin-console"
	adminCLI           = "admin-cli"
	offlineAccess      = "offline_access"
	realmAdmin         = "realm-admin"
	defaultScopesField = "defaultDefaultClientScopes"
	optionalScopeField = "defaultOptionalClientScopes"
)

// importer plays Keycloak's import of one file through. The order of its steps is the server's, and matters:
// a client gets the realm's default scopes as they are at the moment when it is made.
type importer struct {
	*draft
	stock   *draft // a fresh copy of the empty realm, which the steps take objects from
	dropped []DroppedLink

	statesScopes bool // the file has the key clientScopes
	keepsScopes  bool // it gets the built-in scopes
	defaultRole  realm.Object
}

func newImporter(b *Baseline, document realm.Object) *importer {
	statesScopes, keepsScopes := document.Has("clientScopes"), b.keepsStockScopes(document)
	renameLegacyKeys(document)
	im := &importer{draft: newDraft(b, document), statesScopes: statesScopes, keepsScopes: keepsScopes}
	im.stock = b.emptyRealm(im.name)
	return im
}

func (im *importer) run() {
	statedClients := im.clients.all()
	statedDefaults := realm.Object{defaultScopesField: im.document[defaultScopesField], optionalScopeField: im.document[optionalScopeField]}
	drop(im.document, defaultScopesField, optionalScopeField)
	statedScopes := make(map[string]bool, len(im.scopes.byName))
	for name := range im.scopes.byName {
		statedScopes[name] = true
	}
	statesManagement := im.clients.get(im.managementClient()) != nil
	statesDefaultRole := im.document.Has("defaultRole")

	im.makeDefaultRole()
	early := im.makeStockClients(statesManagement)
	im.makeOfflineAccess()
	if im.keepsScopes {
		im.makeStockScopes()
		for _, client := range early {
			im.linkRealmDefaults(client)
		}
	}
	im.importSettings()
	im.importFlows()
	im.importRequiredActions()
	im.importProviders()
	im.importRealmDefaults(statedDefaults, statedScopes)
	if !statesDefaultRole {
		im.importLegacyDefaultRoles(statedClients)
	}
	for _, client := range statedClients {
		im.importClient(client)
	}
	im.makeGrantedRoles()
	im.importComponents()
	im.makeServiceAccounts(statedClients)
	im.completeStockClients()
	im.makeStockRealmRoles()
	im.migrate()
}

func (im *importer) makeDefaultRole() {
	roles := im.rolesOf("")
	if stated := im.document.Object("defaultRole"); stated != nil {
		// The role is made from defaultRole. Its namesake in the list of roles adds composites and nothing else.
		im.defaultRole = im.role(roleName{"", stated.Text("name")})
		im.defaultRole["description"], im.defaultRole["attributes"] = stated["description"], stated["attributes"]
		return
	}
	im.defaultRole = im.stock.document.Object("defaultRole").Clone()
	base := im.defaultRole.Text("name")
	for n := 1; roles.get(im.defaultRole.Text("name")) != nil; n++ {
		im.defaultRole["name"] = base + "-" + strconv.Itoa(n)
	}
	roles.ensure(im.defaultRole)
	im.document["defaultRole"] = realm.Object{"name": im.defaultRole["name"]}
}

// stockDefaultRoles returns what the default role of an empty realm includes.
func (im *importer) stockDefaultRoles() []roleName {
	name := im.stock.document.Object("defaultRole").Text("name")
	return rolesIn(im.stock.rolesOf("").get(name).Object("composites"), "realm", "client")
}

// makeOfflineAccess makes the role and the scope unless the file has both. The stock role then replaces the file's.
func (im *importer) makeOfflineAccess() {
	hasScope := im.statesScopes && im.scopes.get(offlineAccess) != nil
	if hasScope && im.rolesOf("").get(offlineAccess) != nil {
		return
	}
	im.rolesOf("").delete(offlineAccess)
	im.rolesOf("").ensure(im.stock.rolesOf("").get(offlineAccess))
	include(im.defaultRole, roleName{"", offlineAccess})
	im.makeStockScope(offlineAccess)
}

func (im *importer) makeStockScopes() {
	for _, scope := range im.stock.scopes.all() {
		if name := scope.Text("name"); name != offlineAccess {
			im.makeStockScope(name)
		}
	}
}

// makeStockScope adds a built-in scope, with its role gate and its place in the realm's defaults, unless the
// realm has one of that name.
func (im *importer) makeStockScope(name string) {
	if !im.scopes.ensure(im.stock.scopes.get(name)) {
		return
	}
	for _, field := range []string{defaultScopesField, optionalScopeField} {
		if has(im.stock.document, field, name) {
			im.document.Append(field, name)
		}
	}
	im.copyStockMappings(realm.Ref{Kind: realm.KindClientScope, Name: name})
}

func (im *importer) copyStockMappings(holder realm.Ref) {
	for key, roles := range im.stock.mappings {
		if key.holder == holder {
			im.mappings[key] = append(im.mappings[key], roles...)
		}
	}
}

// importRealmDefaults takes only the scopes that the file itself declares: naming a built-in one does nothing.
func (im *importer) importRealmDefaults(stated realm.Object, declared map[string]bool) {
	for _, field := range []string{defaultScopesField, optionalScopeField} {
		for _, name := range stated.Texts(field) {
			if declared[name] || realm.HasVariable(name) {
				im.document.Append(field, name)
			} else if !has(im.document, field, name) {
				im.dropped = append(im.dropped, DroppedLink{realm.Ref{Kind: realm.KindRealm, Name: im.name}, field, name})
			}
		}
	}
}

func (im *importer) importLegacyDefaultRoles(clients []realm.Object) {
	for _, holder := range append([]realm.Object{im.document}, clients...) {
		for _, name := range holder.Texts("defaultRoles") {
			role := roleName{holder.Text("clientId"), strings.TrimSpace(name)}
			im.role(role)
			include(im.defaultRole, role)
		}
	}
}

// makeGrantedRoles makes the roles that the file grants or maps without declaring them.
func (im *importer) makeGrantedRoles() {
	ensure := func(holder realm.Object) {
		for _, role := range grantedRoles(holder) {
			if name := strings.TrimSpace(role.name); name != "" {
				im.role(roleName{role.client, name})
			}
		}
	}
	for _, holder := range append(im.document.Objects("organizations"), im.document) {
		eachGroup(holder, "groups", "", func(group realm.Object, _, _ string) { ensure(group) })
	}
	for _, user := range append(im.document.Objects("users"), im.document.Objects("federatedUsers")...) {
		ensure(user)
	}
	for key, roles := range im.mappings {
		for _, name := range roles {
			im.role(roleName{key.client, realm.Text(name)})
		}
	}
}

// makeStockRealmRoles adds the remaining built-in realm roles, such as uma_authorization. One that the file
// lacks also becomes a default role.
func (im *importer) makeStockRealmRoles() {
	for _, role := range im.stockDefaultRoles() {
		if role.client == "" && im.rolesOf("").ensure(im.stock.rolesOf("").get(role.name)) {
			include(im.defaultRole, role)
		}
	}
}

func (im *importer) importRequiredActions() {
	if im.document.Has("requiredActions") {
		im.makeStockAction("delete_account")
		return
	}
	for _, action := range im.stock.actions.all() {
		im.actions.ensure(action)
	}
}

func (im *importer) makeStockAction(alias string) { im.actions.ensure(im.stock.actions.get(alias)) }

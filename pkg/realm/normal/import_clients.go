package normal

import (
	"cmp"
	"maps"
	"strings"

	"realmsync/pkg/realm"
)

const (
	openIDConnect       = "openid-connect"
	defaultLinks        = "defaultClientScopes"
	optionalLinks       = "optionalClientScopes"
	serviceAccountScope = "service_account"
	umaProtection       = "uma_protection"
)

func (im *importer) importClient(client realm.Object) {
	id := client.Text("clientId")
	if im.isAdminPermissionsClient(id) {
		return
	}
	im.fillClient(client)
	stated := realm.Object{defaultLinks: client[defaultLinks], optionalLinks: client[optionalLinks]}
	drop(client, defaultLinks, optionalLinks)
	if !stated.Has(defaultLinks) && !stated.Has(optionalLinks) {
		im.linkRealmDefaults(client)
		im.link(client, defaultLinks, realm.ScopeName(client.Text("clientTemplate")))
		return
	}
	// One list is enough to replace both, and a scope that is in both is a default one.
	linked := map[string]bool{}
	for _, field := range []string{defaultLinks, optionalLinks} {
		if text, ok := stated[field].(string); ok {
			client[field] = text
			continue
		}
		links := make([]any, 0, len(stated.List(field)))
		for _, name := range stated.Texts(field) {
			switch {
			case linked[name]:
			case im.canLink(client, name) || realm.HasVariable(name):
				links, linked[name] = append(links, name), true
			default:
				im.dropped = append(im.dropped, DroppedLink{clientRef(id), field, name})
			}
		}
		client[field] = links
	}
}

// fillClient sets the fields whose default follows from other fields. Tidying fills in the rest.
func (im *importer) fillClient(client realm.Object) {
	if !client.Has("clientId") {
		client["clientId"] = client["id"]
	}
	if client.Has("directGrantsOnly") {
		only := client.Bool("directGrantsOnly")
		client["standardFlowEnabled"], client["directAccessGrantsEnabled"] = !only, only
	}
	if !client.Has("fullScopeAllowed") {
		client["fullScopeAllowed"] = !client.Bool("consentRequired")
	}
	if client.Bool("publicClient") || client.Bool("bearerOnly") && !im.baseline.since(version{26, 7, 0}) {
		delete(client, "secret")
	}
	if client.Has("authorizationSettings") {
		client["authorizationServicesEnabled"] = true
	}
	if client.Bool("authorizationServicesEnabled") {
		client["serviceAccountsEnabled"], client["bearerOnly"], client["publicClient"] = true, false, false
	}
	if client.Has("webOrigins") {
		return
	}
	for _, uri := range client.Texts("redirectUris") {
		origin := originOf(uri)
		if realm.HasVariable(origin) {
			im.leaveUndecided(clientRef(client.Text("clientId")), realm.Unresolved, "they follow from redirectUris", "webOrigins")
		} else if strings.HasPrefix(uri, "http") {
			client.Append("webOrigins", origin)
		}
	}
}

// originOf cuts a URI at the first slash after where the longest scheme would end, as Keycloak does.
func originOf(uri string) string {
	const schemeLength = len("https://")
	if slash := strings.IndexByte(uri[min(schemeLength, len(uri)):], '/'); slash >= 0 {
		return uri[:schemeLength+slash]
	}
	return uri
}

func protocolOf(object realm.Object) string { return cmp.Or(object.Text("protocol"), openIDConnect) }

// canLink reports whether a scope exists and speaks the client's protocol. Asking gives a protocol to a scope
// that has none, as on the server.
func (im *importer) canLink(client realm.Object, name string) bool {
	scope := im.scopes.get(name)
	if scope == nil {
		return false
	}
	if !scope.Has("protocol") {
		scope["protocol"] = openIDConnect
	}
	protocol := protocolOf(scope)
	return protocol == protocolOf(client) || protocol == "oid4vc" && protocolOf(client) == openIDConnect
}

func (im *importer) link(client realm.Object, field, name string) {
	if !has(client, defaultLinks, name) && !has(client, optionalLinks, name) && im.canLink(client, name) {
		client.Append(field, name)
	}
}

// linkRealmDefaults gives a client without links the realm's default scopes of its protocol.
func (im *importer) linkRealmDefaults(client realm.Object) {
	for field, from := range map[string]string{defaultLinks: defaultScopesField, optionalLinks: optionalScopeField} {
		for _, name := range im.document.List(from) {
			if im.scopes.get(realm.Text(name)).Text("protocol") == protocolOf(client) {
				client.Append(field, name)
			}
		}
	}
}

// makeServiceAccounts makes the accounts that the file does not list. Only these get the realm's defaults,
// the scope service_account and, with authorization services, the role uma_protection.
func (im *importer) makeServiceAccounts(clients []realm.Object) {
	listed := map[string]bool{}
	for _, user := range im.document.Objects("users") {
		listed[user.Text("serviceAccountClientId")] = true
	}
	template := realm.Object{"enabled": true, "realmRoles": []any{im.defaultRole["name"]}, "groups": im.document["defaultGroups"]}
	for _, action := range im.actions.all() {
		if action.Bool("enabled") && action.Bool("defaultAction") {
			template.Append("requiredActions", action["alias"])
		}
	}
	for _, client := range clients {
		id := client.Text("clientId")
		if listed[id] {
			continue
		}
		if realm.HasVariable(client.Text("serviceAccountsEnabled")) {
			im.leaveUndecided(clientRef(id), realm.Unresolved, "it follows from serviceAccountsEnabled", realm.PartServiceAccount)
			im.leaveUndecided(clientRef(id), realm.Unresolved, "it follows from serviceAccountsEnabled", defaultLinks, serviceAccountScope)
		}
		if !client.Bool("serviceAccountsEnabled") {
			continue
		}
		user := template.Clone()
		maps.Copy(user, realm.Object{"username": "service-account-" + id, "serviceAccountClientId": id})
		if client.Bool("authorizationServicesEnabled") {
			im.role(roleName{id, umaProtection})
			user["clientRoles"] = realm.Object{id: []any{umaProtection}}
		}
		im.document.Append("users", user)
		remove(client, optionalLinks, func(name any) bool { return name == serviceAccountScope })
		im.link(client, defaultLinks, serviceAccountScope)
	}
}

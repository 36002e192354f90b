package normal

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

func (d *draft) managementClient() string {
	if d.name == masterRealm {
		return masterRealm + masterClientEnding
	}
	return managementClient
}

// makeStockClients adds the built-in clients that the import makes before it reads the file, and returns them.
// A file that states a built-in client replaces it whole, roles included.
func (im *importer) makeStockClients(statesManagement bool) []realm.Object {
	var made []realm.Object
	if client := im.makeAdminPermissionsClient(); client != nil {
		made = append(made, client)
	}
	statesAccount := im.clients.get(accountClient) != nil
	for _, client := range im.stock.clients.all() {
		id := client.Text("clientId")
		if id == accountConsole && statesAccount || id == adminCLI && statesManagement {
			continue
		}
		if im.makeStockClient(id) {
			made = append(made, client)
		}
	}
	return made
}

// makeStockClient adds a built-in client without scope links, unless the realm has it, and reports whether it did.
func (im *importer) makeStockClient(id string) bool {
	client := im.stock.clients.get(id)
	if !im.clients.ensure(client) {
		return false
	}
	drop(client, defaultLinks, optionalLinks)
	for _, role := range im.stock.rolesOf(id).all() {
		im.rolesOf(id).ensure(role)
	}
	for _, role := range im.stockDefaultRoles() {
		if role.client == id {
			include(im.defaultRole, role)
		}
	}
	im.copyStockMappings(clientRef(id))
	return true
}

// makeStockRole adds a built-in client role without its composites, and reports whether it was missing.
func (im *importer) makeStockRole(name roleName) bool {
	role := im.stock.rolesOf(name.client).get(name.name)
	return role != nil && im.rolesOf(name.client).ensure(role.With("composites", nil))
}

// completeStockClients gives the built-in clients of a file what the import insists on.
func (im *importer) completeStockClients() {
	im.completeAdminRoles()
	if im.makeStockClient(adminCLI) {
		im.linkRealmDefaults(im.clients.get(adminCLI))
	}
	if im.rolesOf("").get("delete-account") == nil {
		name := roleName{accountClient, "delete-account"}
		im.role(name)["description"] = im.stock.role(name)["description"]
	}
	console := im.clients.get(adminConsole)
	for _, mapper := range im.stock.clients.get(adminConsole).Objects("protocolMappers") {
		newTable(console, "protocolMappers").ensure(mapper)
	}
}

// completeAdminRoles adds the admin roles that are missing. Only those join the role that includes all others.
func (im *importer) completeAdminRoles() {
	client, all := im.managementClient(), roleName{managementClient, realmAdmin}
	if im.name == masterRealm {
		all = roleName{"", "admin"}
		im.rolesOf("").ensure(im.stock.rolesOf("").get("create-realm"))
		im.rolesOf("").ensure(im.stock.rolesOf("").get("admin"))
	}
	im.makeStockRole(all)
	for _, stock := range im.stock.rolesOf(client).all() {
		name := roleName{client, stock.Text("name")}
		if name == all {
			continue
		}
		if im.makeStockRole(name) {
			include(im.role(all), name)
		}
		for _, part := range rolesIn(stock.Object("composites"), "realm", "client") {
			include(im.role(name), part)
		}
	}
}

// makeAdminPermissionsClient adds the client that holds fine-grained admin permissions, if the realm has them.
// Of its namesake in the list of clients, the import reads only the authorization settings.
func (im *importer) makeAdminPermissionsClient() realm.Object {
	stock := im.baseline.adminPermissions.Clone()
	client := im.document.Object("adminPermissionsClient").Clone()
	switch {
	case client != nil:
		im.fillClient(client)
	case im.document.Bool("adminPermissionsEnabled") && stock != nil:
		client = stock
		im.document["adminPermissionsClient"] = realm.Object{"clientId": client["clientId"]}
	default:
		return nil
	}
	drop(client, defaultLinks, optionalLinks)
	client["serviceAccountsEnabled"], client["authorizationServicesEnabled"] = true, true
	listed := im.clients.get(client.Text("clientId"))
	if listed == nil {
		im.clients.ensure(client)
		return client
	}
	hasSchema := client.Has("authorizationSettings")
	if listed.Has("authorizationSettings") {
		client["authorizationSettings"] = listed["authorizationSettings"]
	}
	clear(listed)
	if fill(listed, client); hasSchema {
		im.completeAdminSchema()
	}
	return listed
}

func (d *draft) isAdminPermissionsClient(id string) bool {
	return id == d.document.Object("adminPermissionsClient").Text("clientId")
}

// setAsideOtherRealms leaves out of the master realm the clients that come and go with other realms.
func (d *draft) setAsideOtherRealms() {
	if d.name != masterRealm {
		return
	}
	for _, client := range d.clients.all() {
		id := client.Text("clientId")
		if other, ok := strings.CutSuffix(id, masterClientEnding); ok && other != masterRealm && client.Bool("bearerOnly") {
			why := "Keycloak makes it for the realm " + other
			d.leaveUndecided(clientRef(id), realm.Ignored, why)
			d.leaveUndecided(realm.Ref{Kind: realm.KindRole, Name: "admin"}, realm.Ignored, why, "composites", "client", id)
		}
	}
}

// becomeMaster turns an empty realm into an empty master realm, which is managed through roles of its own.
func becomeMaster(document realm.Object) {
	id := masterRealm + masterClientEnding
	for _, client := range document.Objects("clients") {
		if client["clientId"] == managementClient {
			client["clientId"], client["name"] = id, masterRealm+" Realm"
		}
	}
	roles := document.Object("roles")
	rename(roles.Object("client"), managementClient, id)
	for _, role := range roles.Object("client").Objects(id) {
		rename(role.Object("composites").Object("client"), managementClient, id)
		if role["name"] == realmAdmin {
			admin := realm.Object{"name": "admin", "description": "${role_admin}", "composites": role["composites"]}
			include(admin, roleName{"", "create-realm"})
			roles.Append("realm", admin)
			roles.Append("realm", realm.Object{"name": "create-realm", "description": "${role_create-realm}"})
		}
	}
	remove(roles.Object("client"), id, func(role any) bool { return realm.ItemName(role) == realmAdmin })
	for _, flow := range document.Objects("authenticationFlows") {
		remove(flow, executions, func(step any) bool {
			return slices.Contains([]string{organizationFlow, "First Broker Login - Conditional Organization"}, realm.ItemName(step))
		})
	}
}

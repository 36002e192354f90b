package catalogue

// role and clientRole are the body of a request that maps one role.
func role(name string) string { return `[{"id": "<role|` + name + `>", "name": "` + name + `"}]` }

func clientRole(client, name string) string {
	return `[{"id": "<client|` + client + `|roles|` + name + `>", "name": "` + name + `"}]`
}

func roleEdits(defaultRole string) []Edit {
	const api = "/clients/<client|api>/roles"
	return []Edit{
		post("/roles", `{"name": "approver", "description": "May approve"}`).gives("+ role/approver"),
		remove("/roles/unused", "").gives("- role/unused"),
		patch("/roles/misspelt", `{"name": "spelt"}`).gives("- role/misspelt", "+ role/spelt"),
		patch("/roles/reader", `{"description": "May read"}`).gives("role/reader description = May read"),
		patch("/roles/writer", `{"attributes": {"level": ["3"]}}`).gives(`role/writer attributes.level = ["3"]`),
		patch("/roles/uma_authorization", `{"description": "UMA"}`).gives("role/uma_authorization description = UMA"),
		post("/roles/editor/composites", role("auditor")).gives("role/editor composites.realm.auditor added"),
		remove("/roles/editor/composites", clientRole("api", "read")).gives("role/editor composites.client.api.read removed"),
		post("/roles/writer/composites", role("reader")).gives("role/writer composites.realm.reader added"),
		post("/roles/"+defaultRole+"/composites", role("reader")).gives("role/" + defaultRole + " composites.realm.reader added"),
		remove("/roles/"+defaultRole+"/composites", clientRole("account", "manage-account")).
			gives("role/" + defaultRole + " composites.client.account.manage-account removed"),
		post(api, `{"name": "delete"}`).gives("client/api roles.delete added"),
		post("/clients/<client|web>/roles", `{"name": "shopper"}`).gives("client/web roles.shopper added"),
		remove(api+"/unused", "").gives("client/api roles.unused removed"),
		patch(api+"/read", `{"attributes": {"risk": ["low"]}}`).gives(`client/api roles.read.attributes.risk = ["low"]`),
		remove(api+"/own/composites", clientRole("api", "write")).gives("client/api roles.own.composites.client.api.write removed"),
		post("/clients/<client|account>/roles/view-profile/composites", clientRole("realm-management", "manage-users")).
			gives("client/account roles.view-profile.composites.client.realm-management.manage-users added"),
	}
}

func groupEdits() []Edit {
	const staff, emea = "/groups/<group|/staff>", "/groups/<group|/staff/sales/emea>"
	return []Edit{
		post("/groups", `{"name": "partners"}`).gives("+ group//partners"),
		post(emea+"/children", `{"name": "france"}`).gives("+ group//staff/sales/emea/france"),
		remove("/groups/<group|/unused>", "").gives("- group//unused"),
		remove("/groups/<group|/staff/sales/apac>", "").gives("- group//staff/sales/apac"),
		post(staff+"/children", `{"id": "<group|/nomads>", "name": "nomads"}`).gives("- group//nomads", "+ group//staff/nomads"),
		patch(staff, `{"attributes": {"floor": ["2"]}}`).gives(`group//staff attributes.floor = ["2"]`),
		patch(staff, `{"attributes": {"site": null}}`).gives("group//staff attributes.site removed"),
		patch(emea, `{"description": "Europe"}`).gives("group//staff/sales/emea description = Europe"),
		post(emea+"/role-mappings/realm", role("writer")).gives("group//staff/sales/emea realmRoles.writer added"),
		remove(staff+"/role-mappings/realm", role("reader")).gives("group//staff realmRoles.reader removed"),
		post(staff+"/role-mappings/clients/<client|api>", clientRole("api", "own")).gives("group//staff clientRoles.api.own added"),
	}
}

func userEdits() []Edit {
	const alice, bob = "/users/<user|alice>", "/users/<user|bob>"
	return []Edit{
		remove("/users/<user|leaver>", "").gives("- user/leaver"),
		post("/users", `{"username": "mallory", "enabled": true, "groups": ["/support/night"]}`).gives("+ user/mallory"),
		patch(bob, `{"enabled": false}`).gives("user/bob enabled = false"),
		patch(bob, `{"lastName": "Leroy"}`).gives("user/bob lastName = Leroy"),
		patch(alice, `{"email": "a@example.test"}`).gives("user/alice email = a@example.test"),
		patch(alice, `{"emailVerified": true}`).gives("user/alice emailVerified = true"),
		post(bob+"/role-mappings/realm", role("editor")).gives("user/bob realmRoles.editor added"),
		remove(alice+"/role-mappings/realm", role("auditor")).gives("user/alice realmRoles.auditor removed"),
		post(alice+"/role-mappings/clients/<client|realm-management>", clientRole("realm-management", "impersonation")).
			gives("user/alice clientRoles.realm-management.impersonation added"),
		put(bob+"/groups/<group|/staff/sales/emea>", "").gives("user/bob groups./staff/sales/emea added"),
		remove(alice+"/groups/<group|/staff/sales>", "").gives("user/alice groups./staff/sales removed"),
		post(bob+"/federated-identity/partner", `{"userId": "42", "userName": "bob"}`).gives("user/bob federatedIdentities.partner added"),
	}
}

func organizationEdits() []Edit {
	const acme, globex = "/organizations/<organization|acme>", "/organizations/<organization|globex>"
	return []Edit{
		post("/organizations", `{"name": "Initech", "alias": "initech", "domains": [{"name": "initech.example.test"}]}`).gives("+ organization/initech"),
		remove("/organizations/<organization|unused>", "").gives("- organization/unused"),
		patch(globex, `{"enabled": false}`).gives("organization/globex enabled = false"),
		patch(acme, `{"redirectUrl": "https://acme.example.test"}`).gives("organization/acme redirectUrl = https://acme.example.test"),
		patch(acme, `{"attributes": {"tier": ["tin"]}}`).gives(`organization/acme attributes.tier = ["tin"]`),
		patch(acme, `{"domains": {"new": {"name": "acme2.example.test"}}}`).gives("organization/acme domains.acme2.example.test added"),
		remove(acme+"/members/<user|alice>", "").gives("organization/acme members.alice removed"),
		post(acme+"/members", `"<user|carol>"`).gives("organization/acme members.carol added"),
		post(acme+"/identity-providers", `"corporate"`).gives("organization/acme identityProviders.corporate added"),
	}
}

package catalogue

const hardcodedClaim = `{"name": "tenant", "protocol": "openid-connect", "protocolMapper": "oidc-hardcoded-claim-mapper",
	"config": {"claim.name": "tenant", "claim.value": "a", "access.token.claim": "true"}}`

func clientEdits() []Edit {
	const web, plain, saml = "/clients/<client|web>", "/clients/<client|plain>", "https://sp.example.test/saml"
	return []Edit{
		post("/clients", `{"clientId": "rogue", "secret": "canary-rogue", "directAccessGrantsEnabled": true}`).gives("+ client/rogue"),
		post("/clients", `{"clientId": "robot", "serviceAccountsEnabled": true, "protocolMappers": [`+hardcodedClaim+`]}`).gives("+ client/robot"),
		post("/clients", `{"clientId": "urn:new-sp", "protocol": "saml", "attributes": {"saml.client.signature": "false"}}`).gives("+ client/urn:new-sp"),
		remove("/clients/<client|unused>", "").gives("- client/unused"),
		patch("/clients/<client|misspelt>", `{"clientId": "spelt"}`).gives("- client/misspelt", "+ client/spelt"),
		patch(web, `{"name": "Shop"}`).gives("client/web name = Shop"),
		patch(web, `{"description": ""}`).gives("client/web description removed"),
		patch(web, `{"fullScopeAllowed": true}`).gives("client/web fullScopeAllowed = true"),
		patch(web, `{"implicitFlowEnabled": true}`).gives("client/web implicitFlowEnabled = true"),
		patch(web, `{"consentRequired": true}`).gives("client/web consentRequired = true"),
		patch(web, `{"redirectUris": {"new": "*"}}`).gives("client/web redirectUris.* added"),
		patch(web, `{"redirectUris": {"https://old.example.test/cb": null}}`).gives("client/web redirectUris.https://old.example.test/cb removed"),
		patch(web, `{"attributes": {"pkce.code.challenge.method": ""}}`).gives("client/web attributes.pkce.code.challenge.method removed"),
		patch(plain, `{"directAccessGrantsEnabled": true}`).gives("client/plain directAccessGrantsEnabled = true"),
		patch(plain, `{"enabled": false}`).gives("client/plain enabled = false"),
		patch(plain, `{"rootUrl": "https://plain.example.test"}`).gives("client/plain rootUrl = https://plain.example.test"),
		patch(plain, `{"webOrigins": {"new": "*"}}`).gives("client/plain webOrigins.* added"),
		patch(plain, `{"redirectUris": {"new": "https://other.example.test/cb"}}`).gives("client/plain redirectUris.https://other.example.test/cb added"),
		patch(plain, `{"clientAuthenticatorType": "client-secret-jwt"}`).gives("client/plain clientAuthenticatorType = client-secret-jwt"),
		patch(plain, `{"attributes": {"access.token.lifespan": "86400"}}`).gives("client/plain attributes.access.token.lifespan = 86400"),
		patch(plain, `{"attributes": {"standard.token.exchange.enabled": "true"}}`).gives("client/plain attributes.standard.token.exchange.enabled = true"),
		patch(plain, `{"attributes": {"post.logout.redirect.uris": "https://bye.example.test"}}`).
			gives("client/plain attributes.post.logout.redirect.uris = https://bye.example.test"),
		patch(plain, `{"authenticationFlowBindingOverrides": {"browser": "<authentication-flow|step up>"}}`).
			gives("client/plain authenticationFlowBindingOverrides.browser = step up"),
		patch("/clients/<client|bare>", `{"publicClient": true}`).gives("client/bare publicClient = true"),
		patch("/clients/<client|"+saml+">", `{"attributes": {"saml.assertion.signature": "false"}}`).
			gives("client/" + saml + " attributes.saml.assertion.signature = false"),
		patch("/clients/<client|"+saml+">", `{"attributes": {"saml.server.signature": "false"}}`).
			gives("client/" + saml + " attributes.saml.server.signature = false"),
		patch("/clients/<client|admin-cli>", `{"enabled": false}`).gives("client/admin-cli enabled = false"),
		patch("/clients/<client|account>", `{"directAccessGrantsEnabled": true}`).gives("client/account directAccessGrantsEnabled = true"),
		patch("/clients/<client|security-admin-console>", `{"redirectUris": {"new": "https://evil.example.test/*"}}`).
			gives("client/security-admin-console redirectUris.https://evil.example.test/* added"),

		put(web+"/optional-client-scopes/<client-scope|offline_access>", "").gives("client/web optionalClientScopes.offline_access added"),
		put(web+"/default-client-scopes/<client-scope|roles>", "").gives("client/web defaultClientScopes.roles added"),
		remove(web+"/default-client-scopes/<client-scope|email>", "").gives("client/web defaultClientScopes.email removed"),
		remove(plain+"/optional-client-scopes/<client-scope|phone>", "").gives("client/plain optionalClientScopes.phone removed"),
		remove("/clients/<client|broker>/default-client-scopes/<client-scope|email>", "").gives("client/broker defaultClientScopes.email removed"),

		post(plain+"/protocol-mappers/models", hardcodedClaim).gives("client/plain protocolMappers.tenant added"),
		post("/clients/<client|account-console>/protocol-mappers/models", hardcodedClaim).gives("client/account-console protocolMappers.tenant added"),
		patch(web+"/protocol-mappers/models/<client|web|protocolMappers|audience>", `{"config": {"included.custom.audience": "bank"}}`).
			gives("client/web protocolMappers.audience.config.included.custom.audience = bank"),
		remove(web+"/protocol-mappers/models/<client|web|protocolMappers|unused>", "").gives("client/web protocolMappers.unused removed"),

		post(web+"/scope-mappings/realm", role("writer")).gives("client/web scopeMappings.realm.writer added"),
		remove(web+"/scope-mappings/realm", role("reader")).gives("client/web scopeMappings.realm.reader removed"),
		post(web+"/scope-mappings/clients/<client|api>", clientRole("api", "write")).gives("client/web scopeMappings.client.api.write added"),
		post(plain+"/scope-mappings/realm", role("reader")).gives("client/plain scopeMappings.realm.reader added"),

		post("/users/<client|worker|serviceAccount>/role-mappings/realm", role("writer")).gives("client/worker serviceAccount.realmRoles.writer added"),
		remove("/users/<client|worker|serviceAccount>/role-mappings/clients/<client|api>", clientRole("api", "read")).
			gives("client/worker serviceAccount.clientRoles.api.read removed"),
		patch("/users/<client|worker|serviceAccount>", `{"enabled": false}`).gives("client/worker serviceAccount.enabled = false"),
		put("/users/<client|worker|serviceAccount>/groups/<group|/staff>", "").gives("client/worker serviceAccount.groups./staff added"),
		post("/users/<client|cron|serviceAccount>/role-mappings/clients/<client|realm-management>", clientRole("realm-management", "realm-admin")).
			gives("client/cron serviceAccount.clientRoles.realm-management.realm-admin added"),
	}
}

func scopeEdits() []Edit {
	const profile = "/client-scopes/<client-scope|profile>"
	return []Edit{
		post("/client-scopes", `{"name": "orders:read", "protocol": "openid-connect"}`).gives("+ client-scope/orders:read"),
		post("/client-scopes", `{"name": "tenant", "protocol": "openid-connect", "protocolMappers": [`+hardcodedClaim+`]}`).gives("+ client-scope/tenant"),
		post(profile+"/protocol-mappers/models", hardcodedClaim).gives("client-scope/profile protocolMappers.tenant added"),
		patch(profile+"/protocol-mappers/models/<client-scope|profile|protocolMappers|nickname>", `{"config": {"access.token.claim": "false"}}`).
			gives("client-scope/profile protocolMappers.nickname.config.access.token.claim = false"),
		remove(profile+"/protocol-mappers/models/<client-scope|profile|protocolMappers|gender>", "").gives("client-scope/profile protocolMappers.gender removed"),
		patch("/client-scopes/<client-scope|email>", `{"description": "Mail"}`).gives("client-scope/email description = Mail"),
		patch("/client-scopes/<client-scope|roles>", `{"attributes": {"include.in.token.scope": "true"}}`).
			gives("client-scope/roles attributes.include.in.token.scope = true"),
		post("/client-scopes/<client-scope|phone>/scope-mappings/realm", role("auditor")).gives("client-scope/phone scopeMappings.realm.auditor added"),
		post("/client-scopes/<client-scope|address>/scope-mappings/clients/<client|api>", clientRole("api", "own")).
			gives("client-scope/address scopeMappings.client.api.own added"),
		remove("/client-scopes/<client-scope|offline_access>/scope-mappings/realm", role("offline_access")).
			gives("client-scope/offline_access scopeMappings.realm.offline_access removed"),
		remove("/default-default-client-scopes/<client-scope|acr>", "").gives("realm defaultDefaultClientScopes.acr removed"),
		remove("/default-optional-client-scopes/<client-scope|address>", "").gives("realm defaultOptionalClientScopes.address removed"),
		put("/default-optional-client-scopes/<client-scope|service_account>", "").gives("realm defaultOptionalClientScopes.service_account added"),
	}
}

func authorizationEdits() []Edit {
	const (
		server = "/clients/<client|api>/authz/resource-server"
		id     = "/<client|api|authorizationSettings|"
		api    = "client/api authorizationSettings."
	)
	return []Edit{
		patch(server, `{"policyEnforcementMode": "PERMISSIVE"}`).gives(api + "policyEnforcementMode = PERMISSIVE"),
		patch(server, `{"decisionStrategy": "AFFIRMATIVE"}`).gives(api + "decisionStrategy = AFFIRMATIVE"),
		post(server+"/scope", `{"name": "delete"}`).gives(api + "scopes.delete added"),
		patch(server+"/scope"+id+"scopes|view>", `{"displayName": "View"}`).gives(api + "scopes.view.displayName = View"),
		remove(server+"/scope"+id+"scopes|unused>", "").gives(api + "scopes.unused removed"),
		post(server+"/resource", `{"name": "stock", "uris": ["/stock"]}`).gives(api + "resources.stock added"),
		patch(server+"/resource"+id+"resources|orders>", `{"uris": {"new": "/*"}}`).gives(api + "resources.orders.uris./* added"),
		patch(server+"/resource"+id+"resources|orders>", `{"scopes": {"new": {"name": "edit"}}}`).gives(api + "resources.orders.scopes.edit added"),
		remove(server+"/resource"+id+"resources|unused>", "").gives(api + "resources.unused removed"),
		post(server+"/policy/user", `{"name": "bob", "users": ["bob"]}`).gives(api + "policies.bob added"),
		post(server+"/policy/role", `{"name": "auditors", "roles": [{"id": "<role|auditor>"}]}`).gives(api + "policies.auditors added"),
		remove(server+"/policy"+id+"policies|unused>", "").gives(api + "policies.unused removed"),
		patch(server+"/policy/role"+id+"policies|readers>", `{"logic": "NEGATIVE"}`).gives(api + "policies.readers.logic = NEGATIVE"),
		patch(server+"/policy/time"+id+"policies|daytime>", `{"hourEnd": "23"}`).gives(api + "policies.daytime.config.hourEnd = 23"),
		patch(server+"/policy/client"+id+"policies|web>", `{"clients": ["<client|plain>"]}`).gives(api + `policies.web.config.clients = ["plain"]`),
		patch(server+"/policy/user"+id+"policies|alice>", `{"users": ["<user|carol>"]}`).gives(api + `policies.alice.config.users = ["carol"]`),
		patch(server+"/permission/resource"+id+"policies|see orders>", `{"policies": ["daytime"], "resources": ["orders"]}`).
			gives(api + `policies.see orders.config.applyPolicies = ["daytime"]`),
	}
}

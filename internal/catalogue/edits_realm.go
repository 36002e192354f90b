package catalogue

func realmEdits() []Edit {
	// Saving a realm leaves alone what the body omits.
	set := func(fields string) call { return put("", fields) }
	return []Edit{
		set(`{"displayName": "Renamed"}`).gives("realm displayName = Renamed"),
		set(`{"accessTokenLifespan": 3600}`).gives("realm accessTokenLifespan = 3600"),
		set(`{"ssoSessionMaxLifespan": 72000}`).gives("realm ssoSessionMaxLifespan = 72000"),
		set(`{"offlineSessionMaxLifespanEnabled": true}`).gives("realm offlineSessionMaxLifespanEnabled = true"),
		set(`{"clientSessionIdleTimeout": 900}`).gives("realm clientSessionIdleTimeout = 900"),
		set(`{"registrationAllowed": true}`).gives("realm registrationAllowed = true"),
		set(`{"resetPasswordAllowed": true}`).gives("realm resetPasswordAllowed = true"),
		set(`{"sslRequired": "none"}`).gives("realm sslRequired = none"),
		set(`{"bruteForceProtected": true}`).gives("realm bruteForceProtected = true"),
		set(`{"failureFactor": 5}`).gives("realm failureFactor = 5"),
		set(`{"revokeRefreshToken": true}`).gives("realm revokeRefreshToken = true"),
		set(`{"defaultSignatureAlgorithm": "PS256"}`).gives("realm defaultSignatureAlgorithm = PS256"),
		set(`{"loginTheme": "keycloak"}`).gives("realm loginTheme = keycloak"),
		set(`{"passwordPolicy": "hashAlgorithm(pbkdf2-sha256) and hashIterations(2)"}`).
			gives("realm passwordPolicy = hashAlgorithm(pbkdf2-sha256) and hashIterations(2)"),
		set(`{"supportedLocales": ["en", "fr", "de"]}`).gives("realm supportedLocales.de added"),
		set(`{"browserFlow": "step up"}`).gives("realm browserFlow = step up"),
		patch("", `{"otpPolicyDigits": 8}`).gives("realm otpPolicyDigits = 8"),
		patch("", `{"webAuthnPolicyRpEntityName": "shop"}`).gives("realm webAuthnPolicyRpEntityName = shop"),
		patch("", `{"browserSecurityHeaders": {"xFrameOptions": "DENY"}}`).gives("realm browserSecurityHeaders.xFrameOptions = DENY"),
		patch("", `{"attributes": {"team": "identity"}}`).gives("realm attributes.team = identity"),
		patch("", `{"attributes": {"acr.loa.map": "{\"gold\":2}"}}`).gives(`realm attributes.acr.loa.map = {"gold":2}`),
		patch("", `{"attributes": {"parRequestUriLifespan": "120"}}`).gives("realm attributes.parRequestUriLifespan = 120"),
		patch("", `{"smtpServer": {"from": "no-reply@example.test"}}`).gives("realm smtpServer.from = no-reply@example.test"),
		patch("", `{"smtpServer": {"replyTo": "help@example.test"}}`).gives("realm smtpServer.replyTo = help@example.test"),
		patch("/events/config", `{"eventsEnabled": true}`).gives("realm eventsEnabled = true"),
		patch("/events/config", `{"eventsListeners": []}`).gives("realm eventsListeners.jboss-logging removed"),
		patch("/events/config", `{"eventsExpiration": 86400}`).gives("realm eventsExpiration = 86400"),
		put("/default-groups/<group|/guests>", "").gives("realm defaultGroups./guests added"),
		remove("/default-groups/<group|/newcomers>", "").gives("realm defaultGroups./newcomers removed"),

		post("/localization/en", `{"loginTitle": "Hello"}`).gives("localization/en loginTitle = Hello"),
		post("/localization/en", `{"doCancel": "Never mind"}`).gives("localization/en doCancel = Never mind"),
		remove("/localization/en/doLogIn", "").gives("localization/en doLogIn removed"),
		post("/localization/de", `{"loginTitle": "Grüß Gott"}`).gives("+ localization/de"),
		remove("/localization/fr", "").gives("- localization/fr"),
	}
}

func componentEdits() []Edit {
	const (
		ldap         = "component|UserStorageProvider/directory"
		ldapMappers  = "subComponents.org.keycloak.storage.ldap.mappers.LDAPStorageMapper"
		ldapMapper   = ldap + "|subComponents|org.keycloak.storage.ldap.mappers.LDAPStorageMapper"
		registration = "component|ClientRegistrationPolicy/anonymous/"
	)
	return []Edit{
		patch("/components/<"+ldap+">", `{"config": {"usersDn": ["dc=example,dc=test"]}}`).
			gives(`component/UserStorageProvider/directory config.usersDn = ["dc=example,dc=test"]`),
		patch("/components/<"+ldap+">", `{"config": {"trustEmail": ["true"]}}`).
			gives(`component/UserStorageProvider/directory config.trustEmail = ["true"]`),
		patch("/components/<"+ldapMapper+"|email>", `{"config": {"ldap.attribute": ["otherMail"]}}`).
			gives("component/UserStorageProvider/directory " + ldapMappers + `.email.config.ldap.attribute = ["otherMail"]`),
		post("/components", `{"name": "everyone reads", "parentId": "<`+ldap+`>", "providerId": "hardcoded-ldap-role-mapper",
			"providerType": "org.keycloak.storage.ldap.mappers.LDAPStorageMapper", "config": {"role": ["reader"]}}`).
			gives("component/UserStorageProvider/directory " + ldapMappers + ".everyone reads added"),
		remove("/components/<"+ldapMapper+"|unused>", "").gives("component/UserStorageProvider/directory " + ldapMappers + ".unused removed"),
		patch("/components/<component|KeyProvider/rsa-generated>", `{"config": {"priority": ["50"]}}`).
			gives(`component/KeyProvider/rsa-generated config.priority = ["50"]`),
		post("/components", `{"name": "curve", "providerId": "ecdsa-generated", "providerType": "org.keycloak.keys.KeyProvider",
			"config": {"priority": ["10"], "ecdsaEllipticCurveKey": ["P-256"]}}`).gives("+ component/KeyProvider/curve"),
		remove("/components/<component|KeyProvider/rsa-enc-generated>", "").gives("- component/KeyProvider/rsa-enc-generated"),
		patch("/components/<"+registration+"Max Clients Limit>", `{"config": {"max-clients": ["5000"]}}`).
			gives(`component/ClientRegistrationPolicy/anonymous/Max Clients Limit config.max-clients = ["5000"]`),
		remove("/components/<"+registration+"Trusted Hosts>", "").gives("- component/ClientRegistrationPolicy/anonymous/Trusted Hosts"),

		patch("/users/profile", `{"unmanagedAttributePolicy": "ADMIN_EDIT"}`).gives("user-profile unmanagedAttributePolicy = ADMIN_EDIT"),
		patch("/users/profile", `{"attributes": {"employeeNumber": {"name": "employeeNumber", "permissions": {"view": ["admin"], "edit": ["admin"]}}}}`).
			gives("user-profile attributes.employeeNumber added"),
		patch("/users/profile", `{"attributes": {"email": {"permissions": {"edit": ["admin"]}}}}`).
			gives("user-profile attributes.email.permissions.edit.user removed"),
		patch("/users/profile", `{"attributes": {"lastName": {"validations": {"length": {"max": 80}}}}}`).
			gives("user-profile attributes.lastName.validations.length.max = 80"),
	}
}

func policyEdits() []Edit {
	const profiles, policies = "/client-policies/profiles", "/client-policies/policies"
	return []Edit{
		patch(profiles, `{"profiles": {"strict": {"executors": {"pkce-enforcer": {"configuration": {"auto-configure": false}}}}}}`).
			gives("client-profile/strict executors.pkce-enforcer.configuration.auto-configure = false"),
		patch(profiles, `{"profiles": {"strict": {"executors": {"new": {"executor": "consent-required", "configuration": {}}}}}}`).
			gives("client-profile/strict executors.consent-required added"),
		patch(profiles, `{"profiles": {"lax": {"name": "lax", "executors": []}}}`).gives("+ client-profile/lax"),
		patch(policies, `{"policies": {"partners": {"enabled": true}}}`).gives("client-policy/partners enabled = true"),
		patch(policies, `{"policies": {"partners": {"conditions": {"client-roles": {"configuration": {"roles": ["partner", "vendor"]}}}}}}`).
			gives("client-policy/partners conditions.client-roles.configuration.roles.vendor added"),
		patch(policies, `{"policies": {"all": {"name": "all", "enabled": false, "conditions": [{"condition": "any-client", "configuration": {}}]}}}`).
			gives("+ client-policy/all"),
		patch(policies, `{"policies": {"partners": null}}`).gives("- client-policy/partners"),
	}
}

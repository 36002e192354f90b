package catalogue

func providerEdits() []Edit {
	const instances = "/identity-provider/instances"
	const partner = instances + "/partner"
	return []Edit{
		post(instances, `{"alias": "social", "providerId": "bitbucket", "config": {"clientId": "us", "clientSecret": "canary-social"}}`).
			gives("+ identity-provider/social"),
		remove(instances+"/unused", "").gives("- identity-provider/unused"),
		patch(partner, `{"trustEmail": true}`).gives("identity-provider/partner trustEmail = true"),
		patch(partner, `{"postBrokerLoginFlowAlias": "ordered"}`).gives("identity-provider/partner postBrokerLoginFlowAlias = ordered"),
		patch(partner, `{"config": {"defaultScope": "openid email"}}`).gives("identity-provider/partner config.defaultScope = openid email"),
		patch(partner, `{"config": {"syncMode": "FORCE"}}`).gives("identity-provider/partner config.syncMode = FORCE"),
		patch(instances+"/campus", `{"enabled": false}`).gives("identity-provider/campus enabled = false"),
		patch(instances+"/campus", `{"config": {"wantAssertionsSigned": "false"}}`).gives("identity-provider/campus config.wantAssertionsSigned = false"),
		post(instances+"/campus/mappers", `{"name": "all edit", "identityProviderAlias": "campus",
			"identityProviderMapper": "oidc-hardcoded-role-idp-mapper", "config": {"role": "editor", "syncMode": "INHERIT"}}`).
			gives("identity-provider/campus mappers.all edit added"),
		patch(partner+"/mappers/<identity-provider|partner|mappers|department>", `{"config": {"claim": "unit"}}`).
			gives("identity-provider/partner mappers.department.config.claim = unit"),
		remove(partner+"/mappers/<identity-provider|partner|mappers|unused>", "").gives("identity-provider/partner mappers.unused removed"),
	}
}

func flowEdits() []Edit {
	const flows, actions, steps = "/authentication/flows", "/authentication/required-actions", " authenticationExecutions"
	return []Edit{
		post(flows, `{"alias": "empty", "providerId": "basic-flow", "topLevel": true}`).gives("+ authentication-flow/empty"),
		post(flows+"/docker%20auth/copy", `{"newName": "registry"}`).gives("+ authentication-flow/registry"),
		remove(flows+"/<authentication-flow|unused>", "").gives("- authentication-flow/unused"),
		put(flows+"/<authentication-flow|step up>", `{"alias": "step up", "description": "Two factors", "providerId": "basic-flow", "topLevel": true}`).
			gives("authentication-flow/step up description = Two factors"),
		post("/raise-priority", "").step("ordered", "auth-spnego").gives("authentication-flow/ordered" + steps + ` = ["auth-spnego","auth-cookie"]`),
		post(flows+"/step%20up/executions/execution", `{"provider": "allow-access-authenticator"}`).
			gives("authentication-flow/step up" + steps + ".allow-access-authenticator added"),
		post(flows+"/step%20up/executions/flow", `{"alias": "fallback", "type": "basic-flow"}`).
			gives("+ authentication-flow/fallback", "authentication-flow/step up"+steps+".fallback added"),
		remove("", "").step("step up forms", "deny-access-authenticator").
			gives("authentication-flow/step up forms" + steps + ".deny-access-authenticator removed"),
		patch("", `{"requirement": "DISABLED"}`).step("step up forms", "auth-otp-form").
			gives("authentication-flow/step up forms" + steps + ".auth-otp-form.requirement = DISABLED"),
		patch("", `{"requirement": "DISABLED"}`).step("browser", "auth-cookie").
			gives("authentication-flow/browser" + steps + ".auth-cookie.requirement = DISABLED"),
		patch("", `{"requirement": "DISABLED"}`).step("forms", "Browser - Conditional 2FA").
			gives("authentication-flow/forms" + steps + ".Browser - Conditional 2FA.requirement = DISABLED"),
		patch("", `{"requirement": "DISABLED"}`).step("saml ecp", "http-basic-authenticator").
			gives("authentication-flow/saml ecp" + steps + ".http-basic-authenticator.requirement = DISABLED"),

		patch("/authentication/config/<authenticator-config|to partner>", `{"config": {"defaultProvider": "campus"}}`).
			gives("authenticator-config/to partner config.defaultProvider = campus"),
		patch("/authentication/config/<authenticator-config|review profile config>", `{"config": {"update.profile.on.first.login": "off"}}`).
			gives("authenticator-config/review profile config config.update.profile.on.first.login = off"),
		post("/config", `{"alias": "captcha", "config": {"site.key": "public", "secret.key": "canary-captcha"}}`).
			step("registration form", "registration-recaptcha-action").
			gives("authentication-flow/registration form"+steps+".registration-recaptcha-action.authenticatorConfig = captcha", "+ authenticator-config/captcha"),

		patch(actions+"/TERMS_AND_CONDITIONS", `{"enabled": true}`).gives("required-action/TERMS_AND_CONDITIONS enabled = true"),
		patch(actions+"/CONFIGURE_TOTP", `{"defaultAction": true}`).gives("required-action/CONFIGURE_TOTP defaultAction = true"),
		patch(actions+"/VERIFY_EMAIL", `{"priority": 55}`).gives("required-action/VERIFY_EMAIL priority = 55"),
		put(actions+"/UPDATE_PASSWORD/config", `{"config": {"max_auth_age": "60"}}`).gives("required-action/UPDATE_PASSWORD config.max_auth_age = 60"),
		remove(actions+"/update_user_locale", "").gives("- required-action/update_user_locale"),
	}
}

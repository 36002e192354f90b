package check

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

func federationRules() []Rule {
	samlClient := func(o realm.Object) bool { return isEnabled(o) && isSAML(o) }
	provider := func(ids ...string) func(realm.Object) bool {
		return func(o realm.Object) bool {
			return isEnabled(o) && (len(ids) == 0 || slices.Contains(ids, o.Text("providerId")))
		}
	}
	return slices.Concat(
		settingRules(realm.KindClient, samlClient, []setting{
			{"saml-unsigned", Error, "attributes/saml.server.signature", func(v string, o realm.Object) bool {
				return isOff(v, o) && isOff(o.Attribute("saml.assertion.signature"), o)
			},
				"Neither SAML responses nor their assertions are signed, so they can be forged.", "Switch saml.server.signature on."},
			{"saml-assertion-unsigned", Note, "attributes/saml.assertion.signature", isOff,
				"SAML assertions have no signature of their own.", "Switch saml.assertion.signature on."},
			{"saml-request-unsigned", Warning, "attributes/saml.client.signature", isOff,
				"The client's SAML requests need no signature.", "Switch saml.client.signature on, and give the client's certificate."},
			{"saml-sha1", Warning, "attributes/saml.signature.algorithm", func(v string, _ realm.Object) bool { return strings.HasSuffix(v, "_SHA1") },
				"SAML signatures use SHA-1.", "Set saml.signature.algorithm to RSA_SHA256."},
			{"saml-unencrypted", Note, "attributes/saml.encrypt", isOff,
				"SAML assertions pass through the browser unencrypted.", "Switch saml.encrypt on."},
			{"saml-replay", Note, "attributes/saml.onetimeuse.condition", isOff,
				"SAML assertions are not marked for one use.", "Switch saml.onetimeuse.condition on."},
		}),
		settingRules(realm.KindIdentityProvider, provider("oidc", "keycloak-oidc"), []setting{
			{"idp-oidc-unverified", Warning, "config/validateSignature", isOff,
				"The provider's tokens are trusted on TLS alone, without their signature.", "Switch validateSignature on, and give a jwksUrl."},
			{"idp-pkce", Note, "config/pkceMethod", func(v string, o realm.Object) bool { return v != "S256" || !o.Object("config").Bool("pkceEnabled") },
				"Logins through the provider do not use PKCE.", `Switch pkceEnabled on, with pkceMethod "S256".`},
		}),
		settingRules(realm.KindIdentityProvider, provider("saml"), []setting{
			{"idp-saml-unverified", Error, "config/validateSignature", isOff,
				"The provider's SAML signatures are not checked, so anyone can sign in as anyone.", "Switch validateSignature on, and give the provider's certificate."},
			{"idp-assertion-unsigned", Warning, "config/wantAssertionsSigned", isOff,
				"The provider's assertions need no signature of their own.", "Switch wantAssertionsSigned on."},
			{"idp-assertion-unencrypted", Note, "config/wantAssertionsEncrypted", isOff,
				"The provider's assertions may be unencrypted.", "Switch wantAssertionsEncrypted on."},
			{"idp-request-unsigned", Note, "config/wantAuthnRequestsSigned", isOff,
				"Requests to the provider are not signed.", "Switch wantAuthnRequestsSigned on."},
			{"idp-redirect-binding", Note, "config/postBindingResponse", isOff,
				"The provider's responses travel in URLs, which get logged.", "Switch postBindingResponse on."},
		}),
		settingRules(realm.KindIdentityProvider, provider(), []setting{
			{"idp-stale-mappers", Warning, "config/syncMode", hasStaleMappers,
				"The provider's mappers run at the first login only, so what it revokes stays.", `Set syncMode to "FORCE".`},
		}),
	)
}

func hasStaleMappers(providerMode string, provider realm.Object) bool {
	return slices.ContainsFunc(provider.Objects(realm.PartMappers), func(mapper realm.Object) bool {
		mode := mapper.Object("config").Text("syncMode")
		return mode != "FORCE" && (providerMode != "FORCE" || mode == "IMPORT")
	})
}

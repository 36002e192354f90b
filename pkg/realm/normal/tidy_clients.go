package normal

import (
	"crypto/sha1"
	"encoding/base64"

	"realmsync/pkg/realm"
)

const artifactID = "saml.artifact.binding.identifier"

func (d *draft) tidyClients() {
	tidyEach(d.document, "clients", d.tidyClient)
	tidyEach(d.document, "clientScopes", func(scope realm.Object) {
		scope["protocol"] = protocolOf(scope)
		tidyTexts(scope, "attributes")
		tidyEach(scope, "protocolMappers", tidyMapper)
		settle(scope)
	})
}

func (d *draft) tidyClient(client realm.Object) {
	drop(client, "access", "origin", "registrationAccessToken", "defaultRoles", "directGrantsOnly", "clientTemplate",
		"useTemplateConfig", "useTemplateScope", "useTemplateMappers")
	fill(client, d.baseline.client)
	if client["publicClient"] == true {
		delete(client, "secret")
	}
	tidyTexts(client, "attributes")
	attributes := client.Child("attributes")
	drop(attributes, "realm_client", "client.secret.creation.time", "client.secret.expiration.time",
		"client.secret.rotated.creation.time", "client.secret.rotated.expiration.time")
	if attributes.Has(artifactID) {
		if sum := sha1.Sum([]byte(client.Text("clientId"))); attributes[artifactID] == base64.StdEncoding.EncodeToString(sum[:]) {
			delete(attributes, artifactID)
		}
	}
	// The import writes "+" where there is no value, and the server reads no value as "+".
	if !attributes.Has("post.logout.redirect.uris") {
		attributes["post.logout.redirect.uris"] = "+"
	}
	for node := range client.Object("registeredNodes") {
		client.Object("registeredNodes")[node] = number(0) // in place of the time of its last call
	}
	tidyTexts(client, "authenticationFlowBindingOverrides")
	lists := []string{"redirectUris", "webOrigins", defaultLinks, optionalLinks}
	for _, list := range lists {
		if !client.Has(list) {
			client[list] = []any{}
		}
	}
	tidySets(client, lists...)
	tidyEach(client, "protocolMappers", tidyMapper)
	switch client["authorizationServicesEnabled"] {
	case false:
		delete(client, "authorizationSettings")
	case true:
		tidyAuthorization(client.Text("clientId"), client.Child("authorizationSettings"))
	}
	settle(client, lists...)
}

// tidyMapper spells out the flags that a mapper takes from others. The server stores them when it is saved.
func tidyMapper(mapper realm.Object) {
	drop(mapper, "consentRequired", "consentText")
	tidyTexts(mapper, "config")
	config := mapper.Object("config")
	inherit := func(flag, from string) {
		if !config.Has(flag) && config.Has(from) {
			config[flag] = config[from]
		}
	}
	switch mapper["protocolMapper"] {
	case "oidc-audience-resolve-mapper", "oidc-allowed-origins-mapper":
		config = mapper.Child("config")
		fill(config, realm.Object{"access.token.claim": "true", "introspection.token.claim": "true"})
	case "oidc-organization-membership-mapper":
		config = mapper.Child("config")
		if !config.Bool("multivalued") {
			drop(config, "addOrganizationAttributes", "addOrganizationId")
		} else if config.Bool("addOrganizationAttributes") || config.Bool("addOrganizationId") {
			config["jsonType.label"] = "JSON"
		}
		fill(config, realm.Object{"claim.name": "organization", "jsonType.label": "String", "multivalued": "true"})
	}
	inherit("userinfo.token.claim", "id.token.claim")
	inherit("introspection.token.claim", "access.token.claim")
	settle(mapper)
}

func (d *draft) tidyRoles() {
	tidyRole := func(role realm.Object) {
		drop(role, "composite", "clientRole", "containerId", "scopeParamRequired")
		tidyTextSets(role, "attributes")
		composites := role.Object("composites")
		tidySets(composites, "realm")
		tidyTextSets(composites, "client")
		settle(composites)
		settle(role)
	}
	roles := d.document.Object("roles")
	tidyEach(roles, "realm", tidyRole)
	byClient := roles.Object("client")
	for client := range byClient {
		if tidyEach(byClient, client, tidyRole); isEmpty(byClient[client]) {
			delete(byClient, client)
		}
	}
	settle(roles)
	// The import reads these fields of the default role from defaultRole, so they stand there too.
	if stated := d.document.Object("defaultRole"); stated != nil {
		role := newTable(roles, "realm").get(stated.Text("name")).With("name", stated["name"])
		only(role, "name", "description", "attributes")
		d.document["defaultRole"] = role
	}
}

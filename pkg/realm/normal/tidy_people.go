package normal

import (
	"strings"

	"realmsync/pkg/realm"
)

// groupPath spells the path of a group as Keycloak does, with a slash before it and none after.
func groupPath(written string) string {
	return "/" + strings.TrimSuffix(strings.TrimPrefix(written, "/"), "/")
}

func (d *draft) tidyPeople() {
	tidyGroups(d.document, "groups", "")
	respell(d.document, "defaultGroups", groupPath)
	template := realm.Object{"enabled": false, "emailVerified": false, "notBefore": number(0)}
	shownNames := map[string]any{}
	tidyEach(d.document, "users", func(user realm.Object) {
		fill(user, template)
		tidyUser(user)
		// The admin API then shows the email as the user name, whatever is stored.
		if d.document.Bool("registrationEmailAsUsername") && user.Has("email") && !user.Has("serviceAccountClientId") {
			shownNames[user.Text("username")], user["username"] = user["email"], user["email"]
		}
	})
	for _, organization := range d.document.Objects("organizations") {
		for _, member := range organization.Objects("members") {
			if shown, ok := shownNames[realm.LowerCase(member.Text("username"))]; ok {
				member["username"] = shown
			}
		}
	}
	tidyEach(d.document, "organizations", tidyOrganization)
}

func tidyGrants(holder realm.Object) {
	respell(holder, "realmRoles", strings.TrimSpace)
	for client := range holder.Object("clientRoles") {
		respell(holder.Object("clientRoles"), client, strings.TrimSpace)
	}
	tidySets(holder, "realmRoles")
	tidyTextSets(holder, "clientRoles")
	tidyTextSets(holder, "attributes")
}

func tidyGroups(holder realm.Object, key, parent string) {
	tidyEach(holder, key, func(group realm.Object) {
		drop(group, "parentId", "subGroupCount", "access")
		group["path"] = parent + "/" + group.Text("name")
		tidyGrants(group)
		tidyGroups(group, "subGroups", group.Text("path"))
		settle(group)
	})
}

func tidyUser(user realm.Object) {
	drop(user, "self", "origin", "createdTimestamp", "totp", "disableableCredentialTypes", "access", "userProfileMetadata",
		"federationLink", "clientConsents", "verifiableCredentials", "issuedVerifiableCredentials")
	tidyGrants(user)
	attributes := user.Object("attributes")
	for _, field := range []string{"username", "email", "firstName", "lastName"} {
		if attributes.Has(field) {
			user[field] = user.Attribute(field)
			delete(attributes, field)
		}
	}
	respellField(user, "username", realm.LowerCase)
	respellField(user, "email", realm.LowerCase)
	respell(user, "groups", groupPath)
	respell(user, "requiredActions", actionName)
	tidySets(user, "groups", "requiredActions")
	tidyEach(user, "federatedIdentities", func(link realm.Object) {
		link["userId"] = asText(link["userId"])
		respellField(link, "userName", realm.LowerCase)
		settle(link)
	})
	for _, credential := range user.Objects("credentials") {
		delete(credential, "createdDate")
		settle(credential)
	}
	settle(user)
}

func tidyOrganization(organization realm.Object) {
	fill(organization, realm.Object{"enabled": true, "alias": organization.Text("name")})
	tidyTextSets(organization, "attributes")
	tidyEach(organization, "domains", func(domain realm.Object) {
		fill(domain, realm.Object{"verified": false})
		respellField(domain, "name", realm.LowerCase)
	})
	tidyEach(organization, "identityProviders", func(provider realm.Object) { only(provider, "alias") })
	paths := map[string]string{}
	eachGroup(organization, "groups", "", func(group realm.Object, _, path string) { paths[group.Text("id")] = path })
	tidyGroups(organization, "groups", "")
	tidyEach(organization, "members", func(member realm.Object) {
		only(member, "username", "membershipType", "groups")
		fill(member, realm.Object{"membershipType": "UNMANAGED"})
		respellField(member, "username", realm.LowerCase)
		respell(member, "groups", func(group string) string {
			if path, ok := paths[group]; ok {
				return path
			}
			return groupPath(group)
		})
		tidySets(member, "groups")
		settle(member)
	})
	settle(organization)
}

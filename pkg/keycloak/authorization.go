package keycloak

import (
	"encoding/json"
	"slices"

	"realmsync/pkg/realm"
)

// readAuthorization puts together what the settings endpoint would export, since that refuses a viewer.
func (r *reader) readAuthorization(client realm.Object) {
	at := func(pattern string, names ...string) string {
		return r.containerPath(client, "/authz/resource-server"+pattern, names...)
	}
	r.object(viewAuthorization, at(""), func(settings realm.Object) {
		client["authorizationSettings"] = settings
		for _, field := range []string{"id", "name", "clientId"} {
			delete(settings, field)
		}
		r.list(viewAuthorization, at("/scope?"+unpaged), func(scopes []realm.Object) { settings["scopes"] = realm.ListOf(scopes) })
		r.list(viewAuthorization, at("/resource?deep=true&"+unpaged), func(resources []realm.Object) {
			settings["resources"] = realm.ListOf(resources)
			for _, resource := range resources {
				exportResource(resource, client)
			}
		})
		r.list(viewAuthorization, at("/policy?fields=*&"+unpaged), func(policies []realm.Object) {
			settings["policies"] = realm.ListOf(policies)
			for _, policy := range policies {
				r.exportPolicy(policy, at("/policy/%s/associatedPolicies", policy.Text("id")))
			}
		})
	})
}

func exportResource(resource, client realm.Object) {
	if owner := resource.Object("owner"); owner.Text("id") == client.Text("id") {
		delete(resource, "owner")
	} else {
		delete(owner, "id")
	}
	for _, scope := range resource.Objects("scopes") {
		delete(scope, "id")
		delete(scope, "iconUri")
	}
}

// simplePolicies are the types that decide by themselves, and so apply no other policy.
var simplePolicies = []string{"role", "group", "user", "client", "client-scope", "time", "regex"}

func (r *reader) exportPolicy(policy realm.Object, associated string) {
	config := policy.Child("config")
	setNames := func(key string, names []any) {
		if len(names) > 0 {
			sortBy(names, "")
			text, _ := json.Marshal(names)
			config[key] = string(text)
		}
	}
	for _, field := range []string{"resources", "scopes"} {
		setNames(field, textsOf(policy.Objects(field+"Data"), "name"))
		delete(policy, field)
		delete(policy, field+"Data")
	}
	delete(policy, "resourceType") // repeats the configuration's defaultResourceType
	if !slices.Contains(simplePolicies, policy.Text("type")) {
		r.list(viewAuthorization, associated, func(applied []realm.Object) { setNames("applyPolicies", textsOf(applied, "name")) })
	}
	if policy.Text("type") != "user" {
		return
	}
	// The reading holds these users too: a file with the policy imports only with them.
	decoded, _ := realm.Decode([]byte(config.Text("users")))
	ids, _ := decoded.([]any)
	var names []any
	for _, id := range ids {
		r.object(viewUsers, r.at("/users/%s", realm.Text(id)), func(found realm.Object) {
			r.remember(found).named = true
			names = append(names, found["username"])
			setNames("users", names)
		}).mayBeAbsent("User not found")
	}
}

package normal

import (
	"strings"

	"realmsync/pkg/realm"
)

// policyLists are the settings of a policy that hold a JSON list inside a text.
var policyLists = []string{"resources", "scopes", "applyPolicies", "roles", "clients", "users", "groups", "clientScopes"}

func tidyAuthorization(clientID string, settings realm.Object) {
	drop(settings, "clientId", "name", "authorizationSchema")
	fill(settings, realm.Object{"allowRemoteResourceManagement": true, "policyEnforcementMode": "ENFORCING", "decisionStrategy": "UNANIMOUS"})
	scopes := newTable(settings, "scopes")
	tidyEach(settings, "resources", func(resource realm.Object) {
		for i, scope := range resource.List("scopes") {
			if name, ok := scope.(string); ok {
				resource.List("scopes")[i] = realm.Object{"name": name}
			}
		}
		tidyEach(resource, "scopes", func(scope realm.Object) {
			scopes.ensure(scope.Clone())
			only(scope, "name")
		})
		tidyResource(clientID, resource)
	})
	tidyEach(settings, "scopes", func(scope realm.Object) {
		drop(scope, "policies", "resources")
		settle(scope)
	})
	// A policy with an owner is a person's sharing of their own resource, and no export holds it.
	remove(settings, "policies", func(policy any) bool { object, _ := policy.(realm.Object); return object.Has("owner") })
	tidyEach(settings, "policies", tidyPolicy)
	settle(settings)
}

func tidyResource(clientID string, resource realm.Object) {
	if resource.Has("uri") && !resource.Has("uris") {
		resource["uris"] = []any{resource["uri"]}
	}
	drop(resource, "_id", "uri", "typedScopes")
	fill(resource, realm.Object{"ownerManagedAccess": false})
	owner := realm.ItemName(resource["owner"])
	if delete(resource, "owner"); owner != "" && owner != clientID {
		resource["owner"] = realm.Object{"name": realm.LowerCase(owner)}
	}
	tidySets(resource, "uris")
	tidyTextSets(resource, "attributes")
	settle(resource)
}

func tidyPolicy(policy realm.Object) {
	fill(policy, realm.Object{"logic": "POSITIVE", "decisionStrategy": "UNANIMOUS"})
	config := policy.Child("config")
	drop(policy, "resourceType", "resourcesData", "scopesData")
	tidyTexts(policy, "config")
	editPolicyLists(policy, func(key string, list realm.Object) {
		tidyEach(list, key, func(item realm.Object) {
			if key != "groups" {
				fill(item, realm.Object{"required": false})
				return
			}
			fill(item, realm.Object{"extendChildren": false})
			if path := item.Text("path"); path != "" || strings.HasPrefix(item.Text("id"), "/") {
				item["path"] = groupPath(realm.ItemName(realm.Object{"name": path, "id": item["id"]}))
				delete(item, "id")
			}
		})
		if key == "users" {
			respell(list, key, realm.LowerCase)
		}
		tidySets(list, key)
	})
	if config["fetchRoles"] == "false" {
		delete(config, "fetchRoles")
	}
	settle(policy)
}

// editPolicyLists decodes each list in a policy's settings into list[key], lets edit change it, and encodes it again.
func editPolicyLists(policy realm.Object, edit func(key string, list realm.Object)) {
	config := policy.Child("config")
	for field, key := range map[string]string{"resources": "resources", "scopes": "scopes", "policies": "applyPolicies"} {
		if policy.Has(field) {
			config[key] = jsonText(policy[field])
			delete(policy, field)
		}
	}
	for _, key := range policyLists {
		decoded, _ := realm.Decode([]byte(config.Text(key)))
		if _, ok := decoded.([]any); !ok {
			continue
		}
		list := realm.Object{key: decoded}
		if edit(key, list); isEmpty(list[key]) {
			delete(config, key)
		} else {
			config[key] = jsonText(list[key])
		}
	}
}

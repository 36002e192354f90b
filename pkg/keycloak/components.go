package keycloak

import (
	"encoding/json"
	"slices"

	"realmsync/pkg/realm"
)

const userStorage = "org.keycloak.storage.UserStorageProvider"

func (r *reader) readComponents() {
	r.list(viewRealm, r.at("/components"), func(components []realm.Object) {
		byID := map[string]realm.Object{}
		for _, component := range components {
			byID[component.Text("id")] = component
			component["subComponents"] = realm.Object{}
		}
		for _, component := range components {
			providerType, siblings := component.Text("providerType"), r.reading.Realm.Child("components")
			if parent := byID[component.Text("parentId")]; parent != nil {
				siblings = parent.Object("subComponents")
			}
			delete(component, "providerType")
			delete(component, "parentId")
			if providerType != realm.UserProfileProvider {
				siblings.Append(providerType, component)
			}
			r.people.federated = r.people.federated ||
				providerType == userStorage && !slices.Contains(component.Object("config").Texts("enabled"), "false")
		}
		// How users may be listed depends on whether a directory stands behind them.
		r.findUsers()
	})
	// The profile in force, which is the default one where the realm stores none.
	r.object(viewRealm, r.at("/users/profile"), func(profile realm.Object) {
		text, _ := json.Marshal(profile)
		r.reading.Realm.Child("components").Append(realm.UserProfileProvider, realm.Object{
			"providerId": "declarative-user-profile", "subComponents": realm.Object{},
			"config": realm.Object{realm.UserProfileKey: []any{string(text)}},
		})
	})
}

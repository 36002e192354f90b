package normal

import (
	"realmsync/pkg/realm"
)

const declarativeProfile = "declarative-user-profile"

func (d *draft) tidyComponents() {
	if profile := d.userProfile(); profile != nil {
		tidyUserProfile(profile)
		d.setUserProfile(profile)
	}
	tidyComponentMap(d.document.Object("components"))
}

func tidyComponentMap(byType realm.Object) {
	for providerType := range byType {
		tidyEach(byType, providerType, func(component realm.Object) {
			drop(component, "providerType", "parentId")
			drop(component.Object("config"), "lastSync", "cacheInvalidBefore")
			tidyTextSets(component, "config")
			tidyComponentMap(component.Object("subComponents"))
			settle(component)
		})
	}
	settle(byType)
}

// userProfile returns the profile in force: the realm's own, or else the stock one.
func (d *draft) userProfile() realm.Object {
	own := realm.UserProfile(d.document)
	if own != nil && d.componentsOf(realm.UserProfileProvider)[0].Text("providerId") == declarativeProfile {
		return own
	}
	return realm.UserProfile(d.baseline.empty)
}

func (d *draft) setUserProfile(profile realm.Object) {
	d.document.Child("components")[realm.UserProfileProvider] = []any{
		realm.Object{"providerId": declarativeProfile, "config": realm.Object{realm.UserProfileKey: []any{jsonText(profile)}}},
	}
}

// tidyUserProfile keeps the order of attributes, which is that of the forms. An empty "required" means always
// required, and empty "permissions" that nobody has any, so these stay.
func tidyUserProfile(profile realm.Object) {
	for _, attribute := range profile.Objects("attributes") {
		fill(attribute, realm.Object{"multivalued": false})
		for _, key := range []string{"required", "permissions"} {
			tidySets(attribute.Object(key), "roles", "scopes", "view", "edit")
			settle(attribute.Object(key))
		}
		tidySets(attribute.Object("selector"), "scopes")
		settle(attribute.Object("selector"))
		settle(attribute, "required", "permissions")
	}
	for _, group := range profile.Objects("groups") {
		settle(group)
	}
	settle(profile)
}

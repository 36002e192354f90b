package normal

import (
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

const userProfileEnabled = "userProfileEnabled"

// setting returns the value of a component's setting, which a file may or may not wrap in a list.
func setting(component realm.Object, key string) string {
	return strings.Join(component.Object("config").Texts(key), ",")
}

func (d *draft) componentsOf(providerType string) []realm.Object {
	return d.document.Object("components").Objects(providerType)
}

// joinProfilePieces puts together a user profile that was stored in pieces.
func (im *importer) joinProfilePieces() {
	if !im.document.Object("attributes").Bool(userProfileEnabled) {
		return
	}
	for _, component := range im.componentsOf(realm.UserProfileProvider) {
		var text strings.Builder
		for i := 0; setting(component, "config-piece-"+strconv.Itoa(i)) != ""; i++ {
			text.WriteString(setting(component, "config-piece-"+strconv.Itoa(i)))
		}
		component["config"] = realm.Object{realm.UserProfileKey: []any{text.String()}}
	}
}

// enableUserProfile lets a realm that had no user profile go on using any attribute.
func (im *importer) enableUserProfile() {
	attributes := im.document.Child("attributes")
	if !attributes.Bool(userProfileEnabled) {
		im.setUserProfile(im.userProfile().With("unmanagedAttributePolicy", "ENABLED"))
	}
	delete(attributes, userProfileEnabled)
}

func (im *importer) updateProvidersFor24() {
	for _, provider := range im.componentsOf(userStorageType) {
		if setting(provider, "useTruststoreSpi") == "ldapsOnly" {
			provider.Object("config")["useTruststoreSpi"] = "always"
		}
	}
	im.makeStockKey("hmac-generated", "HS512")
	im.document["firstBrokerLoginFlow"] = firstBrokerFlow
}

// makeStockKey adds a built-in key provider unless the realm has one of its type, and of the algorithm if given.
func (im *importer) makeStockKey(providerID, algorithm string) {
	fits := func(key realm.Object) bool {
		return key["providerId"] == providerID && (algorithm == "" || setting(key, "algorithm") == algorithm)
	}
	stock := im.stock.componentsOf(keyProviderType)
	if i := slices.IndexFunc(stock, fits); i >= 0 && !slices.ContainsFunc(im.componentsOf(keyProviderType), fits) {
		im.document.Child("components").Append(keyProviderType, stock[i])
	}
}

// pinLDAPDecoders keeps how LDAP mappers decoded binary values before 26.7.
func (im *importer) pinLDAPDecoders() {
	for _, provider := range im.componentsOf(userStorageType) {
		for _, mapper := range provider.Object("subComponents").Objects(ldapMapperType) {
			if mapper["providerId"] == "group-ldap-mapper" {
				fill(mapper.Child("config"), realm.Object{"decode.group.uuid.attribute": []any{"false"}})
			} else if mapper["providerId"] == "user-attribute-ldap-mapper" && setting(mapper, "is.binary.attribute") == "true" {
				fill(mapper.Child("config"), realm.Object{"binary.attribute.decoder": []any{"base64"}})
			}
		}
	}
}

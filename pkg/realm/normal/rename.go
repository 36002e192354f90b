package normal

import (
	"net/url"
	"strings"

	"realmsync/pkg/realm"
)

// Renamed returns the realm as it would be had it been made under another name. That spares a comparison of
// two realms all that only follows from their names: the default role, and the addresses of the consoles.
func (r *Realm) Renamed(name string) *Realm {
	return r.with(newDraft(r.baseline, renamed(r.Object, name)).finish().Object)
}

// renamed returns a deep copy of a realm, under another name.
func renamed(document realm.Object, name string) realm.Object {
	old := document.Text("realm")
	oldRole, newRole := "default-roles-"+realm.LowerCase(old), "default-roles-"+realm.LowerCase(name)
	copied := replaceText(document, oldRole, newRole).(realm.Object)
	copied["realm"] = name
	from, to := "/"+pathSegment(old)+"/", "/"+pathSegment(name)+"/"
	address := strings.NewReplacer("/realms"+from+"account/", "/realms"+to+"account/", "/admin"+from+"console/", "/admin"+to+"console/").Replace
	for _, client := range copied.Objects("clients") {
		switch client["clientId"] {
		case accountClient, accountConsole, adminConsole:
			respellField(client, "baseUrl", address)
			respell(client, "redirectUris", address)
		}
	}
	return copied
}

// pathSegment writes a realm's name as Keycloak does in an address.
func pathSegment(name string) string {
	if realm.HasVariable(name) {
		return name
	}
	return (&url.URL{Path: name}).EscapedPath()
}

// replaceText returns a deep copy in which each text that is exactly old is replacement.
func replaceText(value any, old, replacement string) any {
	switch v := value.(type) {
	case realm.Object:
		copied := make(realm.Object, len(v))
		for key, child := range v {
			copied[key] = replaceText(child, old, replacement)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = replaceText(item, old, replacement)
		}
		return copied
	case string:
		if v == old {
			return replacement
		}
	}
	return value
}

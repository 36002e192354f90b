package normal

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// Side is one side of a difference: the object that differs, and what it has at the path, or nil.
type Side struct {
	Realm  *Realm
	Object realm.Object
	Value  any
}

// Excuse says why a difference from a live realm is no change.
type Excuse struct {
	// Reason is empty if both sides mean the same. Otherwise it says why they cannot be compared.
	Reason realm.Reason
	// Path is what cannot be compared: the path of the difference, or the start of it.
	Path []string
}

// Behind returns gaps for the subflows and configurations of this realm that only a flow in gaps leads to.
// A server that cannot show a flow cannot even name them.
func (r *Realm) Behind(gaps []realm.Gap) []realm.Gap {
	var behind []realm.Gap
	flows := &draft{flows: newTable(r.Object, "authenticationFlows")}
	for _, gap := range gaps {
		if gap.Kind != realm.KindFlow || gap.Name == "" {
			continue
		}
		flows.eachStep(gap.Name, map[string]bool{}, func(step realm.Object) {
			for kind, field := range map[string]string{realm.KindFlow: "flowAlias", realm.KindAuthenticatorConfig: "authenticatorConfig"} {
				if gap.Ref = (realm.Ref{Kind: kind, Name: step.Text(field)}); gap.Name != "" {
					behind = append(behind, gap)
				}
			}
		})
	}
	return behind
}

// Excused looks for a cause, other than an edit, why a live object lacks a value or has one of its own.
func Excused(kind string, path []string, stated, live Side) (Excuse, bool) {
	if stated.Value != nil && live.Value != nil {
		return Excuse{}, false
	}
	if kind == realm.KindClient && path[0] == realm.PartServiceAccount && len(path) > 1 {
		stated.Object, live.Object = stated.Object.Object(path[0]), live.Object.Object(path[0])
		excuse, ok := Excused(realm.KindUser, path[1:], stated, live)
		excuse.Path = slices.Concat(path[:1], excuse.Path)
		return excuse, ok
	}
	if isImplied(kind, path, realm.Text(stated.Value)+realm.Text(live.Value)) || stated.Value == nil && isTrace(kind, path, stated, live) {
		return Excuse{}, true
	}
	switch kind {
	case realm.KindGroup:
		// Before 26.6 the import drops a group's description, which the admin API stores.
		return Excuse{}, path[0] == "description" && live.Value == nil && !stated.Realm.Live && !live.Realm.baseline.since(version{26, 6, 0})
	case realm.KindUser:
		return unseenOfUser(path, stated, live)
	case realm.KindComponent:
		return unseenOfComponent(path, stated, live)
	}
	return Excuse{}, false
}

// isTrace reports whether a value that only the live realm has is data, or comes with the way of delivery.
func isTrace(kind string, path []string, stated, live Side) bool {
	switch item, _ := live.Value.(realm.Object); kind {
	case realm.KindUser:
		// keycloak-config-cli makes users through the admin API, which adds the default role.
		return live.Realm.byConfigCLI && path[0] == "realmRoles" && live.Value == live.Realm.Object.Object("defaultRole")["name"]
	case realm.KindClient:
		if path[0] == "authorizationSettings" {
			return item.Has("owner") || live.Realm.baseline.rules == latest && isAdminSchema(path, live)
		}
		// A client that the admin API made has both backchannel attributes. An edit of one sets that one alone.
		return slices.Equal(path, []string{"attributes", "backchannel.logout.session.required"}) && live.Value == "true" &&
			live.Object.Object("attributes").Has("backchannel.logout.revoke.offline.tokens") &&
			(live.Realm.byConfigCLI || !live.Object.Object("attributes").Has("backchannel.logout.url"))
	case realm.KindOrganization:
		_, named := stated.Realm.index()[realm.Ref{Kind: realm.KindUser, Name: item.Text("username")}]
		return path[0] == "members" && item != nil && !named
	}
	return false
}

// isAdminSchema spots the types of resource, and their scopes, that a server newer than any recording brings to
// fine-grained admin permissions. An empty realm does not show them, and no admin can add one.
func isAdminSchema(path []string, live Side) bool {
	if live.Object["clientId"] != live.Realm.Object.Object("adminPermissionsClient")["clientId"] || len(path) < 3 {
		return false
	}
	resource, _, _ := realm.Descend(live.Object, path[:3])
	typed, _ := resource.(realm.Object)
	return path[1] == "scopes" || path[1] == "resources" && typed.Text("type") == path[2]
}

// unseenOfUser covers credentials, and the fields that the user profile keeps from admins.
func unseenOfUser(path []string, stated, live Side) (Excuse, bool) {
	hider, name := live.Realm, path[0]
	if live.Value != nil {
		hider = stated.Realm
	}
	switch {
	case name == "credentials":
		return Excuse{realm.Masked, path[:1]}, true
	case !hider.Live:
		return Excuse{}, false
	case name == "attributes" && len(path) > 1:
		name, path = path[1], path[:2]
	case name != "email" && name != "firstName" && name != "lastName":
		return Excuse{}, false
	}
	profile := hider.index()[realm.Ref{Kind: realm.KindUserProfile}].Object
	shown := profile.Has("unmanagedAttributePolicy") && len(path) > 1
	if declared, _, ok := realm.Descend(profile, []string{"attributes", name}); ok {
		permissions, _ := declared.(realm.Object)["permissions"].(realm.Object)
		shown = has(permissions, "view", "admin") || has(permissions, "edit", "admin")
	}
	if name == "locale" {
		shown = hider.Object.Bool("internationalizationEnabled")
	}
	return Excuse{realm.Unavailable, path}, !shown
}

// derivedKeySettings are the settings that a key provider works out from its key, unless they are stated.
var derivedKeySettings = []string{"certificate", "kid", "keySize", "secretSize", "ecdsaEllipticCurveKey", "ecdhEllipticCurveKey", "eddsaEllipticCurveKey"}

// unseenOfComponent covers the settings that a provider does not declare, which the admin API leaves out.
func unseenOfComponent(path []string, stated, live Side) (Excuse, bool) {
	at := slices.Index(path, "config")
	if at < 0 || at+1 >= len(path) {
		return Excuse{}, false
	}
	found, _, _ := realm.Descend(stated.Object, path[:at])
	component, _ := found.(realm.Object)
	id, key := component.Text("providerId"), path[at+1]
	if stated.Value == nil {
		generated := strings.HasSuffix(id, "-generated") && !strings.HasSuffix(key, "CurveKey")
		fromKey := !generated || component.Object("config").Has("secret") || component.Object("config").Has("privateKey")
		return Excuse{realm.Masked, path[:at+2]}, fromKey && slices.Contains(derivedKeySettings, key) && !component.Object("config").Has(key)
	}
	declared := live.Realm.baseline.componentKeys
	return Excuse{realm.Unavailable, path[:at+2]}, declared.Has(id) && !has(declared, id, key)
}

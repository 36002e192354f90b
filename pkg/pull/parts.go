package pull

import (
	"encoding/json"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// A change names a part, such as a client's role, inside its owner. The document lists it elsewhere.

// updatePart changes a client's role or service account, or an identity provider's mapper.
func (e *editor) updatePart(t task) {
	depth := 2
	if t.Path[0] == realm.PartServiceAccount {
		depth = 1
	}
	stated, _ := e.entries.Value(t.Ref, t.Path[:depth]).(realm.Object)
	implied, _ := e.implied.Value(t.Ref, t.Path[:depth]).(realm.Object)
	after, _ := t.After.(realm.Object)
	switch {
	case len(t.Path) == depth && after == nil:
		discard(stated)
	case len(t.Path) == depth && stated == nil:
		e.addPart(t, after)
	case len(t.Path) == depth:
	case stated != nil:
		e.edit(stated, implied, t.Path[depth:], t)
	case implied != nil:
		e.addPart(t, implied)
	}
}

func (e *editor) addPart(t task, whole realm.Object) {
	// Several changes to one part may ask for it in the same round.
	key := realm.Ref{Kind: t.String(), Name: t.Path[0] + "/" + realm.ItemName(whole)}
	if e.stated[key] != nil {
		return
	}
	e.stated[key] = whole
	switch t.Path[0] {
	case realm.PartRoles:
		e.document.Child("roles", "client").Append(t.Name, e.written(only(whole, "name")))
	case realm.PartServiceAccount:
		e.document.Append("users", e.written(only(whole, "username", "enabled").With("serviceAccountClientId", t.Name)))
	default:
		e.document.Append("identityProviderMappers", e.written(whole))
	}
}

// updateMapping changes the roles of a client or scope, at scopeMappings/realm/ROLE or scopeMappings/client/ID/ROLE.
func (e *editor) updateMapping(t task) {
	role := t.Path[len(t.Path)-1]
	if t.After == nil && e.entries.Value(t.Ref, t.Path) == nil {
		e.state(t.Ref) // the mapping comes with a built-in object
		return
	}
	if t.After == nil && realm.HasVariable(role) {
		e.refusal = holdsPlaceholder
		return
	}
	holder, key := e.document, "scopeMappings"
	if t.Path[1] == "client" {
		holder, key = e.document.Child("clientScopeMappings"), t.Path[2]
	}
	for _, mapping := range holder.Objects(key) {
		switch {
		case realm.MappingHolder(mapping) != t.Ref || mapping.Has(gone):
		case t.After != nil:
			mapping.Append("roles", e.written(role))
			return
		default:
			if mapping["roles"] = slices.DeleteFunc(mapping.List("roles"), func(name any) bool { return name == role }); len(mapping.List("roles")) == 0 {
				discard(mapping)
			}
		}
	}
	if t.After != nil {
		field := map[string]string{realm.KindClient: "client", realm.KindClientScope: "clientScope"}[t.Kind]
		holder.Append(key, e.written(realm.Object{field: t.Name, "roles": []any{role}}))
	}
}

func (e *editor) discardMappings(ref realm.Ref) {
	byClient := e.document.Object("clientScopeMappings").With("", e.document["scopeMappings"])
	for client := range byClient {
		for _, mapping := range byClient.Objects(client) {
			if realm.MappingHolder(mapping) == ref {
				discard(mapping)
			}
		}
	}
}

// updateProfile changes the user profile, which a component holds as JSON text.
func (e *editor) updateProfile(t task) {
	implied, components := e.implied[t.Key()].Object, e.document.Child("components")
	profile := realm.UserProfile(e.document)
	if profile == nil {
		if anyText(components[realm.UserProfileProvider], realm.HasVariable) {
			e.refusal = holdsPlaceholder
			return
		}
		profile, _ = e.written(implied).(realm.Object)
		components[realm.UserProfileProvider] = []any{realm.Object{"providerId": "declarative-user-profile"}}
	}
	e.edit(profile, implied, t.Path, t)
	sweep(profile)
	config := components.Objects(realm.UserProfileProvider)[0].Child("config")
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if strings.Contains(strings.TrimSpace(strings.Join(config.Texts(realm.UserProfileKey), "")), "\n") {
		encoder.SetIndent("", "  ")
	}
	_ = encoder.Encode(profile) // every value of the model encodes
	config[realm.UserProfileKey] = []any{strings.TrimSpace(text.String())}
}

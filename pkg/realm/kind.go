package realm

import (
	"cmp"
	"strconv"
	"strings"
)

// The kinds that only a realm file states. With those in ref.go, they are all the kinds there are.
const (
	KindGroup               = "group"
	KindIdentityProvider    = "identity-provider"
	KindFlow                = "authentication-flow"
	KindAuthenticatorConfig = "authenticator-config"
	KindRequiredAction      = "required-action"
	KindComponent           = "component"
	KindUserProfile         = "user-profile"
	KindClientPolicy        = "client-policy"
	KindClientProfile       = "client-profile"
	KindOrganization        = "organization"
	KindLocalization        = "localization"
)

// Where an export holds the user profile: as JSON text, in the configuration of one component.
const (
	UserProfileProvider = "org.keycloak.userprofile.UserProfileProvider"
	UserProfileKey      = "kc.user.profile.config"
)

// Kind is one sort of object that has a Ref.
type Kind struct {
	Name string
	// Fields are the fields of the realm that hold this kind, and so are no settings of the realm.
	Fields []string
	find   finder
}

// A finder calls found with the name, the place and the content of each object of a kind.
type finder func(document Object, found func(name string, at Path, object Object))

// Kinds returns the table of kinds, in the order in which changes are listed.
// What has no row belongs to an object that has one: see Entries.
func Kinds() []Kind {
	return []Kind{
		{KindRealm, nil, findRealm},
		{KindClient, []string{"clients"}, listed(ItemName, Path{"clients"})},
		{KindClientScope, []string{"clientScopes"}, listed(scopeName, Path{"clientScopes"}, Path{"clientTemplates"})},
		{KindRole, []string{"roles", "scopeMappings", "clientScopeMappings"}, listed(ItemName, Path{"roles", "realm"})},
		{KindGroup, []string{"groups"}, findGroups},
		{KindUser, []string{"users"}, listed(personName, Path{"users"})},
		{KindIdentityProvider, []string{"identityProviders", "identityProviderMappers"}, listed(ItemName, Path{"identityProviders"})},
		{KindFlow, []string{"authenticationFlows"}, listed(ItemName, Path{"authenticationFlows"})},
		{KindAuthenticatorConfig, []string{"authenticatorConfig"}, listed(ItemName, Path{"authenticatorConfig"})},
		{KindRequiredAction, []string{"requiredActions"}, listed(ItemName, Path{"requiredActions"})},
		{KindComponent, []string{"components"}, findComponents},
		{KindUserProfile, nil, findUserProfile},
		{KindClientPolicy, []string{"clientPolicies"}, listed(ItemName, Path{"clientPolicies", "policies"})},
		{KindClientProfile, []string{"clientProfiles"}, listed(ItemName, Path{"clientProfiles", "profiles"})},
		{KindOrganization, []string{"organizations"}, listed(ItemName, Path{"organizations"})},
		{KindLocalization, []string{"localizationTexts"}, findLocales},
	}
}

// IsSingle reports whether a realm has one object of the kind, which then bears the realm's name.
func IsSingle(kind string) bool { return kind == KindRealm || kind == KindUserProfile }

// nameFields name the items of lists, at any depth. The first that an item has is its key.
var nameFields = []string{
	"clientId", "username", "alias", "name", "flowAlias", "authenticator", "executor", "condition",
	"identityProvider", "id", "path", "providerId",
}

// ItemName returns the key of an item in a list: a scalar's text, or an object's name.
func ItemName(item any) string {
	object, ok := item.(Object)
	if !ok {
		return Text(item)
	}
	for _, field := range nameFields {
		if name := object.Text(field); name != "" {
			return name
		}
	}
	return ""
}

// ItemNames returns the key of each item. A name that comes again is numbered: "auth-otp-form #2".
func ItemNames(list []any) []string {
	names, seen := make([]string, len(list)), make(numbering, len(list))
	for i, item := range list {
		names[i] = seen.next(ItemName(item))
	}
	return names
}

type numbering map[string]int

func (n numbering) next(name string) string {
	if n[name]++; n[name] > 1 || name == "" {
		return strings.TrimSpace(name + " #" + strconv.Itoa(n[name]))
	}
	return name
}

// ScopeName returns a client scope's name as Keycloak stores it.
func ScopeName(written string) string { return strings.ReplaceAll(written, " ", "_") }

// ComponentName returns the name in a component's Ref, such as "ClientRegistrationPolicy/anonymous/Trusted Hosts".
func ComponentName(providerType string, component Object) string {
	name := providerType[strings.LastIndexByte(providerType, '.')+1:] + "/"
	if subType := component.Text("subType"); subType != "" {
		name += subType + "/"
	}
	return name + cmp.Or(component.Text("name"), component.Text("providerId"))
}

func scopeName(scope any) string { return ScopeName(ItemName(scope)) }

// personName is empty for a service account, which belongs to its client.
func personName(user any) string {
	if object, _ := user.(Object); object.Text("serviceAccountClientId") != "" {
		return ""
	}
	return LowerCase(ItemName(user))
}

// LowerCase lowers a text as Keycloak does a user name or an email, but for its placeholders.
func LowerCase(text string) string {
	var lowered strings.Builder
	done := 0
	for _, p := range Placeholders(text) {
		lowered.WriteString(strings.ToLower(text[done:p.Start]) + text[p.Start:p.End])
		done = p.End
	}
	return lowered.String() + strings.ToLower(text[done:])
}

func listed(name func(any) string, places ...Path) finder {
	return func(document Object, found func(string, Path, Object)) {
		for _, place := range places {
			eachObject(document.At(place), place, func(at Path, object Object) {
				if key := name(object); key != "" {
					found(key, at, object)
				}
			})
		}
	}
}

func eachObject(list any, at Path, visit func(Path, Object)) {
	items, _ := list.([]any)
	for i, item := range items {
		if object, ok := item.(Object); ok {
			visit(at.Index(i), object)
		}
	}
}

func findRealm(document Object, found func(string, Path, Object)) {
	found(document.Text("realm"), Path{}, document)
}

func findGroups(document Object, found func(string, Path, Object)) {
	var descend func(list any, at Path, parent string)
	descend = func(list any, at Path, parent string) {
		eachObject(list, at, func(at Path, group Object) {
			path := parent + "/" + group.Text("name")
			found(path, at, group)
			descend(group["subGroups"], at.Key("subGroups"), path)
		})
	}
	descend(document["groups"], Path{"groups"}, "")
}

func findComponents(document Object, found func(string, Path, Object)) {
	components := document.Object("components")
	for _, providerType := range components.Keys() {
		if providerType == UserProfileProvider {
			continue
		}
		eachObject(components[providerType], Path{"components", providerType}, func(at Path, component Object) {
			found(ComponentName(providerType, component), at, component)
		})
	}
}

func findUserProfile(document Object, found func(string, Path, Object)) {
	if profile := UserProfile(document); profile != nil {
		found(document.Text("realm"), Path{"components", UserProfileProvider, "0", "config", UserProfileKey}, profile)
	}
}

// UserProfile returns the user profile that a realm states, decoded, or nil.
func UserProfile(document Object) Object {
	config, _ := document.At(Path{"components", UserProfileProvider, "0", "config"}).(Object)
	decoded, _ := Decode([]byte(strings.Join(config.Texts(UserProfileKey), "")))
	profile, _ := decoded.(Object)
	return profile
}

func findLocales(document Object, found func(string, Path, Object)) {
	texts := document.Object("localizationTexts")
	for _, locale := range texts.Keys() {
		found(locale, Path{"localizationTexts", locale}, texts.Object(locale))
	}
}

package delivery

import (
	"encoding/json"
	"net/url"
	"strings"
	"unicode"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// kcadm writes commands for Keycloak's admin CLI. Git has no ids, so a command looks them up itself, with nothing
// but a POSIX shell: Keycloak's image has no jq or awk. Its methods return shell words, or "" for what they cannot say.
type kcadm struct {
	realm string
	after realm.Index
}

// making returns the command that makes a change, or "".
func (k kcadm) making(change diff.Change) string {
	command := k.command(change)
	// Such text would reach Keycloak as it is printed: escaped, masked, or with its placeholders unfilled.
	text := change.Place() + command
	if strings.ContainsFunc(command, func(r rune) bool { return !unicode.IsPrint(r) }) || strings.Contains(text, realm.Mask) ||
		realm.HasVariable(text) {
		return ""
	}
	return command
}

func (k kcadm) command(change diff.Change) string {
	object, path := k.address(change.Ref), change.Path
	switch {
	case object == "" || change.Action == diff.Create:
		return ""
	case change.Action == diff.Delete:
		return k.run("delete", object)
	case path[0] == realm.PartScopeMappings:
		return k.mapRole(object+"/scope-mappings", path[1:], change.After != nil)
	case change.Kind == realm.KindClient && path[0] == realm.PartServiceAccount && len(path) > 1:
		return k.edit(k.address(realm.Ref{Kind: realm.KindUser, Name: "service-account-" + change.Name}), change, 1)
	case change.Kind == realm.KindClient && path[0] == realm.PartRoles && len(path) == 2 && change.After == nil:
		return k.run("delete", object+segment("roles", path[1]))
	}
	return k.edit(object, change, 0)
}

// edit makes a change inside an object, which lies depth steps into the change's path.
func (k kcadm) edit(object string, change diff.Change, depth int) string {
	path, adds := change.Path[depth:], change.After != nil
	switch field := path[0]; {
	case field == "realmRoles" && change.Member:
		return k.mapRole(object+"/role-mappings", []string{"realm", path[1]}, adds)
	case field == "clientRoles" && change.Member:
		return k.mapRole(object+"/role-mappings", []string{"client", path[1], path[2]}, adds)
	case field == "composites" && change.Member:
		return k.run(either(adds, "create", "delete"), object+"/composites", "-b", k.roleList(path[1:]))
	case strings.HasSuffix(field, "ClientScopes") && change.Member:
		return k.link(object+"/"+kebab(field)+"/"+k.idByName("client-scopes", path[1]), adds)
	case field == "groups" && change.Member:
		return k.link(object+"/groups/"+k.groupID(path[1]), adds)
	case field == "protocolMappers" && len(path) == 2 && !adds:
		mappers := object + "/protocol-mappers/models"
		return k.run("delete", mappers+"/"+k.idByName(mappers, path[1]))
	case change.Member && len(path) == 2 && field != "defaultGroups":
		members, _ := k.after.Value(change.Ref, change.Path[:depth+1]).([]any)
		return k.set(object, path[:1], append([]any{}, members...))
	case len(path) == 1, len(path) == 2 && (field == "attributes" || field == "config"):
		return k.set(object, path, change.After)
	}
	return ""
}

func (k kcadm) link(address string, adds bool) string {
	if adds {
		return k.run("update", address, "-n")
	}
	return k.run("delete", address)
}

func (k kcadm) set(object string, path []string, value any) string {
	if value == nil {
		value = "" // an update ignores null
	}
	encoded, err := json.Marshal(value)
	if _, isObject := value.(realm.Object); isObject || err != nil || strings.ContainsAny(strings.Join(path, ""), `"=\[]+`) {
		return ""
	}
	key := path[0]
	if len(path) == 2 {
		key += `."` + path[1] + `"`
	}
	return k.run("update", object, "-s", ShellWord(key+"="+string(encoded)))
}

// mapRole adds or removes a role, given as realm, NAME or as client, CLIENT, NAME.
func (k kcadm) mapRole(mappings string, role []string, adds bool) string {
	container := "/realm"
	if role[0] == "client" {
		container = "/" + k.address(realm.Ref{Kind: realm.KindClient, Name: role[1]})
	}
	return k.run(either(adds, "create", "delete"), mappings+container, "-b", k.roleList(role))
}

func (k kcadm) roleList(role []string) string {
	address := k.address(realm.Ref{Kind: realm.KindRole, Name: role[len(role)-1]})
	if role[0] == "client" {
		address = k.address(realm.Ref{Kind: realm.KindClient, Name: role[1]}) + "/" + address
	}
	return `"[$(` + k.run("get", address) + `)]"`
}

// address returns an object's place in the admin API.
func (k kcadm) address(ref realm.Ref) string {
	switch ref.Kind {
	case realm.KindRealm:
		return "realms" + segment(ref.Name)
	case realm.KindClient:
		return "clients/" + k.id("clients", "-q", ShellWord("clientId="+ref.Name))
	case realm.KindClientScope:
		return "client-scopes/" + k.idByName("client-scopes", ref.Name)
	case realm.KindRole:
		return "roles" + segment(ref.Name)
	case realm.KindGroup:
		return "groups/" + k.groupID(ref.Name)
	case realm.KindUser:
		return "users/" + k.id("users", "-q", ShellWord("username="+ref.Name), "-q", "exact=true")
	case realm.KindIdentityProvider:
		return "identity-provider/instances" + segment(ref.Name)
	case realm.KindRequiredAction:
		return "authentication/required-actions" + segment(ref.Name)
	}
	return ""
}

func (k kcadm) groupID(path string) string {
	return k.id("group-by-path" + segment(strings.Split(strings.TrimPrefix(path, "/"), "/")...))
}

func (k kcadm) id(address string, query ...string) string {
	return `"$(` + k.run("get", address, query...) + ` --fields id --format csv --noquotes)"`
}

// idByName searches a list that the admin API cannot filter.
func (k kcadm) idByName(address, name string) string {
	return `"$(` + k.run("get", address) + ` --fields id,name --format csv --noquotes` +
		` | while IFS=, read -r id name; do [ "$name" != ` + ShellWord(name) + ` ] || echo "$id"; done)"`
}

func (k kcadm) run(verb, address string, arguments ...string) string {
	// With "=", a realm's name cannot pass for an option or for an @file of arguments.
	return strings.Join(append([]string{"kcadm.sh", verb, address, "-r=" + ShellWord(k.realm)}, arguments...), " ")
}

// segment returns names as further steps of an address.
func segment(names ...string) string {
	var steps strings.Builder
	for _, name := range names {
		steps.WriteString("/" + url.PathEscape(name))
	}
	return ShellWord(steps.String())
}

// ShellWord makes any text one word for a POSIX shell.
func ShellWord(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/=") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func kebab(camel string) string {
	var words strings.Builder
	for _, r := range camel {
		if unicode.IsUpper(r) {
			words.WriteByte('-')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

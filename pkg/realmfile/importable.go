package realmfile

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// Importable is a realm as JSON that Keycloak's start-up import reads. It holds no secret.
type Importable struct {
	JSON      string
	Variables []string // that stand for the secrets which the file states in clear, sorted
	LeftOut   []string // password hashes and keys, for which no variable would do
}

// Importable spells the realm for a local Keycloak: every placeholder as ${X}, and every secret as one.
func (f *File) Importable() Importable {
	b := builder{file: f, variables: map[string]bool{}, notWord: regexp.MustCompile(`[^A-Z0-9]+`)}
	text := splice.Format(b.value(f.place.node, f.Realm, nil, f.Realm.Identity()))
	slices.Sort(b.leftOut)
	return Importable{JSON: text, Variables: slices.Sorted(maps.Keys(b.variables)), LeftOut: b.leftOut}
}

type builder struct {
	file      *File
	variables map[string]bool
	leftOut   []string
	notWord   *regexp.Regexp
}

// value converts one value. owner names the nearest object around it that has a name.
func (b *builder) value(node *splice.Node, value any, path realm.Path, owner string) any {
	switch node = node.Resolved(); v := value.(type) {
	case realm.Object:
		if name := v.Identity(); name != "" && !slices.Contains(path, "config") {
			owner = name
		}
		converted := make(realm.Object, len(v))
		for key, member := range node.Members() {
			converted[respell(key, true)] = b.value(member, v[key], append(path, key), owner)
		}
		return converted
	case []any:
		converted := make([]any, 0, len(v))
		for i, item := range v {
			if what := parsedOnImport(item); what != "" {
				b.leftOut = append(b.leftOut, what+" of "+owner)
				continue
			}
			converted = append(converted, b.value(&node.Children[i], item, append(path, strconv.Itoa(i)), owner))
		}
		return converted
	case realm.Secret:
		return b.spelled(node, b.standIn(node.Text, path, owner))
	case string:
		return b.spelled(node, respell(v, true))
	}
	return value
}

func (b *builder) spelled(node *splice.Node, text string) any {
	if b.file.place.source.JSON && node.Kind == splice.String && node.Style == splice.Plain {
		return splice.Bare(text)
	}
	return text
}

// parsedOnImport describes a list item whose secret Keycloak takes apart, so that an unset variable fails the import.
func parsedOnImport(item any) string {
	object, _ := item.(realm.Object)
	sealed := func(value any) bool {
		if list, ok := value.([]any); ok && len(list) > 0 {
			value = list[0]
		}
		_, ok := value.(realm.Secret)
		return ok
	}
	config := object.Object("config")
	switch {
	case sealed(object["secretData"]), sealed(object["hashedSaltedValue"]):
		return "a hashed " + object.Text("type")
	case object.Has("providerId") && !object.Has("alias") && (sealed(config["privateKey"]) || sealed(config["ecdsaPrivateKey"]) ||
		sealed(config["eddsaPrivateKey"]) || sealed(config["ecdhPrivateKey"]) || sealed(config["secret"])):
		return "the key " + object.Text("name")
	}
	return ""
}

// standIn returns the placeholder for a secret: its own without the default, or else one named after its place.
func (b *builder) standIn(text string, path realm.Path, owner string) string {
	if _, ok := realm.SolePlaceholder(text); ok {
		if bare := respell(text, false); strings.HasPrefix(bare, "${") {
			return bare
		}
	}
	field := "password"
	for _, step := range path {
		if _, err := strconv.Atoi(step); err != nil && step != "value" && step != "credentials" {
			field = step
		}
	}
	if slices.Contains(path, "credentials") {
		field = "password"
	}
	variable := strings.Trim(b.notWord.ReplaceAllString(strings.ToUpper(owner+"_"+field), "_"), "_")
	b.variables[variable] = true
	return realm.Braced.Spell(variable)
}

// respell writes a text's placeholders as Keycloak reads them. Look-ups such as $(file:…) have no such form.
func respell(text string, keepDefaults bool) string {
	var result strings.Builder
	done := 0
	for _, p := range realm.Placeholders(text) {
		if p.Form == realm.ConfigCLI && p.Lookup != "env" && p.Lookup != "sys" {
			continue
		}
		body := p.Name
		if p.HasDefault && keepDefaults {
			body += ":" + respell(p.Default, true)
		}
		result.WriteString(text[done:p.Start] + realm.Braced.Spell(body))
		done = p.End
	}
	return result.String() + text[done:]
}

package pull

import (
	"regexp"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// Why a change is left.
const (
	holdsPlaceholder = "the file has a placeholder there: change the variable's value"
	looksVariable    = "the live value would be read as a placeholder"
	clientSecret     = "it is a secret of the client, and a placeholder that is left unset would be one that anyone can guess"
)

// anyText reports whether a text in a value, at any depth, passes a test.
func anyText(value any, test func(string) bool) bool {
	switch value := value.(type) {
	case string:
		return test(value)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return anyText(item, test) })
	case realm.Object:
		for _, field := range value {
			if anyText(field, test) {
				return true
			}
		}
	}
	return false
}

func (e *editor) notePlaceholders(value any, path realm.Path) {
	switch value := value.(type) {
	case string:
		for _, p := range realm.Placeholders(value) {
			if !realm.IsSecretPath(path) {
				e.placeholders[value[p.Start:p.End]] = true
			}
		}
	case []any:
		for _, item := range value {
			e.notePlaceholders(item, path)
		}
	case realm.Object:
		for key, field := range value {
			e.notePlaceholders(key, nil)
			e.notePlaceholders(field, append(path, key))
		}
	}
}

// written returns a copy of a live value as the file may hold it: without secrets.
func (e *editor) written(value any) any {
	switch value := value.(type) {
	case string:
		return e.writtenText(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = e.written(item)
		}
		return list
	case realm.Object:
		object := make(realm.Object, len(value))
		for key, field := range value {
			if !holdsSecret(field) {
				object[e.writtenText(key)] = e.written(field)
			}
		}
		return object
	}
	return value
}

// writtenText refuses a placeholder that the file does not have: whoever edits the console could otherwise make
// the next import copy out the server's environment.
func (e *editor) writtenText(text string) string {
	if e.ThroughFlux && strings.Contains(strings.ReplaceAll(text, "$${", ""), "$$") {
		e.refusal = looksVariable
	}
	var out strings.Builder
	done := 0
	for _, p := range realm.Placeholders(text) {
		out.WriteString(text[done:p.Start])
		switch done = p.Start; {
		case p.KeycloakOwn() && p.Form == realm.Braced && !p.HasDefault:
			if e.ThroughFlux {
				out.WriteByte('$')
			}
		case !e.placeholders[text[p.Start:p.End]]:
			e.refusal = looksVariable
		}
	}
	return out.String() + text[done:]
}

// holdsSecret reports whether a value is a secret, or a list of them.
func holdsSecret(value any) bool {
	if list, ok := value.([]any); ok {
		return slices.ContainsFunc(list, holdsSecret)
	}
	_, sealed := value.(realm.Secret)
	return sealed
}

// setSecret writes a placeholder for a secret that Keycloak presents to others, such as an SMTP password.
func (e *editor) setSecret(object realm.Object, key string, t task) {
	if t.Kind == realm.KindClient || t.Kind == realm.KindUser {
		e.refusal = clientSecret
		return
	}
	owner := t.Name[strings.LastIndexByte(t.Name, '/')+1:]
	if t.Kind == realm.KindRealm {
		owner = t.Path[0]
	}
	variable := variableName(owner + "_" + key)
	for e.variables[variable] || anyText(e.document, func(text string) bool { return strings.Contains(text, variable) }) {
		variable += "_2"
	}
	e.variables[variable] = true
	if object[key] = e.Form.Spell(variable); isListed(t.After) {
		object[key] = []any{object[key]}
	}
}

func isListed(value any) bool { _, ok := value.([]any); return ok }

func variableName(words string) string {
	words = regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(words, "${1}_$2")
	name := regexp.MustCompile(`[^A-Z0-9]+`).ReplaceAllString(strings.ToUpper(words), "_")
	if name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

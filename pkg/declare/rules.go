package declare

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"realmsync/pkg/realm"
)

// A rule says what is wrong with a text and how to mend it, or returns an empty fault.
type rule func(text string) (fault, remedy string)

// Keycloak's columns hold 255 characters. A name leaves room for the a2a-…-audience around it,
// and a client id for the service-account- before it.
const (
	maxName     = 200
	maxClientID = 239
	maxColumn   = 255
	maxProse    = 2000
)

func anything(string) (string, string) { return "", "" }

func filled(text string) (string, string) {
	if text == "" {
		return "the value is empty", "write a value, or remove it"
	}
	return "", ""
}

func all(rules ...rule) rule {
	return func(text string) (string, string) {
		for _, valid := range rules {
			if fault, remedy := valid(text); fault != "" {
				return fault, remedy
			}
		}
		return "", ""
	}
}

func atMost(limit int) rule {
	return func(text string) (string, string) {
		if length := utf8.RuneCountInString(text); length > limit {
			return fmt.Sprintf("the value has %d characters", length), fmt.Sprintf("shorten it to %d", limit)
		}
		return "", ""
	}
}

func without(isForbidden func(rune) bool, remedy string) rule {
	return func(text string) (string, string) {
		for _, r := range text {
			if isForbidden(r) {
				return fmt.Sprintf("%q may not hold the character %q", text, r), remedy
			}
		}
		return "", ""
	}
}

func isAlphanumeric(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
}

// plainName is for names that become part of a scope's name, which OAuth limits to ASCII.
var plainName = all(filled, atMost(maxName), without(
	func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-", r) },
	"use unaccented letters, digits and . _ -, and write several names as a list: [a, b]"))

// scopeName allows RFC 6749's scope-token, less $ and the comma that betrays a list typed as text.
var scopeName = all(filled, atMost(maxColumn), without(
	func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\$,`, r) },
	`use ASCII without spaces, commas, $, " or \, and write several scopes as a list: [a, b]`),
	func(text string) (string, string) {
		if text == "openid" {
			return "openid is no client scope in Keycloak", "remove it: any client may ask for openid"
		}
		return "", ""
	})

// realmKey is for names that the realm already has, or that others must match: they are taken as typed.
var realmKey = all(filled, atMost(maxColumn), without(
	func(r rune) bool { return unicode.IsControl(r) || r == '$' },
	"remove it: a name is one line, and holds no placeholder"))

var variableName = func(text string) (string, string) {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("_.-", r) }) {
		return fmt.Sprintf("%q is no variable name", text), "write the bare name, such as CHAT_URL"
	}
	return "", ""
}

func callee(text string) (string, string) {
	if text == everyAgent {
		return "", ""
	}
	return plainName(text)
}

var versionPattern = regexp.MustCompile(`^\d{1,4}\.\d{1,4}(\.\d+.*)?$`)

func keycloakVersion(text string) (string, string) {
	if !versionPattern.MatchString(text) {
		return fmt.Sprintf("%q is not a version", text), `give the major and the minor number, such as "26.6"`
	}
	return "", ""
}

var prose = all(atMost(maxProse), plainPlaceholders, without(
	func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }, "remove it"))

var uri = all(filled, atMost(maxColumn), plainPlaceholders, without(
	func(r rune) bool { return unicode.IsControl(r) || unicode.IsSpace(r) || r == '#' },
	"write one URI for each list item, with no fragment"))

// plainPlaceholders guards text that goes into the realm file, where Flux, Keycloak or keycloak-config-cli
// substitute in the raw text. It lets only ${NAME} through, which check then looks for in vars.
func plainPlaceholders(text string) (string, string) {
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '$' || !strings.ContainsRune("${(", rune(text[i+1])) {
			continue
		}
		if text[i+1] == '$' {
			return "Flux would turn $$ into $", "write a single $; a placeholder is ${NAME}, and realmsync spells it in the configured form"
		}
		p, ok := realm.PlaceholderAt(text, i)
		if !ok || p.Form != realm.Braced || p.HasDefault || p.KeycloakOwn() || strings.ContainsAny(p.Name, ".-") {
			return text[i:i+2] + " starts a substitution that realmsync cannot follow",
				"write a placeholder as ${NAME}, with no default, and list NAME under vars; otherwise reword the text"
		}
	}
	return "", ""
}

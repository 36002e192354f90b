package realm

import (
	"slices"
	"strings"
)

// Form is the spelling of a placeholder, which tells who fills it.
type Form string

// The spellings.
const (
	Braced    Form = "${X}"     // Keycloak or Flux
	Escaped   Form = "$${X}"    // Keycloak, after Flux has removed one dollar
	ConfigCLI Form = "$(env:X)" // keycloak-config-cli
)

// Spell writes the placeholder for a variable in this form.
func (f Form) Spell(variable string) string { return strings.Replace(string(f), "X", variable, 1) }

// Placeholder is a variable inside a text, at text[Start:End].
type Placeholder struct {
	Start, End int
	Form       Form
	Lookup     string // ConfigCLI only: env, sys, file, …
	Name       string
	Default    string
	HasDefault bool
}

// KeycloakOwn reports whether this is data that Keycloak stores as written, such as a message key.
func (p Placeholder) KeycloakOwn() bool {
	if p.Form == ConfigCLI {
		return false
	}
	switch p.Name {
	case "authBaseUrl", "authAdminUrl", "application.session.host", // in clients' addresses
		"ALIAS", "UUID", "NAMEID", // in an identity provider's user name template
		"username", "email", "firstName", "lastName", "givenName", "familyName", "did", // message keys
		"termsAndConditionsUserAttribute", "emailPendingVerification":
		return true
	}
	if strings.HasPrefix(p.Name, "client_") {
		return !isSecretName(p.Name) // ${client_secret} names no client
	}
	for _, prefix := range []string{"role_", "vault.", "profile.attributes.", "CLAIM.", "ATTRIBUTE."} {
		if strings.HasPrefix(p.Name, prefix) {
			return true
		}
	}
	return strings.HasSuffix(p.Name, "ConsentText")
}

// Placeholders finds the placeholders in a text, Keycloak's own included.
func Placeholders(text string) []Placeholder {
	var found []Placeholder
	for offset := 0; ; {
		i := strings.IndexByte(text[offset:], '$')
		if i < 0 {
			return found
		}
		p, ok := PlaceholderAt(text, offset+i)
		if ok {
			found, offset = append(found, p), p.End
		} else {
			offset += i + 1
		}
	}
}

// maxPlaceholderLength keeps the search for a closing bracket linear in the text.
const maxPlaceholderLength = 2048

// PlaceholderAt parses the placeholder that starts at text[start], if there is one.
func PlaceholderAt(text string, start int) (Placeholder, bool) {
	rest := text[start:min(len(text), start+maxPlaceholderLength)]
	p := Placeholder{Start: start}
	var opening string
	switch {
	case strings.HasPrefix(rest, "$${"):
		p.Form, opening = Escaped, "$${"
	case strings.HasPrefix(rest, "${"):
		p.Form, opening = Braced, "${"
	case strings.HasPrefix(rest, "$("):
		p.Form, opening = ConfigCLI, "$("
	default:
		return p, false
	}
	body, ok := bracketed(rest[len(opening)-1:])
	if !ok {
		return p, false
	}
	p.End = start + len(opening) + len(body) + 1
	if p.Form != ConfigCLI {
		p.Name, p.Default, p.HasDefault = strings.Cut(body, ":")
		return p, isVariableName(p.Name)
	}
	p.Lookup, body, ok = strings.Cut(body, ":")
	p.Name, p.Default, p.HasDefault = strings.Cut(body, ":-")
	return p, ok && isVariableName(p.Lookup) && p.Name != ""
}

// bracketed returns what lies between the bracket at text[0] and its match on the same line.
func bracketed(text string) (string, bool) {
	opening, closing := text[0], byte('}')
	if opening == '(' {
		closing = ')'
	}
	depth := 0
	for i := 0; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return text[1:i], true
			}
		}
	}
	return "", false
}

func isVariableName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_.-", r)
	})
}

// SolePlaceholder returns the placeholder that makes up a whole text.
func SolePlaceholder(text string) (Placeholder, bool) {
	p, ok := PlaceholderAt(text, 0)
	return p, ok && p.End == len(text)
}

// HasVariable reports whether a text holds a placeholder that is not one of Keycloak's own, so that its value is unknown.
func HasVariable(text string) bool {
	return slices.ContainsFunc(Placeholders(text), func(p Placeholder) bool { return !p.KeycloakOwn() })
}

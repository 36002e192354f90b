package corpus

import (
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

// What a field holds, told by its name.
var (
	listField   = regexp.MustCompile(`^(users|groups|clients|realm|clientScopes|identityProviders)$`)
	objectField = regexp.MustCompile(`^(browserSecurityHeaders|smtpServer|attributes)$`)
	flagField   = regexp.MustCompile(`(?i)(enabled|allowed|verifyEmail|verified|temporary|protected|publicClient|rememberMe|^ssl|^starttls|^auth)$`)
	numberField = regexp.MustCompile(`(?i)(lifespan|timeout|notBefore|port|seconds|priority|period|expiration)$`)
	urlField    = regexp.MustCompile(`(?i)(uris?|urls?|origins|issuer)(_post|_redirect)?$`)
	emailField  = regexp.MustCompile(`(?i)^(email|from|replyTo|envelopeFrom)$`)
)

// filler fills placeholders the way a server's environment would, with values that suit their fields.
// It shares no code with package normal, whose results it is there to test.
type filler struct{ vars map[string]string }

// rewrite returns a deep copy in which text has replaced each key and string.
func rewrite(value any, field string, text func(field, text string) any) any {
	switch v := value.(type) {
	case realm.Object:
		copied := make(realm.Object, len(v))
		for _, key := range v.Keys() {
			copied[realm.Text(text("", key))] = rewrite(v[key], key, text)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = rewrite(item, field+"[]", text)
		}
		return copied
	case string:
		return text(field, v)
	}
	return value
}

func (f filler) fill(field, text string) any {
	var out strings.Builder
	done := 0
	for _, p := range realm.Placeholders(text) {
		out.WriteString(text[done:p.Start])
		done = p.End
		switch {
		case p.KeycloakOwn() || isData(p):
			out.WriteString(strings.Replace(text[p.Start:p.End], "$${", "${", 1))
		case p.HasDefault && (p.Form == realm.ConfigCLI || !strings.HasPrefix(p.Default, "-")):
			out.WriteString(realm.Text(f.fill(field, p.Default)))
		default:
			if _, ok := f.vars[p.Name]; !ok {
				f.vars[p.Name] = invent(field, p.Name, text[:p.Start], text[p.End:])
			}
			out.WriteString(f.vars[p.Name])
		}
	}
	if filled := out.String(); done == len(text) && (filled == "[]" || filled == "{}") {
		value, _ := realm.Decode([]byte(filled))
		return value
	}
	return out.String() + text[done:]
}

// isData spots the message keys and mapper templates that no environment would have a variable for.
func isData(p realm.Placeholder) bool {
	if p.Form == realm.ConfigCLI {
		return false
	}
	first, _, _ := strings.Cut(p.Name, ".")
	return first == "CLAIM" || first == "ALIAS" || first == "ATTRIBUTE" || first == "NAMEID" ||
		first != "env" && !strings.Contains(p.Name, "_") && p.Name != strings.ToUpper(p.Name) && p.Name != strings.ToLower(p.Name)
}

func invent(field, variable, before, after string) string {
	word := "v" + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(variable))), 36)
	whole, name := before+after == "", strings.TrimSuffix(field, "[]")
	switch {
	case whole && listField.MatchString(field):
		return "[]"
	case whole && objectField.MatchString(field):
		return "{}"
	case whole && flagField.MatchString(name):
		return "true"
	case whole && numberField.MatchString(name), strings.HasSuffix(before, ":"):
		return "600"
	case whole && emailField.MatchString(name):
		return word + "@example.test"
	case whole && name == "sslRequired":
		return "none"
	case whole && name == "value":
		return "Pa55-" + word + "-Word!"
	case before == "" && urlField.MatchString(name) && !strings.HasPrefix(after, "://"):
		return "https://" + word + ".example.test"
	case strings.HasPrefix(after, "://"):
		return "https"
	}
	return word
}

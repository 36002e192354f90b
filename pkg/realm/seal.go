package realm

import (
	"slices"
	"strconv"
	"strings"
)

// secretEndings are how the name of a secret field ends, in lower case and without separators.
// Matching by name also covers the fields of providers that realmsync has never seen.
var secretEndings = []string{
	"secret", "password", "passwd", "passphrase", "credential", "privatekey", "secretkey", "apikey", "accesskey",
	"secretdata", "secretrotated", "hashedsaltedvalue", "registrationaccesstoken", "apitoken", "authtoken",
}

// nameMaps are objects whose keys users choose freely and whose values are never secret.
var nameMaps = []string{"localizationTexts", "clientRoles", "applicationRoles", "composites", "authenticationFlowBindingOverrides"}

// IsSecretPath reports whether the scalar at a path is a secret.
func IsSecretPath(path Path) bool {
	for len(path) > 0 {
		if step := path[len(path)-1]; step == "" || strings.TrimLeft(step, "0123456789") != "" {
			break
		}
		path = path[:len(path)-1]
	}
	if len(path) == 0 {
		return false
	}
	field := path[len(path)-1]
	if field == "value" || field == "salt" {
		return slices.Contains(path, "credentials")
	}
	return isSecretName(field) && !slices.ContainsFunc(path, func(step string) bool { return slices.Contains(nameMaps, step) })
}

// isSecretName runs on every key of a realm, so it builds no string.
func isSecretName(field string) bool {
	var buffer [32]byte // longer than any ending
	start := len(buffer)
	for i := len(field) - 1; i >= 0 && start > 0; i-- {
		if char := field[i]; char != '.' && char != '_' && char != '-' && char != ' ' {
			start--
			if buffer[start] = char; char >= 'A' && char <= 'Z' {
				buffer[start] += 'a' - 'A'
			}
		}
	}
	name := buffer[start:]
	return slices.ContainsFunc(secretEndings, func(ending string) bool {
		return len(name) >= len(ending) && string(name[len(name)-len(ending):]) == ending
	})
}

// Seal replaces, in place, each secret below value with a Secret, and returns the value.
// at is where the value lies in its realm. Readers call it before anything else sees their data.
// A placeholder without a default gives nothing away, so it stays text.
func Seal(value any, at Path) any {
	switch v := value.(type) {
	case Object:
		for key, child := range v {
			v[key] = Seal(child, append(at, key))
		}
	case []any:
		for i, item := range v {
			v[i] = Seal(item, append(at, strconv.Itoa(i)))
		}
	case nil, bool, Secret:
	default:
		text := Text(v)
		if text == "" || text == "true" || text == "false" || !IsSecretPath(at) {
			break
		}
		if p, ok := SolePlaceholder(text); !ok || p.HasDefault {
			return NewSecret(text)
		}
	}
	return value
}

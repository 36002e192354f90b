package normal

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"realmsync/pkg/realm"
)

// distinctiveLength is the length from which a variable's value is taken for that variable wherever it appears.
// A shorter one, such as 300 or true, is put back only in the field where the file has its placeholder.
const distinctiveLength = 6

// variables fills the placeholders of one file, and remembers how to put them back.
type variables struct {
	values  map[string]string
	written map[fieldText]string // by what a text became
	used    map[string]string    // placeholders, by their value

	once     sync.Once
	replacer *strings.Replacer
}

type fieldText struct{ field, text string }

// fill returns a deep copy of a value, without nulls, and with each placeholder filled that can be.
// The path holds keys only.
func (v *variables) fill(value any, path realm.Path) any {
	switch value := value.(type) {
	case realm.Object:
		filled := make(realm.Object, len(value))
		for key, child := range value {
			if child != nil {
				filled[v.fillText("", key)] = v.fill(child, append(path, key))
			}
		}
		return filled
	case []any:
		filled := make([]any, 0, len(value))
		for _, item := range value {
			if item != nil {
				filled = append(filled, v.fill(item, path))
			}
		}
		return filled
	case string:
		if strings.IndexByte(value, '$') >= 0 && !realm.IsSecretPath(path) {
			return v.fillValue(value, path)
		}
	}
	return value
}

// fillValue also lets a placeholder stand for a whole list or object, where Keycloak takes no text.
func (v *variables) fillValue(text string, path realm.Path) any {
	filled := v.fillText(path[len(path)-1], text)
	_, sole := realm.SolePlaceholder(text)
	inTextMap := len(path) > 1 && slices.Contains([]string{"attributes", "config"}, path[len(path)-2])
	if sole && !inTextMap && strings.IndexAny(filled, "[{") == 0 {
		if decoded, err := realm.Decode([]byte(filled)); err == nil {
			return realm.Seal(decoded, path)
		}
	}
	return filled
}

func (v *variables) fillText(field, text string) string {
	if strings.IndexByte(text, '$') < 0 {
		return text
	}
	filled, given := v.expand(text)
	if given {
		if v.written == nil {
			v.written = map[fieldText]string{}
		}
		v.written[fieldText{field, filled}] = text
		if realm.ItemName(realm.Object{field: filled}) != "" {
			v.written[fieldText{"", filled}] = text
		}
	}
	return filled
}

// expand returns the text filled, and whether a given value went into it.
func (v *variables) expand(text string) (filled string, given bool) {
	var out strings.Builder
	done := 0
	for _, p := range realm.Placeholders(text) {
		written := text[p.Start:p.End]
		value, ok := v.values[p.Name]
		if !ok {
			value, ok = v.values[strings.TrimPrefix(p.Name, "env.")]
		}
		switch {
		case ok:
			given = true
			v.noteUse(value, written)
		case p.HasDefault && !hasShellDefault(p):
			value, ok = v.expand(p.Default)
			given = given || ok
		case p.Form == realm.Escaped && p.KeycloakOwn():
			value = written[1:]
		default:
			value = written
		}
		out.WriteString(text[done:p.Start] + value)
		done = p.End
	}
	return out.String() + text[done:], given
}

// hasShellDefault spots ${X:-d} and ${X:=d}. Flux makes d of them and Keycloak -d or =d, so neither is assumed.
func hasShellDefault(p realm.Placeholder) bool {
	return p.Form == realm.Braced && strings.IndexAny(p.Default, "-=") == 0
}

func (v *variables) noteUse(value, placeholder string) {
	if len(value) < distinctiveLength {
		return
	}
	if v.used == nil {
		v.used = map[string]string{}
	}
	// Keycloak stores some texts in lower case.
	for _, stored := range []string{value, strings.ToLower(value)} {
		if known, ok := v.used[stored]; !ok || placeholder < known {
			v.used[stored] = placeholder
		}
	}
}

func (v *variables) spelling(field, text string) string {
	if v == nil || v.written == nil {
		return text
	}
	if written, ok := v.written[fieldText{field, text}]; ok {
		return written
	}
	v.once.Do(func() {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
		for _, value := range slices.SortedFunc(maps.Keys(v.used), longestFirst) {
			pairs = append(pairs, value, v.used[value])
		}
		v.replacer = strings.NewReplacer(pairs...)
	})
	return v.replacer.Replace(text)
}

// Fill returns a text with each placeholder filled that has a value or a default.
func Fill(text string, vars map[string]string) string {
	filled, _ := (&variables{values: vars}).expand(text)
	return filled
}

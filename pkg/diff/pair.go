package diff

import (
	"cmp"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// pair joins an item of the left list to one of the right. A side that lacks it has the index -1.
type pair struct {
	name        string
	left, right int
	guessed     bool // a name with a placeholder was joined to a live name that fits it
}

// pair matches two lists of distinct names: first the left ones in their order, then those of the right alone.
func (c *comparison) pair(left, right []string) []pair {
	unmatched := make(map[string]int, len(right))
	for i, name := range right {
		unmatched[name] = i
	}
	pairs := make([]pair, 0, len(left))
	for i, name := range left {
		j, ok := unmatched[name]
		if !ok {
			j = -1
		}
		delete(unmatched, name)
		pairs = append(pairs, pair{name: name, left: i, right: j})
	}
	for j, name := range right {
		if _, ok := unmatched[name]; ok {
			pairs = append(pairs, pair{name: name, left: -1, right: j})
		}
	}
	if c.againstLive() && len(unmatched) > 0 {
		return c.joinPlaceholders(pairs)
	}
	return pairs
}

// joinPlaceholders gives each name of the file that holds a placeholder one live name that fits it.
// Where a name is taken, its holder moves on to another if it can, so that as many as possible are joined.
func (c *comparison) joinPlaceholders(pairs []pair) []pair {
	var patterns, names []int
	for i, p := range pairs {
		switch inFile := p.left >= 0 == c.after.Live; {
		case p.left >= 0 && p.right >= 0:
		case !inFile:
			names = append(names, i)
		case hasPlaceholder(p.name):
			patterns = append(patterns, i)
		}
	}
	literals := make(map[int][]string, len(patterns))
	for _, i := range patterns {
		literals[i] = literalParts(pairs[i].name)
	}
	slices.SortStableFunc(patterns, func(a, b int) int {
		return cmp.Compare(len(strings.Join(literals[b], "")), len(strings.Join(literals[a], "")))
	})
	holders := map[int]int{}
	var place func(pattern int, tried map[int]bool) bool
	place = func(pattern int, tried map[int]bool) bool {
		for _, evict := range []bool{false, true} {
			for _, name := range names {
				holder, taken := holders[name]
				if taken != evict || tried[name] || !fitsParts(literals[pattern], pairs[name].name) {
					continue
				}
				if tried[name] = true; !taken || place(holder, tried) {
					holders[name] = pattern
					return true
				}
			}
		}
		return false
	}
	for _, pattern := range patterns {
		place(pattern, map[int]bool{})
	}
	for name, pattern := range holders {
		joined := &pairs[pattern]
		joined.left, joined.right, joined.guessed = max(joined.left, pairs[name].left), max(joined.right, pairs[name].right), true
		pairs[name].left, pairs[name].right = -1, -1
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.left < 0 && p.right < 0 })
}

func hasPlaceholder(text string) bool {
	return strings.IndexByte(text, '$') >= 0 && len(literalParts(text)) > 1
}

// literalParts splits a text at its placeholders, apart from those that are Keycloak's own data.
func literalParts(text string) []string {
	var parts []string
	done := 0
	for _, p := range realm.Placeholders(text) {
		if !p.KeycloakOwn() {
			parts, done = append(parts, text[done:p.Start]), p.End
		}
	}
	return append(parts, text[done:])
}

// fits reports whether some values of its placeholders turn the pattern into the text. A live text that holds
// a placeholder of its own was not filled from the pattern: ${CLAIM.email} does not fit ${CLAIM.sub}.
func fits(pattern, text string) bool {
	isForeign := func(p realm.Placeholder) bool { return !strings.Contains(pattern, text[p.Start:p.End]) }
	return fitsParts(literalParts(pattern), text) && !slices.ContainsFunc(realm.Placeholders(text), isForeign)
}

// isMessageKey tells ${phoneNumber}, which a theme translates, from ${CHAT_URL}, which should have been filled.
func isMessageKey(text string) bool {
	return !slices.ContainsFunc(realm.Placeholders(text), func(p realm.Placeholder) bool {
		return p.Form == realm.ConfigCLI || p.Name == strings.ToUpper(p.Name)
	})
}

// fitsParts reports whether the text is the parts, in order, with anything between them.
func fitsParts(parts []string, text string) bool {
	text, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}

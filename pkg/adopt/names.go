package adopt

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainName turns any text into a name that a declaration and a file may have. It may come out empty.
func plainName(text string) string {
	const longest = 100
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
	words := strings.FieldsFunc(unaccented, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	name := strings.Join(words, "-")
	return strings.Trim(name[:min(len(name), longest)], ".-")
}

// unused numbers a name past those that are taken, and takes it. Some file systems ignore case, so this does too.
func unused(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free] || taken[strings.ToLower(free)]; n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	taken[strings.ToLower(free)] = true
	return free
}

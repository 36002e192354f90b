package normal

import (
	"slices"
	"strconv"
	"strings"
)

// version is a Keycloak version: major, minor and patch.
type version [3]int

// latest stands for a server that is newer than any rule.
var latest = version{1 << 30}

func (v version) before(other version) bool { return slices.Compare(v[:], other[:]) < 0 }

// parseVersion reads the numbers at the start of a text such as 26.6, 26.6.4 or 26.4.2.redhat-00001,
// and says how many there were.
func parseVersion(text string) (v version, numbers int) {
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == '-' }) {
		n, err := strconv.Atoi(field)
		if err != nil || numbers == len(v) {
			break
		}
		v[numbers] = n
		numbers++
	}
	return v, numbers
}

// exportVersion reads the keycloakVersion of an export, which Red Hat SSO numbered in its own way.
func exportVersion(text string) (version, bool) {
	v, numbers := parseVersion(text)
	redHat := []version{{1, 9, 8}, {2, 5, 5}, {3, 4, 3}, {4, 8, 3}, {9, 0, 3}}
	if strings.HasSuffix(text, ".GA") && v[0] == 7 && v[1] < len(redHat) {
		return redHat[v[1]], true
	}
	// A release candidate, and even x.y.z.Final, counts as older than x.y.z.
	release, _, _ := strings.Cut(text, "-")
	if fields := strings.Split(release, "."); len(fields) > len(v) && !strings.HasPrefix(fields[len(v)], "redhat") {
		v[2]--
	}
	return v, numbers > 0
}

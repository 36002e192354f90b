package check

import (
	"embed"
	"encoding/json"
	"io/fs"
	"strconv"
	"strings"
)

//go:embed schemas/*.json
var schemaFiles embed.FS

// A schema is what one Keycloak accepts, as internal/cmd/recordschema records it.
//
// A type is string, boolean, int, long, any, =A|B for an enumeration, []T, {}T, or the name of a class.
type schema struct {
	Classes   map[string]map[string]string // class, field, type
	Providers map[string]string            // family, ids with spaces between them

	minor int  // the recorded version is 26.minor
	older bool // than the server, which may know more fields
}

// The entries of a class that are no fields.
const (
	ignoresUnknown = "*"
	acceptsText    = "(text)"
)

// loadSchema returns the oldest recording that is not older than the version, or else the newest.
// The recordings are compiled in, and a test reads each, so nothing here can fail.
func loadSchema(version string) *schema {
	names, _ := fs.Glob(schemaFiles, "schemas/*.json")
	wanted, chosen := release(version), ""
	distance := func(name string) int {
		gap := release(strings.TrimPrefix(name, "schemas/")) - wanted
		if gap < 0 {
			return unknownRelease - gap
		}
		return gap
	}
	for _, name := range names {
		if chosen == "" || distance(name) < distance(chosen) {
			chosen = name
		}
	}
	text, _ := schemaFiles.ReadFile(chosen)
	recorded := release(strings.TrimPrefix(chosen, "schemas/"))
	loaded := &schema{minor: recorded % 100, older: wanted > recorded && wanted != unknownRelease}
	_ = json.Unmarshal(text, loaded)
	return loaded
}

const unknownRelease = 9999

// release orders versions by their first two numbers: 26.6.4 is 2606.
func release(version string) int {
	majorText, rest, _ := strings.Cut(version, ".")
	minorText, _, _ := strings.Cut(rest, ".")
	major, err := strconv.Atoi(majorText)
	if err != nil {
		return unknownRelease
	}
	minor, _ := strconv.Atoi(minorText)
	return major*100 + minor
}

func (s *schema) provides(family, id string) bool {
	return strings.Contains(" "+s.Providers[family]+" ", " "+id+" ")
}

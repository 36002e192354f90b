//go:build keycloak

package check

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc64"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"realmsync/internal/corpus"
	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
)

var damageSeed = flag.Uint64("damage-seed", 1, "seed of the damage done to realm files")

func verdict(t *testing.T, document realm.Object, version string) []Finding {
	t.Helper()
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return refusals(Run(fileInput(t, "realm.json", string(text), version)))
}

func TestRealmFilesAgreeWithKeycloak(t *testing.T) {
	server := kctest.Shared(t)
	var counts tally
	for _, sample := range corpus.Some(corpus.Load(t), 5) {
		t.Run(sample.Name, func(t *testing.T) {
			prepared := sample.Prepare(t)
			counts.judge(t, sample.Name, verdict(t, prepared.Filled, server.Version), prepared.Import(t, server))
		})
	}
	t.Logf("Keycloak %s: %v", server.Version, counts)
}

func TestDamagedFilesAgreeWithKeycloak(t *testing.T) {
	server, rounds := kctest.Shared(t), 2
	if kctest.Full() {
		rounds = 4
	}
	var counts tally
	for _, sample := range corpus.Some(corpus.Load(t), 5) {
		random := rand.New(rand.NewPCG(*damageSeed, crc64.Checksum([]byte(sample.Name), crc64.MakeTable(crc64.ISO))))
		for round := range rounds {
			t.Run(fmt.Sprint(sample.Name, "/", round), func(t *testing.T) {
				prepared := sample.Prepare(t)
				// A file that is refused anyway would agree whatever is done to it.
				if len(verdict(t, prepared.Filled, server.Version)) > 0 {
					return
				}
				what := damage(prepared.Filled, random)
				counts.judge(t, what, verdict(t, prepared.Filled, server.Version), prepared.Import(t, server))
			})
		}
	}
	t.Logf("Keycloak %s: %v", server.Version, counts)
}

// A spot is a value in a realm, with the means to replace or remove it.
type spot struct {
	path  string
	value any
	set   func(values ...any) // none removes it; in a list, two put both in its place
	typo  func()              // misspells its key
}

// untouched are the realm's name, and the fields that corpus has pointed away from outside hosts.
var untouched = regexp.MustCompile(`^/realm$|connectionUrl|metadataDescriptorUrl|keystore|keyTab`)

// damage makes one random edit, which knows nothing of the rules, and says what it was.
func damage(document realm.Object, random *rand.Rand) string {
	// Choosing a shape of path first gives rare fields the same chance as those of long lists.
	byShape, index := map[string][]spot{}, regexp.MustCompile(`/\d+`)
	eachSpot(document, "", nil, func(s spot) {
		if shape := index.ReplaceAllString(s.path, "/#"); !untouched.MatchString(s.path) {
			shape = regexp.MustCompile(`(attributes|config|localizationTexts|[sS]erver|Headers)/.*|^/\w+$`).ReplaceAllString(shape, "$1")
			byShape[shape] = append(byShape[shape], s)
		}
	})
	shapes := slices.Sorted(maps.Keys(byShape))
	for len(shapes) > 0 {
		spots := byShape[shapes[random.IntN(len(shapes))]]
		s := spots[random.IntN(len(spots))]
		text, isText := s.value.(string)
		switch edit := random.IntN(6); {
		case edit == 0:
			s.set()
			return "removed " + s.path
		case edit == 1 && s.typo != nil:
			s.typo()
			return "misspelled " + s.path
		case edit == 1:
			s.set(s.value, realm.CloneValue(s.value))
			return "doubled " + s.path
		case edit == 2:
			other := []any{"text", true, json.Number("7"), []any{}, realm.Object{}}[random.IntN(5)]
			s.set(other)
			return fmt.Sprintf("set %s to %#v", s.path, other)
		case edit == 3 && isText:
			s.set(strings.Repeat("x", 300))
			return "lengthened " + s.path
		case edit >= 4 && isText && !strings.Contains(text, "://"):
			s.set(text + "x")
			return "renamed " + s.path
		}
	}
	return "nothing"
}

func eachSpot(value any, path string, replace func(any), visit func(spot)) {
	switch v := value.(type) {
	case realm.Object:
		for _, key := range v.Keys() {
			set := func(values ...any) {
				if delete(v, key); len(values) > 0 {
					v[key] = values[0]
				}
			}
			visit(spot{path + "/" + key, v[key], set, func() { v[key+"x"] = v[key]; delete(v, key) }})
			eachSpot(v[key], path+"/"+key, func(list any) { v[key] = list }, visit)
		}
	case []any:
		for i, item := range v {
			at := path + "/" + strconv.Itoa(i)
			visit(spot{at, item, func(values ...any) { replace(slices.Replace(slices.Clone(v), i, i+1, values...)) }, nil})
			eachSpot(item, at, func(list any) { v[i] = list }, visit)
		}
	}
}

package normal_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"realmsync/internal/kctest"
	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// eachVariation visits seeded variations of the samples, in normal form, under each baseline.
func eachVariation(t *testing.T, visit func(*normal.Baseline, *normal.Realm, *rand.Rand)) {
	random := rand.New(rand.NewPCG(9, 9))
	for _, version := range kctest.Versions {
		baseline := baselineFor(t, version)
		for _, sample := range slices.Repeat(ownSamples(t), 3) {
			visit(baseline, baseline.File(vary(sample, random).Realm, nil), random)
		}
	}
}

func TestNormalisingIsIdempotent(t *testing.T) {
	eachVariation(t, func(baseline *normal.Baseline, once *normal.Realm, _ *rand.Rand) {
		if twice := baseline.Live(once.Object, nil); !realm.Equal(once.Object, twice.Object) {
			t.Error("tidying a realm in normal form changes it")
			expectNone(t, "namely", diff.Compare(once, twice, nil))
		}
	})
}

// spoil changes or removes one value, chosen at random, and says which.
func spoil(object realm.Object, random *rand.Rand) realm.Path {
	type spot struct {
		path realm.Path
		set  func(any)
	}
	var spots []spot
	var walk func(value any, path realm.Path, set func(any))
	walk = func(value any, path realm.Path, set func(any)) {
		switch v := value.(type) {
		case realm.Object:
			for _, key := range v.Keys() {
				walk(v[key], path.Key(key), func(other any) { v[key] = other })
			}
		case []any:
			for i := range v {
				walk(v[i], path.Index(i), func(other any) { v[i] = other })
			}
		default:
			spots = append(spots, spot{path, set})
		}
	}
	walk(object, nil, nil)
	chosen := spots[random.IntN(len(spots))]
	switch old := object.At(chosen.path).(type) {
	case bool:
		chosen.set(!old)
	case json.Number:
		n, _ := old.Int64()
		chosen.set(json.Number(strconv.FormatInt(n+1, 10)))
	default:
		chosen.set([]any{realm.Text(old) + "x", "true", "0"}[random.IntN(3)])
	}
	return chosen.path
}

func TestADiffIsEmptyOnlyForEqualRealms(t *testing.T) {
	differing := 0
	eachVariation(t, func(baseline *normal.Baseline, before *normal.Realm, random *rand.Rand) {
		expectNone(t, "a realm against itself", diff.Compare(before, before, nil))
		for range 12 {
			document := before.Object.Clone()
			path := spoil(document, random)
			after := baseline.Live(document, nil)
			after.Live = false
			if realm.Equal(before.Object, after.Object) {
				continue
			}
			differing++
			if result := diff.Compare(before, after, nil); len(result.Changes)+len(result.NotCompared) == 0 {
				t.Errorf("a change at %v goes unseen", path)
			}
		}
	})
	if differing < 300 {
		t.Errorf("only %d pairs differ", differing)
	}
}

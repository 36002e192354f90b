package problem

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known name that word is most likely a typo of, or "" if none is near.
func Closest(word string, known []string) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, name := range known {
		if gap := len(name) - len(word); gap > bestDistance || -gap > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name))
		if distance < bestDistance || distance == bestDistance && name < best {
			best, bestDistance = name, distance
		}
	}
	return best
}

// Suggest returns "did you mean …?" if word is near a known name, and otherwise the fallback remedy.
func Suggest(word string, known []string, fallback string) string {
	if name := Closest(word, known); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return fallback
}

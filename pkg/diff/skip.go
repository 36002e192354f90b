package diff

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// skips is what a comparison leaves out: the gaps of its realms, and what the user ignores.
type skips struct {
	paths    map[realm.Ref][][]string // a Ref without a name stands for its kind
	patterns [][]string
}

// clientRoleFields are where each kind names the roles of clients, by client id.
var clientRoleFields = map[string][][]string{
	realm.KindRole:        {{"composites", "client"}},
	realm.KindGroup:       {{"clientRoles"}},
	realm.KindUser:        {{"clientRoles"}},
	realm.KindClientScope: {{realm.PartScopeMappings, "client"}},
	realm.KindClient:      {{realm.PartScopeMappings, "client"}, {realm.PartServiceAccount, "clientRoles"}},
}

func newSkips(gaps []realm.Gap, ignore []string) *skips {
	s := &skips{paths: map[realm.Ref][][]string{}}
	add := func(ref realm.Ref, path []string) { s.paths[ref.Key()] = append(s.paths[ref.Key()], path) }
	for _, gap := range gaps {
		add(gap.Ref, gap.Path)
		switch {
		case len(gap.Path) > 0 || gap.Name != "":
		case gap.Kind == realm.KindUser:
			add(realm.Ref{Kind: realm.KindClient}, []string{realm.PartServiceAccount})
		case gap.Kind == realm.KindClient:
			// Keycloak leaves the roles of clients that an account cannot see out of every other answer.
			for kind, paths := range clientRoleFields {
				for _, path := range paths {
					add(realm.Ref{Kind: kind}, path)
				}
			}
		}
	}
	for _, pattern := range ignore {
		s.patterns = append(s.patterns, strings.Split(pattern, "*"))
	}
	return s
}

func (s *skips) ignores(ref realm.Ref) bool {
	return slices.ContainsFunc(s.patterns, func(parts []string) bool { return fitsParts(parts, ref.String()) })
}

// hidden returns the paths in an object that gaps cover, and whether one covers all of it.
func (s *skips) hidden(ref realm.Ref) (paths [][]string, whole bool) {
	paths = slices.Concat(s.paths[ref.Key()], s.paths[realm.Ref{Kind: ref.Kind}])
	return paths, slices.ContainsFunc(paths, func(path []string) bool { return len(path) == 0 })
}

// isHidden reports whether a gap lies at this path. A step * in a gap stands for any name.
func (c *comparison) isHidden(path []string) bool {
	return slices.ContainsFunc(c.hidden, func(hidden []string) bool {
		return slices.EqualFunc(hidden, path, func(a, b string) bool { return a == b || a == "*" })
	})
}

// Fits reports whether a text fits a pattern in which * stands for any text.
func Fits(pattern, text string) bool { return fitsParts(strings.Split(pattern, "*"), text) }

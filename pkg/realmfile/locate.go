package realmfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// place is where one realm lies.
type place struct {
	holder   Holder
	manifest *splice.Node // the Kubernetes object, if any
	key      string
	scalar   *splice.Node     // the string under key
	source   *splice.Source   // the file, or the text under key
	embedded *splice.Embedded // from that text to the file
	node     *splice.Node
}

func (p *place) name() string { return p.node.Get("realm").Scalar() }

// survey is what a search of one file found.
type survey struct {
	name    string
	source  *splice.Source
	lines   func() []int
	realms  []*place
	damaged error // why a data key that seems to hold a realm could not be read
	encoded error // a Secret that may hold one in base64
}

func search(name, text string) (*survey, error) {
	source, err := parseText(name, text)
	if err != nil {
		return nil, blameText(name, text, 0, len(text), err)
	}
	s := &survey{name: name, source: source, lines: sync.OnceValue(func() []int { return lineStarts(text) })}
	plain := place{holder: PlainYAML, source: source}
	if source.JSON {
		plain.holder = PlainJSON
	}
	for i := range source.Documents {
		eachObject(&source.Documents[i], func(object *splice.Node) {
			if object.Get("kind") != nil && object.Get("realm") == nil {
				s.searchManifest(object)
			} else {
				s.consider(plain, object)
			}
		})
	}
	return s, nil
}

// eachObject visits a document, or the items of a list or of a Kubernetes List.
func eachObject(document *splice.Node, visit func(*splice.Node)) {
	if items := document.Get("items"); items != nil && strings.HasSuffix(document.Get("kind").Scalar(), "List") {
		document = items
	}
	if document = document.Resolved(); document.Kind != splice.List {
		visit(document)
		return
	}
	for i := range document.Children {
		visit(document.Children[i].Resolved())
	}
}

// consider records an object if it is a realm. A client adapter's keycloak.json also has a "realm" key.
func (s *survey) consider(at place, object *splice.Node) {
	if at.node = object.Resolved(); at.name() != "" && object.Get("auth-server-url") == nil {
		s.realms = append(s.realms, &at)
	}
}

func (s *survey) searchManifest(manifest *splice.Node) {
	at := place{holder: Holder(manifest.Get("kind").Scalar()), manifest: manifest, source: s.source}
	switch at.holder {
	case RealmImport:
		s.consider(at, manifest.Get("spec", "realm"))
	case ConfigMap:
		s.searchData(at, manifest.Get("data"))
	case Secret:
		s.searchData(at, manifest.Get("stringData"))
		if data := manifest.Get("data"); data != nil || manifest.Get("sops") != nil {
			s.encoded = problem.At(s.position(manifest.Start), "found no realm: this Secret's data is encoded or encrypted",
				"keep the realm in a ConfigMap or under stringData, with placeholders for its secrets")
		}
	}
}

func (s *survey) searchData(at place, data *splice.Node) {
	members := data.Members()
	for _, key := range slices.SortedFunc(maps.Keys(members), func(a, b string) int { return members[a].Entry - members[b].Entry }) {
		scalar := members[key].Resolved()
		if scalar.Kind != splice.String || !strings.Contains(scalar.Text, "realm") {
			continue
		}
		at.key, at.scalar, at.embedded = key, scalar, s.source.Embed(scalar)
		var err error
		if at.source, err = parseText(key, scalar.Text); err != nil {
			s.noteDamage(at, err)
			continue
		}
		for i := range at.source.Documents {
			eachObject(&at.source.Documents[i], func(object *splice.Node) { s.consider(at, object) })
		}
	}
}

// noteDamage keeps the error of a data key that is meant as JSON or YAML. Scripts mention realms too.
func (s *survey) noteDamage(at place, err error) {
	scalar := at.scalar
	text := strings.TrimSpace(scalar.Text)
	meant := hasExtension(at.key, ".json", ".yaml", ".yml") || strings.HasPrefix(text, "{") || strings.Contains("\n"+text, "\nrealm:")
	var inner *problem.Problem
	if s.damaged != nil || !meant || !errors.As(err, &inner) {
		return
	}
	starts := lineStarts(scalar.Text)
	offset := at.embedded.Offset(starts[min(max(inner.Line, 1), len(starts))-1])
	err = problem.At(s.position(offset), fmt.Sprintf("under the key %q: %s", at.key, inner.Message), inner.Remedy)
	s.damaged = blameText(s.name, s.source.Text, scalar.Start, scalar.End, err)
}

// choose picks the realm of a name, or the only one.
func (s *survey) choose(name string) (*place, error) {
	candidates := s.wholeRealms()
	matching := slices.DeleteFunc(slices.Clone(candidates), func(p *place) bool { return name != "" && p.name() != name })
	if len(matching) == 0 && len(candidates) == 1 && len(realm.Placeholders(candidates[0].name())) > 0 {
		matching = candidates // Its name is known only once it is filled.
	}
	file := problem.Position{File: s.name}
	switch {
	case s.damaged != nil && (name == "" || len(matching) == 0):
		return nil, s.damaged
	case len(matching) == 1:
		return matching[0], nil
	case len(candidates) == 0 && s.encoded != nil:
		return nil, s.encoded
	case len(candidates) == 0:
		return nil, blameText(s.name, s.source.Text, 0, len(s.source.Text), problem.At(file, "found no realm in this file",
			`give a JSON or YAML realm with a "realm" key, or a ConfigMap, Secret or KeycloakRealmImport that holds one`))
	case len(matching) == 0:
		return nil, problem.At(file, fmt.Sprintf("found no realm %q, only %s", name, s.list(candidates)), "correct --realm, or realm: in realmsync.yaml")
	case slices.ContainsFunc(matching, func(p *place) bool { return p.name() != matching[0].name() }):
		return nil, problem.At(file, "the file holds several realms: "+s.list(matching), "choose one with --realm NAME, or with realm: in realmsync.yaml")
	}
	return nil, problem.At(file, "the file holds the same realm more than once: "+s.list(matching), "join the parts into one, or give each a file of its own")
}

// wholeRealms leaves out the files of users that an export writes beside a realm.
func (s *survey) wholeRealms() []*place {
	onlyUsers := func(p *place) bool {
		return len(p.node.Children) == 2 && (p.node.Get("users") != nil || p.node.Get("federatedUsers") != nil)
	}
	whole := map[string]bool{}
	for _, p := range s.realms {
		whole[p.name()] = whole[p.name()] || !onlyUsers(p)
	}
	return slices.DeleteFunc(slices.Clone(s.realms), func(p *place) bool { return onlyUsers(p) && whole[p.name()] })
}

func (s *survey) list(places []*place) string {
	names := make([]string, len(places))
	for i, p := range places {
		names[i] = fmt.Sprintf("%q (line %d)", p.name(), s.position(p.embedded.Offset(p.node.Start)).Line)
	}
	return strings.Join(names, ", ")
}

func (s *survey) position(offset int) problem.Position { return positionAt(s.name, s.lines(), offset) }

// Package realmfile finds the realm in a file, tells where each of its values lies, and edits it in place.
package realmfile

import (
	"strings"
	"sync"
	"unicode/utf8"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
	"realmsync/pkg/yamltext"
)

// Holder is what holds a realm in its file.
type Holder string

// The holders. The Kubernetes ones are spelled as their kind.
const (
	PlainJSON   Holder = "JSON"
	PlainYAML   Holder = "YAML"
	ConfigMap   Holder = "ConfigMap"
	Secret      Holder = "Secret"
	RealmImport Holder = "KeycloakRealmImport"
)

// Metadata is that of the Kubernetes object that holds a realm.
type Metadata struct {
	Name, Namespace     string
	Labels, Annotations map[string]string
}

// File is one realm, and the text that it came from. It never changes, and is safe for concurrent use.
type File struct {
	Name     string
	Realm    realm.Object // secrets are sealed, placeholders stay text
	Holder   Holder
	Key      string // the data key, in a ConfigMap or a Secret
	Metadata Metadata

	source  *splice.Source
	realms  []*place // every realm in the file
	place   *place   // this one
	lines   func() []int
	members sync.Map // *splice.Node to its Members, for objects too large to scan
}

// Parse reads the realm of the given name from a file's text. The name may be "" if there is only one.
func Parse(name string, text []byte, realmName string) (*File, error) {
	found, err := search(name, string(text))
	if err != nil {
		return nil, err
	}
	chosen, err := found.choose(realmName)
	if err != nil {
		return nil, err
	}
	return found.open(chosen)
}

// parseText parses a file, or a data key, as JSON or as YAML.
func parseText(name, text string) (*splice.Source, error) {
	if err := yamltext.CheckSize(name, len(text)); err != nil {
		return nil, err
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, problem.At(problem.Position{File: name}, "the file is not UTF-8 text", "save it as UTF-8")
	}
	start := strings.TrimLeft(text, "\uFEFF \t\r\n")
	if !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") && !hasExtension(name, ".json") {
		return splice.ParseYAML(name, text)
	}
	source, err := splice.ParseJSON(name, text)
	if err != nil && hasExtension(name, ".yaml", ".yml") {
		return splice.ParseYAML(name, text)
	}
	return source, err
}

func hasExtension(name string, extensions ...string) bool {
	for _, extension := range extensions {
		if strings.HasSuffix(strings.ToLower(name), extension) {
			return true
		}
	}
	return false
}

func (s *survey) open(chosen *place) (*File, error) {
	if err := s.refuseHelm(chosen); err != nil {
		return nil, err
	}
	value, _ := realm.Seal(chosen.node.Value(), make(realm.Path, 0, 16)).(realm.Object)
	metadata := chosen.manifest.Get("metadata")
	return &File{
		Name: s.name, Realm: value, Holder: chosen.holder, Key: chosen.key,
		Metadata: Metadata{
			Name: metadata.Get("name").Scalar(), Namespace: metadata.Get("namespace").Scalar(),
			Labels: shortTexts(metadata.Get("labels")), Annotations: shortTexts(metadata.Get("annotations")),
		},
		source: s.source, realms: s.realms, place: chosen, lines: s.lines,
	}, nil
}

// shortTexts reads labels or annotations, except kubectl's copy of the whole object, which holds its secrets.
func shortTexts(node *splice.Node) map[string]string {
	texts := map[string]string{}
	for key, member := range node.Members() {
		if key != "kubectl.kubernetes.io/last-applied-configuration" {
			texts[key] = member.Scalar()
		}
	}
	return texts
}

// Bytes returns the whole file, secrets included: it is for writing, never for showing.
func (f *File) Bytes() []byte { return []byte(f.source.Text) }

// IsJSON reports whether the realm itself is written as JSON, whatever holds it.
func (f *File) IsJSON() bool { return f.place.source.JSON }

// String names the file, so that printing a File shows none of its text.
func (f *File) String() string { return f.Name }

package delivery

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// fluxForce has Flux delete and create an object that it cannot patch, such as a Job with a new pod template.
const fluxForce = "kustomize.toolkit.fluxcd.io/force"

// Stamp returns the manifest with the realm file's checksum on the pod template, so that a new file rolls the pods.
// Nothing else in the text changes.
func (w *Workload) Stamp(realmFile []byte) ([]byte, error) {
	// A checkout with CRLF line ends must give the same sum.
	sum := sha256.Sum256(bytes.ReplaceAll(realmFile, []byte("\r\n"), []byte("\n")))
	want := withText(w.object, fmt.Sprintf("sha256-%x", sum[:16]), "spec", "template", "metadata", "annotations", checksumKey(w.realm))
	metadata := w.object.Object("metadata")
	if w.Mode == ConfigCLI && !metadata.Object("annotations").Has(fluxForce) && !metadata.Object("labels").Has(fluxForce) {
		want = withText(want, "enabled", "metadata", "annotations", fluxForce)
	}
	text := splice.Apply(w.source.Text, w.source.Edits(&w.source.Documents[w.document], w.object, want))
	stamped, err := splice.ParseYAML(w.file, text)
	if err != nil || len(stamped.Documents) != len(w.source.Documents) || !realm.Equal(stamped.Documents[w.document].Value(), want) {
		return nil, problem.At(problem.Position{File: w.file}, "the checksum cannot be added without changing something else",
			"give the pod template annotations of its own, without YAML anchors")
	}
	return []byte(text), nil
}

// IsStamped reports whether the pod template has the annotation for the checksum.
func (w *Workload) IsStamped() bool { return w.annotations().Has(checksumKey(w.realm)) }

// Checksum returns the value of that annotation.
func (w *Workload) Checksum() string { return w.annotations().Text(checksumKey(w.realm)) }

func (w *Workload) annotations() realm.Object {
	return w.template().Object("metadata").Object("annotations")
}

func withText(object realm.Object, text string, keys ...string) realm.Object {
	if len(keys) == 1 {
		return object.With(keys[0], text)
	}
	return object.With(keys[0], withText(object.Object(keys[0]), text, keys[1:]...))
}

// checksumKey has the realm in it, because one Keycloak may import several.
func checksumKey(realmName string) string { return "checksum/realm-" + Slug(realmName) }

// Slug turns a name into one that Kubernetes and git accept, with room to spare. Different names stay different.
func Slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := fmt.Sprintf("%.36s", strings.Join(words, "-"))
	if slug == name && name != "" {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", slug, sum[:3]), "-")
}

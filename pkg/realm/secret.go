package realm

import (
	"fmt"
	"io"
	"unique"
)

// Mask is what Keycloak sends, and what realmsync prints, in place of a secret.
const Mask = "**********"

// Secret is a value that no output may show. It holds its text behind a pointer and formats as Mask,
// so that neither a renderer nor a stray %v can print it. Secrets with the same text are ==.
type Secret struct{ text unique.Handle[string] }

// NewSecret seals text.
func NewSecret(text string) Secret { return Secret{unique.Make(text)} }

// Masked reports whether the text is Keycloak's mask rather than a secret.
func (s Secret) Masked() bool { return s == NewSecret(Mask) }

// Format prints Mask for every verb.
func (Secret) Format(w fmt.State, _ rune) { _, _ = io.WriteString(w, Mask) }

// MarshalText gives Mask to every encoder.
func (Secret) MarshalText() ([]byte, error) { return []byte(Mask), nil }

// Satisfies puts a question to the text, such as whether it is too long. The test must not keep what it sees.
func (s Secret) Satisfies(test func(text string) bool) bool {
	return s != Secret{} && test(s.text.Value())
}

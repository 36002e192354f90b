package diff

import (
	"slices"

	"realmsync/pkg/realm"
)

func isSealed(value any) bool {
	_, ok := value.(realm.Secret)
	return ok
}

// isSecret also covers a placeholder that stands in a secret's place, which is left as text.
func isSecret(path []string, value any) bool {
	if text, ok := value.(string); ok {
		return hasPlaceholder(text) && realm.IsSecretPath(path)
	}
	return isSealed(value)
}

func isMask(value any) bool {
	secret, ok := value.(realm.Secret)
	return ok && secret.Masked()
}

// secretsDiffer compares what the secrets say only between two files. Against a live realm or an export, all
// that counts is whether there is one.
func (c *comparison) secretsDiffer(path []string, before, after any) bool {
	live := c.before.Live || c.after.Live
	if !live && before == after {
		return false
	}
	if !live && !isMask(before) && !isMask(after) {
		return true
	}
	if (before == nil || after == nil) && !c.mayBeUnstated(path, before, after) {
		return true
	}
	c.notCompared(path, realm.Masked)
	return false
}

// mayBeUnstated reports whether a secret on one side alone is no difference: Keycloak makes up a client's
// secrets, and a placeholder may have been filled with nothing.
func (c *comparison) mayBeUnstated(path []string, before, after any) bool {
	return c.ref.Kind == realm.KindClient && len(path) <= 2 || hasPlaceholder(realm.Text(before)+realm.Text(after))
}

func (c *comparison) secrets(path []string, before, after []any) {
	switch {
	case c.before.Live || c.after.Live || slices.ContainsFunc(before, isMask) || slices.ContainsFunc(after, isMask):
		c.notCompared(path, realm.Masked)
	case !realm.Equal(before, after):
		c.report(Change{Action: Update, Path: path, Before: orNil(before), After: orNil(after)})
	}
}

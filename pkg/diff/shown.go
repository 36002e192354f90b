package diff

import (
	"realmsync/pkg/realm"
)

// What a result shows has the values of variables put back as their placeholders.

func (c *comparison) spelling(field, text string) string {
	if spelled := c.before.Spelling(field, text); spelled != text {
		return spelled
	}
	return c.after.Spelling(field, text)
}

func (c *comparison) shownRef() realm.Ref {
	return realm.Ref{Kind: c.ref.Kind, Name: c.spelling("", c.ref.Name)}
}

func (c *comparison) shownPath(path []string, member bool) []string {
	shown := make([]string, len(path))
	for i, step := range path {
		field := ""
		if member && i == len(path)-1 {
			field = fieldOf(path, member)
		}
		shown[i] = c.spelling(field, step)
	}
	return shown
}

// fieldOf returns the field that holds the value at a path.
func fieldOf(path []string, member bool) string {
	if member {
		path = path[:len(path)-1]
	}
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1]
}

func (c *comparison) shown(field string, value any) any {
	return c.after.Spelled(field, c.before.Spelled(field, value))
}

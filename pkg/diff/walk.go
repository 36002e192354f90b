package diff

import (
	"slices"

	"realmsync/pkg/realm"
)

// The walk shares one path, which grows and shrinks: what keeps a path copies it.

func (c *comparison) objects(path []string, before, after realm.Object) {
	var left, right []string
	for key, value := range before {
		if other, ok := after[key]; ok {
			c.values(append(path, key), value, other)
		} else {
			left = append(left, key)
		}
	}
	for key := range after {
		if _, ok := before[key]; !ok {
			right = append(right, key)
		}
	}
	if len(left)+len(right) == 0 {
		return
	}
	slices.Sort(left)
	slices.Sort(right)
	for _, p := range c.pair(left, right) {
		var l, r any
		if p.left >= 0 {
			l = before[left[p.left]]
		}
		if p.right >= 0 {
			r = after[right[p.right]]
		}
		if p.guessed {
			c.notCompared(append(path, p.name), realm.Unresolved)
		}
		c.values(append(path, p.name), l, r)
	}
}

func (c *comparison) values(path []string, before, after any) {
	if c.isHidden(path) || isExecutionPriority(path) {
		return
	}
	objectBefore, isObjectBefore := before.(realm.Object)
	objectAfter, isObjectAfter := after.(realm.Object)
	listBefore, isListBefore := before.([]any)
	listAfter, isListAfter := after.([]any)
	switch {
	case isObjectBefore && isObjectAfter:
		c.objects(path, objectBefore, objectAfter)
	case (isObjectBefore && after == nil || isObjectAfter && before == nil) && !c.isWhole(path):
		c.objects(path, objectBefore, objectAfter)
	case (isListBefore || before == nil) && (isListAfter || after == nil):
		c.lists(path, listBefore, listAfter)
	default:
		c.scalars(path, before, after)
	}
}

// isWhole reports whether the object at a path comes and goes as one, rather than field by field.
// In the user profile, even an empty one has a meaning.
func (c *comparison) isWhole(path []string) bool {
	return c.ref.Kind == realm.KindUserProfile || len(path) == 1 && (path[0] == realm.PartServiceAccount || path[0] == "authorizationSettings")
}

// isExecutionPriority spots the number that only restates the order of a flow, which lists compares.
func isExecutionPriority(path []string) bool {
	return len(path) == 3 && path[2] == "priority" && path[0] == "authenticationExecutions"
}

func (c *comparison) lists(path []string, before, after []any) {
	if c.settledAsPlain(before, after) {
		return
	}
	if len(before) <= 1 && len(after) <= 1 && holdsValues(path) && !hasObject(before) && !hasObject(after) {
		c.singleValues(path, before, after)
		return
	}
	if slices.ContainsFunc(before, isSealed) || slices.ContainsFunc(after, isSealed) {
		c.secrets(path, before, after)
		return
	}
	left, right := realm.ItemNames(before), realm.ItemNames(after)
	var kept []pair
	for _, p := range c.pair(left, right) {
		at := realm.Path(path).Key(p.name)
		switch {
		case c.isHidden(at):
		case p.left < 0:
			c.item(at, nil, after[p.right])
		case p.right < 0:
			c.item(at, before[p.left], nil)
		case p.guessed:
			c.notCompared(at, realm.Unresolved)
			c.values(at, before[p.left], after[p.right])
		default:
			kept = append(kept, p)
			c.values(at, before[p.left], after[p.right])
		}
	}
	// The normal form sorts every list whose order means nothing.
	if !slices.IsSortedFunc(kept, func(a, b pair) int { return a.right - b.right }) {
		c.report(Change{Action: Update, Path: path, Before: realm.ListOf(left), After: realm.ListOf(right)})
	}
}

// settledAsPlain is the quick way past equal lists of texts that hold no placeholder.
func (c *comparison) settledAsPlain(before, after []any) bool {
	return slices.EqualFunc(before, after, func(a, b any) bool {
		text, ok := a.(string)
		return ok && b == a && (!c.againstLive() || !hasPlaceholder(text))
	})
}

// holdsValues reports whether a path ends in an attribute or a setting, which Keycloak wraps in a list.
func holdsValues(path []string) bool {
	return len(path) >= 2 && (path[len(path)-2] == "attributes" || path[len(path)-2] == "config")
}

func hasObject(list []any) bool {
	return slices.ContainsFunc(list, func(item any) bool { _, ok := item.(realm.Object); return ok })
}

// singleValues compares lists of at most one value as that value, and reports them as the lists they are.
func (c *comparison) singleValues(path []string, before, after []any) {
	var l, r any
	if len(before) > 0 {
		l = before[0]
	}
	if len(after) > 0 {
		r = after[0]
	}
	if c.differ(path, l, r) {
		c.report(Change{Action: Update, Path: path, Before: orNil(before), After: orNil(after)})
	}
}

func orNil(list []any) any {
	if len(list) == 0 {
		return nil
	}
	return list
}

func (c *comparison) item(path []string, before, after any) {
	c.report(Change{Action: Update, Path: path, Before: before, After: after, Member: !hasObject([]any{before, after})})
}

func (c *comparison) scalars(path []string, before, after any) {
	if c.differ(path, before, after) {
		c.report(Change{Action: Update, Path: path, Before: before, After: after})
	}
}

// differ reports whether two values are known to differ. It lists the place if that cannot be known.
func (c *comparison) differ(path []string, before, after any) bool {
	if isSecret(path, before) || isSecret(path, after) {
		return c.secretsDiffer(path, before, after)
	}
	if c.againstLive() {
		written, live := before, after
		if c.before.Live {
			written, live = after, before
		}
		if pattern, ok := written.(string); ok && hasPlaceholder(pattern) && fits(pattern, realm.Text(live)) {
			if pattern != live || !isMessageKey(pattern) {
				c.notCompared(path, realm.Unresolved)
			}
			return false
		}
	}
	return !realm.Equal(before, after)
}

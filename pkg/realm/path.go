package realm

import (
	"slices"
	"strconv"
)

// Path leads from the top of a realm to one value, by object keys and by list indexes in decimal.
type Path []string

// Key returns the path extended by object keys.
func (p Path) Key(keys ...string) Path { return append(slices.Clip(p), keys...) }

// Index returns the path extended by a list index.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// At returns the value at a path, or nil.
func (o Object) At(path Path) any {
	var value any = o
	for _, step := range path {
		switch v := value.(type) {
		case Object:
			value = v[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(v) {
				return nil
			}
			value = v[i]
		default:
			return nil
		}
	}
	return value
}

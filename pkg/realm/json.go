package realm

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Decode parses JSON into the model's value types. It does not seal secrets: see Seal.
func Decode(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return asModel(value), nil
}

func asModel(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, child := range v {
			v[key] = asModel(child)
		}
		return Object(v)
	case []any:
		for i, item := range v {
			v[i] = asModel(item)
		}
	}
	return value
}

// identityKeys name an object, so they are written first.
var identityKeys = []string{"realm", "clientId", "username", "alias", "clientScope", "client", "name"}

// WritingOrder returns the keys as generated text lists them: names first, then scalars, then containers.
func (o Object) WritingOrder() []string {
	rank := func(key string) int {
		switch o[key].(type) {
		case Object, []any:
			return len(identityKeys) + 1
		}
		if i := slices.Index(identityKeys, key); i >= 0 {
			return i
		}
		return len(identityKeys)
	}
	keys := o.Keys()
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	return keys
}

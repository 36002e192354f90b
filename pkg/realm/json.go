package realm

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode parses JSON into the model's value types, which share no memory with data.
// It does not seal secrets: see Seal.
func Decode(data []byte) (any, error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.tokens.Reset(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	d.keys, d.values = d.keys[:0], d.values[:0]
	value, err := d.value()
	if err != nil {
		return nil, err
	}
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	return value, nil
}

var decoders = sync.Pool{New: func() any { return &decoder{seed: maphash.MakeSeed()} }}

// A decoder gathers the members of open containers on stacks, so that each is allocated once, at its size.
type decoder struct {
	tokens jsontext.Decoder
	keys   []string
	values []any
	text   []byte
	seed   maphash.Seed
	recent [1024]any // strings by hash: a realm repeats its keys and most of its values
}

func (d *decoder) value() (any, error) {
	switch d.tokens.PeekKind() {
	case '{', '[':
		return d.container()
	}
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	switch raw.Kind() {
	case '"':
		return d.unquote(raw), nil
	case '0':
		return json.Number(raw), nil
	case 'n':
		return nil, nil
	}
	return raw.Kind() == 't', nil
}

func (d *decoder) container() (any, error) {
	opening, err := d.tokens.ReadToken()
	if err != nil {
		return nil, err
	}
	isObject, firstKey, firstValue := opening.Kind() == '{', len(d.keys), len(d.values)
	for kind := d.tokens.PeekKind(); kind != '}' && kind != ']'; kind = d.tokens.PeekKind() {
		if isObject {
			raw, err := d.tokens.ReadValue()
			if err != nil {
				return nil, err
			}
			d.keys = append(d.keys, d.unquote(raw).(string))
		}
		value, err := d.value()
		if err != nil {
			return nil, err
		}
		d.values = append(d.values, value)
	}
	if _, err := d.tokens.ReadToken(); err != nil {
		return nil, err
	}
	keys, values := d.keys[firstKey:], d.values[firstValue:]
	d.keys, d.values = d.keys[:firstKey], d.values[:firstValue]
	defer clear(values)
	if !isObject {
		return append(make([]any, 0, len(values)), values...), nil
	}
	object := make(Object, len(keys))
	for i, key := range keys {
		object[key] = values[i]
	}
	return object, nil
}

func (d *decoder) unquote(raw []byte) any {
	text := raw[1 : len(raw)-1]
	if bytes.IndexByte(text, '\\') >= 0 || !utf8.Valid(text) {
		// The only error left is invalid UTF-8, which becomes U+FFFD.
		d.text, _ = jsontext.AppendUnquote(d.text[:0], raw)
		text = d.text
	}
	slot := &d.recent[maphash.Bytes(d.seed, text)%uint64(len(d.recent))]
	if known, ok := (*slot).(string); !ok || known != string(text) {
		*slot = string(text)
	}
	return *slot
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

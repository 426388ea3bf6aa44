package engine

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Opt is a key of an update. Left out, it keeps the stored value; null clears it.
// The zero Opt is a key left out.
type Opt[T any] struct {
	Value T
	Given bool
	Null  bool
}

// Set returns a key that has the value v.
func Set[T any](v T) Opt[T] { return Opt[T]{Value: v, Given: true} }

// Null returns a key that clears the stored value.
func Null[T any]() Opt[T] { return Opt[T]{Given: true, Null: true} }

// IsZero reports whether the key was left out.
func (o Opt[T]) IsZero() bool { return !o.Given }

// Has reports whether the key was given and is not null.
func (o Opt[T]) Has() bool { return o.Given && !o.Null }

// Or returns the stored value if the key was left out, the zero value if it is null, and otherwise its value.
func (o Opt[T]) Or(stored T) T {
	if o.Given {
		return o.Value
	}
	return stored
}

// MarshalJSON implements encoding/json.Marshaler.
func (o Opt[T]) MarshalJSON() ([]byte, error) { return json.Marshal(o) }

// UnmarshalJSON implements encoding/json.Unmarshaler.
func (o *Opt[T]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, o) }

// MarshalJSONTo implements json.MarshalerTo.
func (o Opt[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !o.Has() {
		return enc.WriteToken(jsontext.Null)
	}
	if text, ok := any(o.Value).(string); ok {
		return enc.WriteToken(jsontext.String(text))
	}
	return json.MarshalEncode(enc, o.Value)
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *Opt[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*o = Opt[T]{Given: true, Null: dec.PeekKind() == 'n'}
	return json.UnmarshalDecode(dec, &o.Value)
}

// Name is the id of a person or an agent. In JSON, nobody is null.
type Name string

// MarshalJSON implements encoding/json.Marshaler.
func (n Name) MarshalJSON() ([]byte, error) { return json.Marshal(n) }

// MarshalJSONTo implements json.MarshalerTo.
func (n Name) MarshalJSONTo(enc *jsontext.Encoder) error { return writeOrNull(enc, string(n)) }

func writeOrNull(enc *jsontext.Encoder, text string) error {
	if text == "" {
		return enc.WriteToken(jsontext.Null)
	}
	return enc.WriteToken(jsontext.String(text))
}

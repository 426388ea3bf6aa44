package engine

import (
	"bytes"
	stdjson "encoding/json"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Fields holds a ticket's custom values. Numbers are read as encoding/json.Number, so that they
// keep every digit.
type Fields map[string]any

// UnmarshalJSON implements encoding/json.Unmarshaler.
func (f *Fields) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, f) }

// MarshalJSONTo implements json.MarshalerTo.
func (f Fields) MarshalJSONTo(enc *jsontext.Encoder) error {
	if len(f) == 0 {
		return enc.WriteValue(jsontext.Value("{}"))
	}
	// Only encoding/json writes its own Number as a number.
	data, err := stdjson.Marshal(map[string]any(f))
	if err != nil {
		return err
	}
	return enc.WriteValue(data)
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (f *Fields) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	data, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if kind := data.Kind(); kind != '{' && kind != 'n' {
		return &json.SemanticError{JSONKind: kind, GoType: reflect.TypeFor[Fields]()}
	}
	exact := stdjson.NewDecoder(bytes.NewReader(data))
	exact.UseNumber()
	return exact.Decode((*map[string]any)(f))
}

package yamlfile

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
)

// Decode reads the value into v, as [engine.Decode] reads JSON.
func (n Node) Decode(v any) error { return n.Locate(engine.Decode(n.JSON(v), v)) }

// JSON returns the value as JSON that is meant for v. YAML leaves open whether 007 or no is text,
// so each scalar is written as the kind that its place in v takes.
func (n Node) JSON(v any) []byte {
	w := writer{keys: map[reflect.Type]map[string]reflect.Type{}}
	w.value(n, reflect.TypeOf(v))
	return w.Bytes()
}

var anyType = reflect.TypeFor[any]()

type writer struct {
	bytes.Buffer
	keys map[reflect.Type]map[string]reflect.Type
}

func (w *writer) value(n Node, target reflect.Type) {
	switch target = held(target); {
	case n.IsList():
		w.WriteByte('[')
		for i, item := range n.Items() {
			w.comma(i)
			w.value(item, w.inner(target, ""))
		}
		w.WriteByte(']')
	case n.IsMap():
		w.WriteByte('{')
		for i, entry := range n.Entries() {
			w.comma(i)
			w.quote(entry.Key)
			w.WriteByte(':')
			w.value(entry.Node, w.inner(target, entry.Key))
		}
		w.WriteByte('}')
	default:
		if text, literal := scalar(n, target); literal {
			w.WriteString(text)
		} else {
			w.quote(text)
		}
	}
}

func (w *writer) comma(i int) {
	if i > 0 {
		w.WriteByte(',')
	}
}

func (w *writer) quote(text string) {
	quoted, _ := jsontext.AppendQuote(w.AvailableBuffer(), text) // both parsers refuse invalid UTF-8
	w.Write(quoted)
}

// held looks through pointers and [engine.Opt].
func held(t reflect.Type) reflect.Type {
	switch {
	case t.Kind() == reflect.Pointer:
		return held(t.Elem())
	case t.Kind() == reflect.Struct && strings.HasPrefix(t.Name(), "Opt["):
		return held(t.Field(0).Type)
	}
	return t
}

// inner returns the type of a list's items or of a key's value, and anyType if t does not say.
func (w *writer) inner(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map || t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8 {
		return t.Elem()
	}
	if t.Kind() == reflect.Struct && w.keys[t] == nil {
		w.keys[t] = map[string]reflect.Type{}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			w.keys[t][name] = field.Type
		}
	}
	if found := w.keys[t][key]; found != nil {
		return found
	}
	return anyType
}

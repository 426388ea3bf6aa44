package engine

import (
	"encoding"
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine/internal/show"
)

// smallInput is a length at which no input takes enough memory to be worth measuring.
const smallInput = 1 << 10

// Decode reads JSON into v. It refuses an unknown or repeated key and a value of the wrong kind
// with an [*Error] that names the place and what would be right. Input whose lists and maps
// would take too much memory is refused before any of it is built.
func Decode(data []byte, v any) error { return DecodeWithin(data, v, func(int) error { return nil }) }

// DecodeWithin is [Decode] for a caller with a budget of memory. Before it builds anything it tells
// reserve about how many bytes that will take, and gives up if reserve returns an error.
func DecodeWithin(data []byte, v any, reserve func(bytes int) error) error {
	if len(data) > MaxRequestBytes {
		return Errorf(TooLarge, "", "the input is %d bytes long; the limit is 32 MiB", len(data))
	}
	if len(data) > smallInput {
		size, err := decodedSize(data, reflect.TypeOf(v))
		if err == nil {
			err = reserve(len(data) + size)
		}
		if err != nil {
			return err
		}
	}
	err := json.Unmarshal(data, v, json.RejectUnknownMembers(true))
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return syntaxRefusal(syntax)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return valueRefusal(semantic)
	}
	if err != nil {
		return invalid("", "not valid JSON: %v", err)
	}
	return nil
}

func syntaxRefusal(e *jsontext.SyntacticError) error {
	switch {
	case errors.Is(e.Err, jsontext.ErrDuplicateName):
		return invalid(placeOf(e.JSONPointer), "this key is given twice")
	case errors.Is(e.Err, io.ErrUnexpectedEOF):
		return invalid("", "not valid JSON: it ends early, at byte %d", e.ByteOffset)
	}
	return invalid(placeOf(e.JSONPointer), "not valid JSON at byte %d: %v", e.ByteOffset, e.Err)
}

func valueRefusal(e *json.SemanticError) error {
	place := placeOf(e.JSONPointer)
	switch {
	case errors.Is(e.Err, json.ErrUnknownName):
		return Unknown(place, "key", e.JSONPointer.LastToken(), slices.Values(keysOf(e.GoType)))
	case e.GoType == nil:
		return invalid(place, "%v", e.Err)
	case e.Err != nil && e.GoType != reflect.TypeFor[time.Time]() && readsText(e.GoType) && e.JSONKind == '"':
		return invalid(place, "%v", e.Err)
	}
	found := map[jsontext.Kind]string{'"': "text", '0': "a number", 't': "true", 'f': "false", '{': "an object", '[': "a list"}[e.JSONKind]
	if len(e.JSONValue) > 0 {
		found = show.Clip(string(e.JSONValue))
	}
	if found == "" || e.JSONKind == '"' && readsText(e.GoType) {
		return invalid(place, "must be %s", expected(e.GoType))
	}
	return invalid(place, "must be %s, not %s", expected(e.GoType), found)
}

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func expected(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return "a time such as 2027-03-01T09:00:00Z"
	case t == reflect.TypeFor[Duration]():
		return "a duration such as 45s or 10m"
	case kind == reflect.String:
		return "text"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Map || kind == reflect.Struct:
		return "an object"
	case kind == reflect.Uint64:
		return "a whole number from 0"
	case kind == reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func keysOf(t reflect.Type) []string {
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// placeOf turns /rules/0/pick into rules[0].pick.
func placeOf(pointer jsontext.Pointer) string {
	var place strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.ParseUint(token, 10, 31); err == nil {
			place.WriteString("[" + token + "]")
		} else {
			place.WriteString("." + token)
		}
	}
	return show.Clip(strings.TrimPrefix(place.String(), "."))
}

package validate

import (
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
)

// maxDepth keeps a value well within what every JSON reader on its way will take.
const maxDepth = 64

// checkJSON refuses valid JSON that holds a NUL or is nested too deeply.
func checkJSON(field, text string) error {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			if i++; strings.HasPrefix(text[i:], "u0000") {
				return invalid(field, "must not contain a NUL character")
			}
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return engine.Errorf(engine.TooLarge, field, "is nested too deeply; the limit is %d levels", maxDepth)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}

// Payload returns an input or output as it is stored: nil for none, and otherwise without spare
// white space or escapes, so that its size does not depend on how the sender writes JSON.
func Payload(field string, payload json.RawMessage) (json.RawMessage, error) {
	value := jsontext.Value(payload).Clone()
	switch {
	case len(value) == 0 || value.Kind() == 'n':
		return nil, nil
	case value.Format() != nil:
		return nil, invalid(field, "must be valid JSON")
	case len(value) > engine.MaxPayloadBytes:
		return nil, engine.Errorf(engine.TooLarge, field, "is %d bytes long; the limit is 256 KiB", len(value))
	}
	return json.RawMessage(value), checkJSON(field, string(value))
}

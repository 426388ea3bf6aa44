package agent

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
)

type responseFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string       `json:"name"`
	Strict bool         `json:"strict"`
	Schema objectSchema `json:"schema"`
}

// objectSchema follows the rules of strict mode: every key is required, and no other is allowed.
type objectSchema struct {
	Type       string     `json:"type"`
	Properties properties `json:"properties"`
	Required   []string   `json:"required"`
	Additional bool       `json:"additionalProperties"`
}

type valueSchema struct {
	Type        any          `json:"type"`
	Enum        []any        `json:"enum,omitzero"`
	Items       *valueSchema `json:"items,omitzero"`
	Format      string       `json:"format,omitzero"`
	Description string       `json:"description,omitzero"`
}

// properties are written in the order of the fields, since that is the order in which a model answers.
type properties []engine.Field

func (p properties) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, field := range p {
		if err := enc.WriteToken(jsontext.String(field.ID)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, schemaOf(field)); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// schemaOf lets an optional field be null, since strict mode does not let it be left out.
func schemaOf(field engine.Field) valueSchema {
	s := valueSchema{Type: "string"}
	for _, option := range field.Options {
		s.Enum = append(s.Enum, option)
	}
	switch field.Kind {
	case engine.FieldNumber, engine.FieldBoolean:
		s.Type = string(field.Kind)
	case engine.FieldDate:
		s.Format = "date"
	case engine.FieldTimestamp:
		s.Format = "date-time"
	case engine.FieldTime:
		s.Description = "A time of day such as 09:30" // the format "time" would add a zone
	case engine.FieldMultiselect, engine.FieldTags:
		s = valueSchema{Type: "array", Items: new(s)}
	}
	if !field.Required {
		if s.Type = []any{s.Type, "null"}; s.Enum != nil {
			s.Enum = append(s.Enum, nil)
		}
	}
	return s
}

// askFor has the request ask for an object of these fields. The prompt says so too, for a server that ignores
// response_format.
func (r *chatRequest) askFor(fields []engine.Field) error {
	schema := objectSchema{Type: "object", Properties: fields}
	for _, field := range fields {
		schema.Required = append(schema.Required, field.ID)
	}
	text, err := json.Marshal(schema)
	r.Format = &responseFormat{"json_schema", namedSchema{Name: "output", Strict: true, Schema: schema}}
	r.Messages[0].Content += "\n\nAnswer with nothing but one JSON object that fits this JSON Schema:\n" + string(text)
	return err
}

// rejectsFormat reports whether response_format may be why a request failed. Servers have no common way to say so.
func rejectsFormat(res outbound.Response) bool {
	return res.Status == http.StatusBadRequest || res.Status == http.StatusUnprocessableEntity ||
		bytes.Contains(res.Body, []byte("response_format"))
}

// fenced matches a Markdown code block, in which a model that nothing constrains tends to put JSON.
var fenced = regexp.MustCompile("(?is)^```(?:json)?(.*)```$")

// readObject takes a completion's text as JSON. The engine checks it against the fields.
func readObject(text string) (*engine.Answer, error) {
	object := jsontext.Value(fenced.ReplaceAllString(strings.TrimSpace(text), "$1"))
	if !object.IsValid() || object.Kind() != '{' {
		return nil, outbound.Permanent("the completion is not the JSON object that was asked for: %s", outbound.Excerpt(text))
	}
	return finished([]byte(object))
}

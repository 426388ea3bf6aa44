package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/casing"

	"github.com/allot/allot/internal/schema"
	"github.com/allot/allot/internal/wire"
)

func (c *call) serveDocument() error {
	if c.r.Method != http.MethodGet {
		return c.wrongMethod(http.MethodGet)
	}
	document, err := c.document()
	if err != nil {
		return err
	}
	c.begin(http.StatusOK, "application/json")
	return c.send(document)
}

func openAPI(routes []route, version string) *huma.OpenAPI {
	registry := schema.NewRegistry("#/components/schemas/")
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title:       "Allot",
			Version:     cmp.Or(version, "dev"),
			Description: "A write answers after it has committed and settled, so a new ticket's answer already names its assignee.",
		},
		Security: []map[string][]string{{"key": {}}},
		Components: &huma.Components{
			Schemas:         registry,
			SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
		},
	}
	for _, route := range routes {
		document.AddOperation(route.operation(registry))
	}
	return document
}

func (r *route) operation(registry huma.Registry) *huma.Operation {
	content := func(contentType string, t reflect.Type) map[string]*huma.MediaType {
		if t == nil {
			return nil
		}
		return map[string]*huma.MediaType{contentType: {Schema: registry.Schema(t, true, "")}}
	}
	success := &huma.Response{Description: http.StatusText(r.status), Content: content("application/json", r.answer)}
	if r.stream {
		success.Content[streamType] = &huma.MediaType{Schema: &huma.Schema{
			Type: huma.TypeString, Description: "Each message has an event's seq as its id and the event as its data.",
		}}
	}
	op := &huma.Operation{
		Method: r.method, Path: r.path, Summary: r.summary, Tags: []string{r.segments[2]},
		OperationID: casing.Kebab(strings.NewReplacer(" a ", " ", " an ", " ", " the ", " ").Replace(r.summary)),
		Description: fmt.Sprintf("Needs at least the role %s.", r.role),
		Parameters:  r.parameters(),
		Responses: map[string]*huma.Response{
			strconv.Itoa(r.status): success,
			"default":              {Description: "A problem", Content: content(problemType, reflect.TypeFor[wire.Problem]())},
		},
	}
	if r.root {
		op.Description = "Needs the root key."
	}
	if r.body != nil {
		required := r.status == http.StatusCreated || len(registry.Schema(r.body, false, "").Required) > 0
		op.RequestBody = &huma.RequestBody{Required: required, Content: content("application/json", r.body)}
	}
	return op
}

func (r *route) parameters() []*huma.Param {
	var list []*huma.Param
	text := func(in, name, description string) {
		list = append(list, &huma.Param{In: in, Name: name, Description: description, Required: in == "path", Schema: &huma.Schema{Type: huma.TypeString}})
	}
	if slices.Contains(r.segments, "{id}") {
		text("path", "id", "Escaped, as in acme%2Fapp%2312.")
	}
	if slices.Contains(r.segments, "{stage}") {
		text("path", "stage", "It may carry a key, as in dub:hindi.")
	}
	for _, name := range slices.Sorted(maps.Keys(r.params)) {
		s := r.params[name].schema
		list = append(list, &huma.Param{In: "query", Name: name, Description: s.Description, Schema: s})
	}
	if r.method != http.MethodGet {
		text("header", idempotencyHeader, "A repeat with the same key has no second effect, and gets the first answer.")
	}
	if r.stream {
		text("header", lastEventHeader, "On a stream: in place of after.")
	}
	return list
}

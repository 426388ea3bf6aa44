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

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/schema"
)

const schemaPrefix = "#/components/schemas/"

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

// openAPI describes the routes, the agents' callback and where they are served.
func openAPI(routes []route, config Config) *huma.OpenAPI {
	registry := schema.NewRegistry(schemaPrefix)
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title:       "Allot",
			Version:     cmp.Or(config.Version, "dev"),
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
	requireIDs(document, registry)
	document.AddOperation(callbackOperation(document.Components.Schemas))
	document.Servers = []*huma.Server{{URL: cmp.Or(config.PublicURL, "/")}}
	return document
}

// requireIDs adds what the Go types cannot say. A ticket or a person needs no id in a PATCH, whose
// path has it, and needs one in every other body.
func requireIDs(document *huma.OpenAPI, registry *schema.Registry) {
	schemas := registry.Map()
	variant := func(name, of string, required ...string) *huma.Schema {
		copied := *schemas[of]
		copied.Required = required
		schemas[name] = &copied
		return &huma.Schema{Ref: schemaPrefix + name}
	}
	document.Paths["/v1/tickets"].Post.RequestBody.Content["application/json"].Schema = variant("NewTicket", "Ticket", "id", "type")
	schemas["Put"].Properties["tickets"].Items = variant("BatchTicket", "Ticket", "id")
	schemas["Workspace"].Properties["people"].Items = variant("WorkspacePerson", "Person", "id")
}

func content(registry huma.Registry, contentType string, t reflect.Type) map[string]*huma.MediaType {
	if t == nil {
		return nil
	}
	return map[string]*huma.MediaType{contentType: {Schema: registry.Schema(t, true, "")}}
}

func (r *route) operation(registry huma.Registry) *huma.Operation {
	success := &huma.Response{Description: http.StatusText(r.status), Content: content(registry, "application/json", r.answer)}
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
			"default":              {Description: "A problem", Content: content(registry, problemType, reflect.TypeFor[client.Problem]())},
		},
	}
	if r.mayBeEmpty {
		op.Responses["204"] = &huma.Response{Description: "There is none"}
	}
	if r.root {
		op.Description = "Needs the root key."
	}
	if r.body != nil {
		required := r.status == http.StatusCreated || len(registry.Schema(r.body, false, "").Required) > 0
		op.RequestBody = &huma.RequestBody{Required: required, Content: content(registry, "application/json", r.body)}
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

package api

import (
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/agent"
)

// callbackOperation describes [agent.Callbacks], which is mounted beside the API's routes.
func callbackOperation(registry huma.Registry) *huma.Operation {
	method, path, _ := strings.Cut(agent.CallbackPattern, " ")
	answer := &huma.Schema{
		Type: huma.TypeObject,
		Properties: map[string]*huma.Schema{
			"output":    {Description: "The finished work: any JSON value but null or blank text, of up to 256 KiB. If the call had outputs, an object of those fields."},
			"hand_back": {Type: huma.TypeString, Nullable: true, Description: "Why the item should go to a person."},
		},
		Description: "Either output or hand_back.",
		AnyOf:       []*huma.Schema{{Required: []string{"output"}}, {Required: []string{"hand_back"}}},
	}
	op := &huma.Operation{
		Method: method, Path: path, OperationID: "answer-call", Summary: "Answer a call", Tags: []string{"callbacks"},
		Description: "An agent that replied 202 posts its answer to the callback_url that it was sent. The token is the proof, so no key is needed.",
		Security:    []map[string][]string{},
		Parameters: []*huma.Param{{
			In: "path", Name: "token", Required: true, Description: "The last part of callback_url.", Schema: &huma.Schema{Type: huma.TypeString},
		}},
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {Schema: answer}}},
		Responses: map[string]*huma.Response{"200": {
			Description: "Recorded. Sending the same answer again is safe.",
			Content:     map[string]*huma.MediaType{"application/json": {Schema: &huma.Schema{Type: huma.TypeObject}}},
		}},
	}
	for status, meaning := range map[int]string{
		http.StatusBadRequest:            "The body could not be read.",
		http.StatusNotFound:              "This is not the address of any call.",
		http.StatusConflict:              "The address was used for another answer.",
		http.StatusGone:                  "The address has expired, or its item is gone.",
		http.StatusRequestEntityTooLarge: "The body is too long. The address still works.",
		http.StatusUnprocessableEntity:   "The body does not hold exactly one of output and hand_back, and the address still works. Or the output does not fit the call's outputs, which fails the call.",
		http.StatusServiceUnavailable:    "Send it again.",
	} {
		op.Responses[strconv.Itoa(status)] = &huma.Response{Description: meaning, Content: content(registry, problemType, reflect.TypeFor[client.Problem]())}
	}
	return op
}

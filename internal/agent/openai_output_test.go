package agent

import (
	"encoding/json"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

var verdict = []engine.Field{{ID: "notes", Kind: engine.FieldText}, {ID: "approved", Kind: engine.FieldBoolean, Required: true}}

func says(text string) reply { return completion(`{"content":`+strconv.Quote(text)+`}`, "stop") }

// review makes one attempt at a stage that declares these fields.
func review(t *testing.T, kind engine.AgentKind, fields []engine.Field, script ...reply) (*engine.Answer, []outboundtest.Received) {
	server := outboundtest.Start(t, script...)
	job := newJob(t, kind, server.URL)
	job.Call.Outputs = fields
	answer, err := caller.Call(t.Context(), job)
	require.NoError(t, err)
	return answer, server.Received()
}

func TestAModelIsAskedForTheDeclaredFieldsInStrictMode(t *testing.T) {
	const schema = `{"type":"object","properties":{` +
		`"score":{"type":"number"},"grade":{"type":["string","null"],"enum":["a","b",null]},` +
		`"faults":{"type":["array","null"],"items":{"type":"string","enum":["sound"]}},"labels":{"type":"array","items":{"type":"string"}},` +
		`"air":{"type":"string","format":"date"}},"required":["score","grade","faults","labels","air"],"additionalProperties":false}`
	_, calls := review(t, engine.AgentOpenAI, []engine.Field{
		{ID: "score", Kind: engine.FieldNumber, Required: true},
		{ID: "grade", Kind: engine.FieldRadio, Options: []string{"a", "b"}},
		{ID: "faults", Kind: engine.FieldMultiselect, Options: []string{"sound"}},
		{ID: "labels", Kind: engine.FieldTags, Required: true},
		{ID: "air", Kind: engine.FieldDate, Required: true},
	}, says("{}"))
	sent := outboundtest.Decode[struct {
		Messages []chatMessage
		Format   json.RawMessage `json:"response_format"`
	}](t, calls[0])
	assert.Equal(t, `{"type":"json_schema","json_schema":{"name":"output","strict":true,"schema":`+schema+`}}`, string(sent.Format))
	assert.Contains(t, sent.Messages[0].Content, schema)
}

func TestADeclaredOutputIsAnObjectOrAFailure(t *testing.T) {
	const object = `{"notes":null,"approved":true}`
	for _, text := range []string{object, "```json\n" + object + "\n```\n", "<think>Hm.</think>\n" + object} {
		answer, _ := review(t, engine.AgentOpenAI, verdict, says(text))
		assert.Equal(t, object, string(answer.Output), text)
	}
	for _, text := range []string{"Looks fine", "true", `{"approved":`, object + " or not"} {
		answer, _ := review(t, engine.AgentOpenAI, verdict, says(text))
		assert.Equal(t, "the completion is not the JSON object that was asked for: "+text, answer.Failure)
	}
	answer, _ := review(t, engine.AgentOpenAI, verdict, completion(`{"content":null,"refusal":"I can't."}`, "stop"))
	assert.Equal(t, "the model refused: I can't.", answer.Failure)

	answer, calls := review(t, engine.AgentOpenAI, nil, says(object))
	assert.Equal(t, strconv.Quote(object), string(answer.Output), "without declared fields it stays text")
	assert.NotContains(t, string(calls[0].Body), "response_format")
}

func TestAServerThatRejectsTheFormatIsAskedWithoutIt(t *testing.T) {
	for _, rejection := range []reply{
		{Status: http.StatusBadRequest, Body: `{"error":"unknown parameter"}`},
		{Status: http.StatusInternalServerError, Body: `{"error":"response_format must be text or json_object"}`},
	} {
		answer, calls := review(t, engine.AgentOpenAI, verdict, rejection, says(`{"approved":false}`))
		assert.JSONEq(t, `{"approved":false}`, string(answer.Output))
		assert.NotContains(t, string(calls[1].Body), "response_format")
		assert.NotEqual(t, calls[0].Header.Get("Idempotency-Key"), calls[1].Header.Get("Idempotency-Key"))
	}
	for status, requests := range map[int]int{http.StatusBadRequest: 2, http.StatusForbidden: 1} {
		answer, calls := review(t, engine.AgentOpenAI, verdict, reply{Status: status, Body: `{"error":"no"}`})
		assert.Contains(t, answer.Failure, http.StatusText(status)+": no")
		assert.Len(t, calls, requests)
	}
}

func TestAWebhookAgentIsToldTheDeclaredFields(t *testing.T) {
	_, calls := review(t, engine.AgentWebhook, verdict, reply{Status: http.StatusAccepted})
	assert.Equal(t, verdict, outboundtest.Decode[Request](t, calls[0]).Outputs)
}

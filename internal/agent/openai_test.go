package agent

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
)

func TestA429IsRetriedOnlyIfWaitingCanHelp(t *testing.T) {
	const retry, failure = "retry after 0s", "failure"
	for _, c := range []struct{ kind, code, message, want string }{
		{"insufficient_quota", "insufficient_quota", "You exceeded your current quota", failure},
		{"insufficient_quota", "credit_balance_exhausted", "No credit is left", failure},
		{"insufficient_quota", "project_spend_limit_exceeded", "The project has reached its limit", failure},
		{"tokens", "rate_limit_exceeded", "Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 45000.", failure},
		{"tokens", "rate_limit_exceeded", "Rate limit reached for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000.", retry},
	} {
		body := fmt.Sprintf(`{"error":{"message":%q,"type":%q,"param":null,"code":%q}}`, c.message, c.kind, c.code)
		assert.Equal(t, c.want+": it answered 429 Too Many Requests: "+c.message,
			outcome(t, engine.AgentOpenAI, reply{Status: http.StatusTooManyRequests, Body: body}))
	}
}

func TestAnErrorKeepsItsCauseWhereverItIs(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"error":{"code":502,"message":"The model is down"}}`, "retry after 0s: it reported an error: The model is down"},
		{200, `{"error":{"code":"429","message":"Slow down"}}`, "retry after 0s: it reported an error: Slow down"},
		{200, `{"error":{"type":"server_error","code":null,"message":"Sorry"}}`, "retry after 0s: it reported an error: Sorry"},
		{200, `{"error":{"code":402,"message":"No credit for ` + secret + `"}}`, "failure: it reported an error: No credit for [secret]"},
		{200, `{"error":{"code":401,"message":"Incorrect API key: whsec_***ZXQ="}}`, "failure: it reported an error: 401"},
		{200, `{"error":{"code":"context_length_exceeded"}}`, "failure: it reported an error: context_length_exceeded"},
		{200, `{"error":"Unexpected endpoint"}`, "failure: it reported an error: Unexpected endpoint"},
		{
			200, `{"choices":[{"message":{"content":"FADE"},"finish_reason":"error","error":{"code":502,"message":"Disconnected"}}]}`,
			"retry after 0s: it reported an error: Disconnected",
		},
		{200, `{"error":null,"choices":[{"message":{"content":"FADE IN"},"error":{}}]}`, `output: "FADE IN"`},
		{404, `{"error":"no such model"}`, "failure: it answered 404 Not Found: no such model"},
		{400, `{"object":"error","message":"Too long","code":400}`, "failure: it answered 400 Bad Request: Too long"},
		{400, `[{"error":{"code":400,"message":"Unknown name"}}]`, "failure: it answered 400 Bad Request: Unknown name"},
	} {
		assert.Equal(t, c.want, outcome(t, engine.AgentOpenAI, reply{Status: c.status, Body: c.body}))
	}
}

func TestTheOutputIsTheTextWithoutTheReasoning(t *testing.T) {
	const output = `output: "FADE IN"`
	for content, want := range map[string]string{
		`[{"type":"text","text":"FADE "},{"type":"text","text":"IN"}]`:                                     output,
		`[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":"FADE IN"}]`: output,
		`[{"type":"refusal","refusal":"I can't."}]`:                                                        "failure: the model refused: I can't.",
		`[{"type":"image_url","image_url":{"url":"data:,"}}]`:                                              "failure: the completion is empty",
		`{"text":"FADE IN"}`: "failure: the completion's content is neither text nor a list of parts",

		`"<think>\nHm.\n</think>\n\nFADE IN"`:               output,
		`"\n<think>Hm.</think><think>So.</think>FADE IN"`:   output,
		`"The template opened it.\n</think>\n\nFADE IN"`:    output,
		`"<think>Hm.</think>\n"`:                            "failure: the completion is empty",
		`"<think>Hm, and"`:                                  "failure: the completion is empty",
		`"  Close <think> with\n</think>\nlike this"`:       `output: "  Close <think> with\n</think>\nlike this"`,
		`"<think>Hm.</think>The last tag is </think> here"`: `output: "The last tag is </think> here"`,
	} {
		assert.Equal(t, want, outcome(t, engine.AgentOpenAI, completion(`{"content":`+content+`}`, "stop")), content)
	}
}

package agent

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/outbound/outboundtest"
)

type reply = outboundtest.Reply

const secret = "whsec_YW4tYWdlbnQtdGVzdC1zZWNyZXQ="

var caller = NewCaller(outbound.New(outbound.Loopback), "https://allot.example.com/")

func newJob(t *testing.T, kind engine.AgentKind, url string) Job {
	t.Setenv("ALLOT_WORKSPACE_STUDIO__SECRET_DRAFTER", secret)
	return Job{
		Workspace: outbound.Origin{ID: "studio", Secret: []byte("s")},
		Call: scheduler.Call{ID: 7, Until: time.Now().Add(time.Hour), Agent: engine.Agent{
			ID: "drafter", Kind: kind, URL: url, SecretEnv: "ALLOT_SECRET_DRAFTER", Model: "small", Prompt: "Draft {{.title}} as {{.input.tone}}",
		}},
		Item:   engine.Item{ID: "t1", Stage: "script", Instance: 2, Title: "Pilot", Input: json.RawMessage(`{"tone":"farce"}`)},
		Ticket: engine.Item{ID: "t1", Title: "Pilot"},
	}
}

// outcome makes one attempt against an agent that gives this reply, and says what came of it.
func outcome(t *testing.T, kind engine.AgentKind, r reply) string {
	answer, err := caller.Call(t.Context(), newJob(t, kind, outboundtest.Start(t, r).URL))
	switch {
	case err != nil:
		return "retry after " + outbound.RetryAfter(err).String() + ": " + err.Error()
	case answer == nil:
		return "later"
	}
	require.Equal(t, engine.Ref{Ticket: "t1", Stage: "script", Instance: 2}, answer.Ref)
	require.EqualValues(t, 7, answer.Call)
	switch {
	case answer.Failure != "":
		return "failure: " + answer.Failure
	case answer.HandBack != "":
		return "hand back: " + answer.HandBack
	}
	return "output: " + string(answer.Output)
}

func TestWhatAWebhookAgentMayAnswer(t *testing.T) {
	const neither = "failure: its answer has neither an output nor a reason under hand_back"
	for _, c := range []struct {
		reply reply
		want  string
	}{
		{reply{Status: 200, Body: `{"output":{"draft":"…"},"tokens":3}`}, `output: {"draft":"…"}`},
		{reply{Status: 200, Body: `{"output":false,"hand_back":null}`}, `output: false`},
		{reply{Status: 200, Body: `{"output":null,"hand_back":"needs\na person"}`}, "hand back: needs a person"},
		{reply{Status: 202, Body: "thanks"}, "later"},
		{reply{Status: 200, Body: `{}`}, neither},
		{reply{Status: 200, Body: `{"output":" "}`}, neither},
		{reply{Status: 200, Body: `{"output":1,"hand_back":"no"}`}, "failure: its answer has both output and hand_back"},
		{reply{Status: 200, Body: `OK`}, `failure: its answer is not JSON of the form {"output": ...} or {"hand_back": "why"}`},
		{reply{Status: 200, Body: `{"output":"` + strings.Repeat("x", 300<<10) + `"}`}, "failure: its output is longer than the limit of 256 KiB"},
		{reply{Status: 200, Body: `{"output":"` + strings.Repeat("x", 2<<20) + `"}`}, "failure: its output is longer than the limit of 256 KiB"},
		{reply{Status: 404}, "failure: it answered 404 Not Found"},
		{reply{Status: 429, Header: map[string]string{"Retry-After": "3"}}, "retry after 3s: it answered 429 Too Many Requests"},
		{reply{Status: 502}, "retry after 0s: it answered 502 Bad Gateway"},
	} {
		assert.Equal(t, c.want, outcome(t, engine.AgentWebhook, c.reply))
	}
}

func TestEveryAttemptAtACallIsTheSameSignedRequest(t *testing.T) {
	agent := outboundtest.Start(t, reply{Status: http.StatusAccepted})
	job := newJob(t, engine.AgentWebhook, agent.URL)
	next := job
	next.Call.ID++
	for _, job := range []Job{job, job, next} {
		_, err := caller.Call(t.Context(), job)
		require.NoError(t, err)
	}

	got := agent.Received()
	got[0].RequireSigned(t, secret)
	request := outboundtest.Decode[Request](t, got[0])
	assert.JSONEq(t, `{"tone":"farce"}`, string(request.Input))
	assert.Equal(t, "script", request.Item.Stage)
	assert.Equal(t, "Pilot", request.Ticket.Title)
	assert.Contains(t, request.CallbackURL, "https://allot.example.com/v1/callbacks/")
	assert.Equal(t, request.ID, got[1].Header.Get("Idempotency-Key"))
	assert.Equal(t, request.ID, got[1].Header.Get("Webhook-Id"))
	assert.Equal(t, got[0].Body, got[1].Body)
	assert.NotEqual(t, request.ID, got[2].Header.Get("Idempotency-Key"))
}

func TestNoCallIsMadePastItsDeadline(t *testing.T) {
	agent := outboundtest.Start(t, reply{Status: http.StatusOK})
	job := newJob(t, engine.AgentWebhook, agent.URL)
	job.Call.Until = time.Now()
	answer, err := caller.Call(t.Context(), job)
	require.NoError(t, err)
	assert.Nil(t, answer)
	assert.Empty(t, agent.Received())
}

func TestACallEndsWithItsContext(t *testing.T) {
	for _, kind := range []engine.AgentKind{engine.AgentOpenAI, engine.AgentWebhook} {
		ctx, cancel := context.WithCancel(t.Context())
		answer, err := caller.Call(ctx, newJob(t, kind, outboundtest.Silent(t, cancel)))
		require.ErrorContains(t, err, "context canceled")
		assert.Nil(t, answer)
	}
}

func completion(message, finish string) reply {
	return reply{Status: http.StatusOK, Body: `{"object":"chat.completion","choices":[{"index":0,"message":` + message + `,"finish_reason":"` + finish + `"}]}`}
}

func TestOnlyAWholeCompletionIsFinishedWork(t *testing.T) {
	for _, c := range []struct {
		reply reply
		want  string
	}{
		{completion(`{"content":"FADE IN","refusal":null}`, "stop"), `output: "FADE IN"`},
		{completion(`{"content":"FADE"}`, "length"), "failure: the completion was cut off (finish_reason length)"},
		{completion(`{"content":"FADE"}`, "content_filter"), "failure: the completion was cut off (finish_reason content_filter)"},
		{completion(`{"content":null,"refusal":"I can't."}`, "stop"), "failure: the model refused: I can't."},
		{completion(`{"content":" \n"}`, "stop"), "failure: the completion is empty"},
		{reply{Status: 200, Body: `{"choices":[]}`}, "failure: its answer holds no chat completion"},
		{reply{Status: 400, Body: `{"error":{"message":"bad ` + secret + `","code":400}}`}, "failure: it answered 400 Bad Request: bad [secret]"},
		{reply{Status: 401, Body: `{"error":{"message":"Incorrect API key: whsec_***ZXQ="}}`}, "failure: it answered 401 Unauthorized"},
		{reply{Status: 429, Body: `{"error":{"message":"No credit","code":"insufficient_quota"}}`}, "failure: it answered 429 Too Many Requests: No credit"},
		{reply{Status: 429, Header: map[string]string{"Retry-After-Ms": "1500"}}, "retry after 1.5s: it answered 429 Too Many Requests"},
		{reply{Status: 503, Body: "<html>"}, "retry after 0s: it answered 503 Service Unavailable"},
	} {
		assert.Equal(t, c.want, outcome(t, engine.AgentOpenAI, c.reply))
	}
}

func TestACompletionIsAskedForAsTheAPIDescribes(t *testing.T) {
	api := outboundtest.Start(t, completion(`{"content":"ok"}`, "stop"))
	for i, path := range []string{"/v1?v=1", "/v1/?v=1", "/v1/chat/completions?v=1"} {
		_, err := caller.Call(t.Context(), newJob(t, engine.AgentOpenAI, api.URL+path))
		require.NoError(t, err)
		got := api.Received()[i]
		assert.Equal(t, "/v1/chat/completions?v=1", got.Path)
		assert.Equal(t, "Bearer "+secret, got.Header.Get("Authorization"))
		assert.JSONEq(t, `{"model":"small","messages":[{"role":"user","content":"Draft Pilot as farce"}]}`, string(got.Body))
	}
}

func TestAnAgentGetsOnlyItsOwnWorkspacesSecret(t *testing.T) {
	const defaults = "whsec_dGhlLWRlZmF1bHQtd29ya3NwYWNlcw=="
	t.Setenv("ALLOT_SECRET_DRAFTER", defaults)
	for _, kind := range []engine.AgentKind{engine.AgentOpenAI, engine.AgentWebhook} {
		server := outboundtest.Start(t, reply{Status: http.StatusAccepted})
		job := newJob(t, kind, server.URL)

		job.Workspace.ID = "newcomer"
		answer, err := caller.Call(t.Context(), job)
		require.NoError(t, err)
		require.Empty(t, server.Received())
		assert.Equal(t, "ALLOT_WORKSPACE_NEWCOMER__SECRET_DRAFTER is not set where Allot's worker runs", answer.Failure)

		for workspace, want := range map[string]string{"default": defaults, "studio": secret} {
			job.Workspace.ID = workspace
			_, err := caller.Call(t.Context(), job)
			require.NoError(t, err)
			got := server.Received()
			if last := got[len(got)-1]; kind == engine.AgentOpenAI {
				assert.Equal(t, "Bearer "+want, last.Header.Get("Authorization"))
			} else {
				last.RequireSigned(t, want)
			}
		}
	}
}

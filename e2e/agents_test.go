package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/agent"
	"github.com/allot/allot/internal/outbound/outboundtest"
	"github.com/allot/allot/protocol"
)

var answerLater = outboundtest.Reply{Status: http.StatusAccepted}

// withAgent opens a script that falls to an agent on loopback.
func withAgent(t *testing.T, settings string, script ...outboundtest.Reply) (emptyStudio, engine.Ref, *outboundtest.Receiver) {
	t.Parallel()
	drafter := outboundtest.Start(t, script...)
	s := openEmptyStudio(t, harness.Shared(t), settings+`, url: "`+drafter.URL+`"`)
	return s, s.needScript("ep1"), drafter
}

// callBack answers the agent's first call at its callback address.
func (s emptyStudio) callBack(drafter *outboundtest.Receiver, body string) int {
	s.until("the agent's call", func() bool { return len(drafter.Received()) > 0 })
	response, err := http.Post(outboundtest.Decode[agent.Request](s, drafter.Received()[0]).CallbackURL, "application/json", strings.NewReader(body))
	require.NoError(s, err)
	defer response.Body.Close()
	return response.StatusCode
}

func (s emptyStudio) requireCompleted(ref engine.Ref, output string) {
	s.Helper()
	completed := s.event(ref, engine.EventCompleted)
	assert.Equal(s, "drafter", completed.Actor)
	assert.JSONEq(s, output, string(completed.Output))
}

// requireReturned checks that the item waits again, and that the lead was told why.
func (s emptyStudio) requireReturned(ref engine.Ref, how engine.How, why string) {
	s.Helper()
	assert.Equal(s, how, s.event(ref, engine.EventUnassigned).How)
	s.event(ref, engine.EventNotified)
	item, err := s.Item(s.Context(), ref)
	require.NoError(s, err)
	assert.Equal(s, engine.ReasonNoRole, item.Reason)
	assert.Contains(s, s.savedMail()[0].Text, why)
}

func TestAWebhookAgentIsRetriedUntilItsOutputCompletesTheStage(t *testing.T) {
	t.Parallel()
	drafter := outboundtest.Start(t,
		outboundtest.Reply{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "1"}},
		outboundtest.Reply{Status: http.StatusBadGateway},
		outboundtest.Reply{Status: http.StatusOK, Body: `{"output": {"draft": "FADE IN"}}`})
	s, a := openStudioWithSecret(t, `kind: webhook, secret_env: ALLOT_SECRET_TEST, url: "`+drafter.URL+`"`)
	s.requireCompleted(s.needScript("ep1"), `{"draft": "FADE IN"}`)

	calls := drafter.Received()
	require.Len(t, calls, 3)
	request := outboundtest.Decode[agent.Request](t, calls[0])
	assert.JSONEq(t, `{"tone": "farce"}`, string(request.Input))
	assert.Equal(t, "The pilot", request.Ticket.Title)
	for _, call := range calls {
		call.RequireSigned(t, studioSecret)
		assert.Equal(t, request.ID, call.Header.Get("Idempotency-Key"))
	}

	kept := ""
	for _, event := range historyOf(t, a.Temporal(t), "allot/"+s.id+"/stage/script/ep1", "") {
		kept += event.String()
	}
	require.Contains(t, kept, protocol.AgentActivity)
	assert.NotContains(t, kept+a.Log(), studioSecret)
	assert.NotContains(t, kept+a.Log(), request.CallbackURL[len(request.CallbackURL)-32:])
}

func TestAWebhookAgentAnswersOnceByCallback(t *testing.T) {
	s, ref, drafter := withAgent(t, "kind: webhook", answerLater)
	assert.Equal(t, http.StatusOK, s.callBack(drafter, `{"output": "FADE IN"}`))
	assert.Equal(t, http.StatusConflict, s.callBack(drafter, `{"output": "FADE OUT"}`))
	s.requireCompleted(ref, `"FADE IN"`)
	assert.Len(t, drafter.Received(), 1)
}

func TestWhatAnAgentHandsBackGoesToPeople(t *testing.T) {
	s, ref, drafter := withAgent(t, "kind: webhook", outboundtest.Reply{Status: http.StatusOK, Body: `{"hand_back": "it needs a person"}`})
	s.requireReturned(ref, engine.HowHandedBack, "it needs a person")
	s.apply("people: [{id: asha, roles: [writer]}]")
	item, err := s.Item(t.Context(), ref)
	require.NoError(t, err)
	assert.EqualValues(t, "asha", item.Assignee)
	assert.Len(t, drafter.Received(), 1)
}

func TestAnAgentsOther4xxIsNotRetried(t *testing.T) {
	s, ref, drafter := withAgent(t, "kind: webhook", outboundtest.Reply{Status: http.StatusForbidden})
	s.requireReturned(ref, engine.HowFailed, "403 Forbidden")
	assert.Len(t, drafter.Received(), 1)
}

func TestASilentAgentTimesOut(t *testing.T) {
	s, ref, _ := withAgent(t, "kind: webhook, timeout: 2s", answerLater)
	s.requireReturned(ref, engine.HowTimedOut, "did not answer in time")
}

func TestAnAnswerAfterAnOverrideIsRecordedAndIgnored(t *testing.T) {
	t.Parallel()
	called, overridden := make(chan struct{}), make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(called)
		select {
		case <-overridden:
		case <-t.Context().Done():
		}
		_, _ = w.Write([]byte(`{"output": "in the response"}`))
	}))
	t.Cleanup(slow.Close)
	later := outboundtest.Start(t, answerLater)

	inResponse := openEmptyStudio(t, harness.Shared(t), `kind: webhook, url: "`+slow.URL+`"`)
	byCallback := openEmptyStudio(t, harness.Shared(t), `kind: webhook, url: "`+later.URL+`"`)
	ref := inResponse.needScript("ep1")
	byCallback.needScript("ep1")
	byCallback.until("both calls", func() bool {
		select {
		case <-called:
			return len(later.Received()) > 0
		default:
			return false
		}
	})
	inResponse.giveToLead(ref)
	byCallback.giveToLead(ref)
	close(overridden)
	assert.Equal(t, http.StatusOK, byCallback.callBack(later, `{"output": "by callback"}`))

	for output, s := range map[string]emptyStudio{`"in the response"`: inResponse, `"by callback"`: byCallback} {
		assert.JSONEq(t, output, string(s.event(ref, engine.EventLateAnswer).Output))
		item, err := s.Item(t.Context(), ref)
		require.NoError(t, err)
		assert.True(t, item.Open && item.Assignee == "lead")
	}
}

func TestOnlyAWholeCompletionCompletesTheStage(t *testing.T) {
	completion := func(finish string) outboundtest.Reply {
		return outboundtest.Reply{Status: http.StatusOK, Body: `{"choices": [{"message": {"role": "assistant", "content": "FADE IN"}, "finish_reason": "` + finish + `"}]}`}
	}
	t.Parallel()
	model := outboundtest.Start(t,
		outboundtest.Reply{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After-Ms": "200"}}, completion("stop"), completion("length"))
	s, _ := openStudioWithSecret(t,
		`kind: openai, model: small, prompt: "Write {{.title}} as {{.input.tone}}", secret_env: ALLOT_SECRET_TEST, url: "`+model.URL+`"`)
	s.requireCompleted(s.needScript("ep1"), `"FADE IN"`)
	call := model.Received()[1]
	assert.Equal(t, "Bearer "+studioSecret, call.Header.Get("Authorization"))
	assert.Contains(t, string(call.Body), "Write The pilot as farce")

	s.requireReturned(s.needScript("ep2"), engine.HowFailed, "cut off")
}

func TestATemporalAgentIsAWorkflowOnItsOwnQueue(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	startWorker(t, a.Temporal(t), "drafters", "Draft", func(_ workflow.Context, job protocol.Job) (map[string]any, error) {
		if job.Ticket.ID == "hard" {
			return nil, temporal.NewApplicationError("it needs a person", protocol.HandBack)
		}
		return map[string]any{"of": job.Ticket.Title, "with": job.Input}, nil
	})

	s := openEmptyStudio(t, a, "kind: temporal, workflow: Draft, task_queue: drafters")
	easy, hard := s.needScript("easy"), s.needScript("hard")
	s.requireCompleted(easy, `{"of": "The pilot", "with": {"tone": "farce"}}`)
	s.requireReturned(hard, engine.HowHandedBack, "it needs a person")
}

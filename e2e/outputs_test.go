package e2e

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound/outboundtest"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

const scriptHasPages = `
types: [{id: episode, statuses: [new], stages: [script], outputs: {script: [{id: pages, kind: number, required: true}, {id: notes, kind: text}]}}]`

func TestAModelsMisfitFailsAndAnOverrideAsksItAgain(t *testing.T) {
	t.Parallel()
	says := func(text string) outboundtest.Reply {
		return outboundtest.Reply{Status: http.StatusOK, Body: `{"choices": [{"message": {"content": ` + strconv.Quote(text) + `}, "finish_reason": "stop"}]}`}
	}
	model := outboundtest.Start(t, says(`{"pages": "many"}`), says(`{"pages": 12, "notes": null}`))
	s := openEmptyStudio(t, harness.Shared(t), `kind: openai, model: small, prompt: Write, url: "`+model.URL+`"`)
	s.apply(scriptHasPages)
	ref := s.needScript("ep1")
	s.requireReturned(ref, engine.HowFailed, "output.pages: must be a number")
	assert.Contains(t, s.event(ref, engine.EventUnassigned).Note, "output.pages")

	_, err := s.Send(t.Context(), engine.Override{Ref: ref, Agent: "drafter"})
	require.NoError(t, err)
	s.requireCompleted(ref, `{"pages": 12}`)
}

func TestAnOverrideThroughTemporalCallsAnAgentWithTheDeclaredFields(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	c := a.Temporal(t)
	startWorker(t, c, "counters", "Count", func(_ workflow.Context, job protocol.Job) (map[string]int, error) {
		return map[string]int{job.Outputs[0].ID: 12}, nil
	})
	s := openEmptyStudio(t, a, "")
	s.apply(scriptHasPages + "\nagents: [{id: drafter, kind: temporal, workflow: Count, task_queue: counters}]")
	ref := s.needScript("ep1")
	_, err := starter.New(c, s.id).Do(t.Context(), engine.Override{Ref: ref, Agent: "drafter"}, "lead")
	require.NoError(t, err)
	s.requireCompleted(ref, `{"pages": 12}`)
}

package scheduler_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

var (
	oldDone = engine.Ref{Ticket: "t", Stage: "dub:done", Instance: 1}
	oldOpen = engine.Ref{Ticket: "t", Stage: "dub:open", Instance: 1}
)

// makeAgain gives a ticket all that one can gather, deletes it and makes it again. It returns the
// agent's call for the stage that was still open.
func makeAgain(b *testBoard) (call int64) {
	b.apply(`{"people": [{"id": "ana"}, {"id": "bo"}], "agents": [{"id": "bot", "kind": "webhook", "url": "http://127.0.0.1:9/"}], "rules": [
		{"id": "tickets", "type": "request", "groups": ["support"], "statuses": ["new"], "agent": "bot"},
		{"id": "dub", "type": "request", "stage": "dub", "agent": "bot"}]}`)
	callOf := func(ref engine.Ref) int64 { return b.do(scheduler.Look{Ref: ref}).Work.Call.ID }
	ticket := engine.Ref{Ticket: "t"}
	b.do(engine.Create{Ticket: decode[engine.Ticket](b.t, `{"id": "t", "type": "request", "group": "support", "title": "secret", "fields": {"note": "secret"}}`)})
	b.do(engine.Answer{Ref: ticket, Call: callOf(ticket), Output: []byte(`"secret"`)})
	b.do(engine.Override{Ref: ticket})
	for _, ref := range []engine.Ref{oldDone, oldOpen} {
		b.do(engine.Activate{Ticket: engine.Ticket{ID: "t"}, Stage: ref.Stage, Input: []byte(`"secret"`)})
	}
	b.do(engine.Override{Ref: oldDone, Assignee: "ana"})
	b.do(engine.End{Ref: oldDone, Output: []byte(`"secret"`)})
	call = callOf(oldOpen)

	b.do(engine.Delete{Ticket: "t"})
	b.do(engine.Create{Ticket: decode[engine.Ticket](b.t, `{"id": "t", "type": "request", "group": "support", "title": "newer", "fields": {"note": "newer"}}`)})
	return call
}

// eachRemadeTicket runs a test on the board that made the ticket again, and on one loaded afterwards.
func eachRemadeTicket(t *testing.T, test func(t *testing.T, b *testBoard, call int64)) {
	t.Run("whole", func(t *testing.T) {
		b := newBoard(t, `{}`)
		call := makeAgain(b)
		b.Flush()
		test(t, b, call)
	})
	t.Run("restored", func(t *testing.T) {
		var call int64
		b := reopened(t, func(b *testBoard) { call = makeAgain(b) }, func(*stored) {})
		test(t, b, call)
	})
}

func TestATicketThatIsMadeAgainShowsNothingOfTheOldOne(t *testing.T) {
	t.Parallel()
	eachRemadeTicket(t, func(t *testing.T, b *testBoard, _ int64) {
		item, err := b.Item(engine.Ref{Ticket: "t"})
		require.NoError(t, err)
		assert.NotContains(t, asJSON(item), "secret")
		assert.Empty(t, item.Subscribers)
		assert.EqualValues(t, "bot", item.Agent, "the agent that lost the old ticket may have the new one")
		assert.Empty(t, b.Stages("t"))

		latest := engine.Ref{Ticket: "t", Stage: oldDone.Stage}
		for ref, want := range map[engine.Ref]engine.Code{latest: engine.NotFound, oldDone: engine.Conflict} {
			_, err := b.Item(ref)
			assert.Equal(t, want, engine.CodeOf(err))
			_, err = b.Explain(ref)
			assert.Equal(t, want, engine.CodeOf(err))
		}
		_, err = b.Work(latest)
		assert.Equal(t, engine.NotFound, engine.CodeOf(err))
		_, err = b.Apply(scheduler.Look{Ref: latest, Attach: true}, scheduler.Sender{Workflow: latest}, b.now)
		assert.Equal(t, engine.NotFound, engine.CodeOf(err), "there is nothing to join")

		stage := *b.do(engine.Activate{Ticket: engine.Ticket{ID: "t"}, Stage: oldDone.Stage}).Item
		assert.NotContains(t, asJSON(stage), "secret")
		assert.Equal(t, []engine.Item{stage}, b.Stages("t"))
	})
}

func TestWhatComesLateForADeletedTicketMissesTheNewOne(t *testing.T) {
	t.Parallel()
	eachRemadeTicket(t, func(t *testing.T, b *testBoard, call int64) {
		b.do(engine.Override{Ref: engine.Ref{Ticket: "t"}, Assignee: "bo"})
		stage := *b.do(engine.Activate{Ticket: engine.Ticket{ID: "t"}, Stage: oldOpen.Stage}).Item
		b.Flush()

		_, err := b.try(engine.End{Ref: oldOpen, Output: []byte(`"secret"`)})
		assert.EqualError(t, err, `instance: instance 1 of stage "dub:open" ended before ticket "t" was deleted and made again`)
		b.do(engine.Answer{Ref: oldOpen, Call: call, Output: []byte(`"secret"`)})
		assert.Equal(t, []engine.Item{stage}, b.Stages("t"))
		events := b.Flush().Events
		require.Len(t, events, 1)
		assert.Equal(t, engine.EventLateAnswer, events[0].Kind)
		assert.Empty(t, events[0].Audience, "the new ticket's subscribers do not hear of it")
	})
}

func TestTheWorkflowOfADeletedTicketsStageSeesItEnd(t *testing.T) {
	t.Parallel()
	eachRemadeTicket(t, func(t *testing.T, b *testBoard, _ int64) {
		own := engine.Ref{Ticket: "t", Stage: oldOpen.Stage}
		for _, ref := range []engine.Ref{oldOpen, own} { // the relay starts a workflow without an instance
			result, err := b.Apply(scheduler.Look{Ref: ref}, scheduler.Sender{Workflow: own}, b.now)
			require.NoError(t, err)
			item := result.Work.Item
			assert.Equal(t, oldOpen, item.Ref())
			assert.Equal(t, engine.StageCancelled, item.Status)
			assert.True(t, item.Deleted)
			assert.NotContains(t, asJSON(result), "newer")
		}
		assert.JSONEq(t, `"secret"`, string(b.do(scheduler.Look{Ref: oldDone}).Work.Item.Output))
	})
}

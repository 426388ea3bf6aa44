package scheduler_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func TestAFreedSlotTouchesOnlyTheWinner(t *testing.T) {
	t.Parallel()
	b := newBoard(t, oneSlot)
	for i := range 1001 {
		b.create(fmt.Sprint("t", i))
	}
	b.Flush()
	b.resolve("t0")
	changes := b.Flush()
	assert.Equal(t, []scheduler.Wake{{Ticket: "t0"}, {Ticket: "t1", Open: true}}, changes.Wakes)
	assert.Len(t, changes.Items, 2)
}

func TestWakesThatAreNotNeeded(t *testing.T) {
	t.Parallel()
	b := newBoard(t, oneSlot)
	b.create("brief")
	b.resolve("brief")
	assert.Empty(t, b.Flush().Wakes, "it closed before a workflow could start")

	_, err := b.Apply(engine.Create{Ticket: request("own")}, scheduler.Sender{Workflow: engine.Ref{Ticket: "own"}}, b.now)
	require.NoError(t, err)
	assert.Empty(t, b.Flush().Wakes, "its workflow made the change")
}

func TestTheLastLookOfAnInstanceWakesTheNext(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{}`)
	activate, first := engine.Activate{Ticket: request("t"), Stage: "Dub: Hindi"}, engine.Ref{Ticket: "t", Stage: "dub:hindi", Instance: 1}
	b.do(activate)
	b.do(engine.End{Ref: first, Output: []byte(`"take one"`)})
	b.do(activate)
	b.Flush()

	assert.JSONEq(t, `"take one"`, string(b.do(scheduler.Look{Ref: first}).Work.Item.Output))
	assert.Equal(t, []scheduler.Wake{{Ticket: "t", Stage: "dub:hindi", Open: true}}, b.Flush().Wakes)
}

func TestRemovingTheLastWebhookWakesItsSender(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"webhooks": [{"id": "tracker", "url": "http://127.0.0.1:9/"}]}`)
	b.do(engine.Apply{Remove: engine.Removal{Webhooks: []string{"tracker"}}})
	assert.True(t, b.Flush().WakeWebhooks)
	b.create("t1")
	assert.False(t, b.Flush().WakeWebhooks)
}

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
	d := newDesk(t, oneSlot)
	for i := range 1001 {
		d.create(fmt.Sprint("t", i))
	}
	d.Flush()
	d.resolve("t0")
	changes := d.Flush()
	assert.Equal(t, []scheduler.Wake{{Ticket: "t0"}, {Ticket: "t1", Open: true}}, changes.Wakes)
	assert.Len(t, changes.Items, 2)
}

func TestWakesThatAreNotNeeded(t *testing.T) {
	t.Parallel()
	d := newDesk(t, oneSlot)
	d.create("brief")
	d.resolve("brief")
	assert.Empty(t, d.Flush().Wakes, "it closed before a workflow could start")

	_, err := d.Apply(engine.Create{Ticket: request("own")}, scheduler.Sender{Workflow: engine.Ref{Ticket: "own"}}, d.now)
	require.NoError(t, err)
	assert.Empty(t, d.Flush().Wakes, "its workflow made the change")
}

func TestTheLastLookOfARoundWakesTheNext(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `{}`)
	activate, first := engine.Activate{Ticket: request("t"), Stage: "Dub: Hindi"}, engine.Ref{Ticket: "t", Stage: "dub:hindi", Instance: 1}
	d.do(activate)
	d.do(engine.End{Ref: first, Output: []byte(`"take one"`)})
	d.do(activate)
	d.Flush()

	assert.JSONEq(t, `"take one"`, string(d.do(scheduler.Look{Ref: first}).Work.Item.Output))
	assert.Equal(t, []scheduler.Wake{{Ticket: "t", Stage: "dub:hindi", Open: true}}, d.Flush().Wakes)
}

func TestRemovingTheLastWebhookWakesItsSender(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `{"webhooks": [{"id": "tracker", "url": "http://127.0.0.1:9/"}]}`)
	d.do(engine.Apply{Remove: engine.Removal{Webhooks: []string{"tracker"}}})
	assert.True(t, d.Flush().WakeWebhooks)
	d.create("t1")
	assert.False(t, d.Flush().WakeWebhooks)
}

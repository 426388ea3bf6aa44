package dispatch_test

import (
	"encoding/json"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

const staged = `{"groups": ["east"], "types": [{"id": "request", "statuses": ["new", "resolved"], "done": ["resolved"], "stages": ["dub"]}]}`

func dub(id string, instance int) engine.Ref {
	return engine.Ref{Ticket: id, Stage: "dub", Instance: instance}
}

// runStage activates and completes the ticket's stage, with the number as its input and its output.
func (p process) runStage(id string, number int) {
	payload := json.RawMessage(strconv.Itoa(number))
	_, err := p.try(engine.Activate{Ticket: ticket(id, "east"), Stage: "dub", Input: payload}, "")
	assert.NoError(p.t, err)
	_, err = p.try(engine.End{Ref: dub(id, 0), Output: payload}, "")
	assert.NoError(p.t, err)
}

func TestARoundReadsNoOutputThatItsJobsDoNotAskFor(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p, other := start(t, url).apply(staged), start(t, url)
	other.do(scheduler.Tick{})
	p.runStage("t", 1)
	// Any round that read this body would fail.
	storetest.Exec(t, url, `UPDATE items SET body = '[]' WHERE instance = 1`)

	p.runStage("t", 2)
	other.do(engine.Put{Tickets: []engine.Ticket{{ID: "t", Title: engine.Set("changed")}}})
	assert.Equal(t, "changed", p.item("t").Title)
	assert.Equal(t, json.RawMessage("2"), p.do(scheduler.Look{Ref: dub("t", 0)}).Work.Item.Output)
	items, err := p.Items(t.Context(), "default", []engine.Ref{dub("t", 2)})
	require.NoError(t, err)
	assert.Equal(t, json.RawMessage("2"), items[0].Output)
}

func TestReadsAndWritesInOneRoundEachGetTheBodiesTheyNeed(t *testing.T) {
	t.Parallel()
	p := start(t, pgtest.URL(t)).apply(staged)
	const instances = 40
	p.runStage("t", 1)
	var clients sync.WaitGroup
	clients.Go(func() {
		for i := 2; i <= instances; i++ {
			p.runStage("t", i)
		}
	})
	for range 4 {
		clients.Go(func() {
			for range instances {
				_, err := p.Items(t.Context(), "default", []engine.Ref{{Ticket: "t"}})
				assert.NoError(t, err)
				assert.NoError(t, p.Read(t.Context(), "default", []string{"t"}, func(board *scheduler.Board) error {
					assert.Equal(t, json.RawMessage("1"), board.Stages("t")[0].Output)
					return nil
				}))
			}
		})
	}
	clients.Wait()
	for i := 1; i <= instances; i++ {
		item, want := p.do(scheduler.Look{Ref: dub("t", i)}).Work.Item, json.RawMessage(strconv.Itoa(i))
		assert.Equal(t, [2]json.RawMessage{want, want}, [2]json.RawMessage{item.Input, item.Output})
	}

	var outputs []string
	query := store.EventQuery{Ticket: "t", Kinds: []engine.EventKind{engine.EventCompleted}, Newest: true, Limit: 7}
	for event, err := range p.store.AllEvents(t.Context(), "default", query) {
		require.NoError(t, err)
		outputs = append(outputs, string(event.Output))
	}
	require.Len(t, outputs, instances)
	assert.Equal(t, [2]string{"40", "1"}, [2]string{outputs[0], outputs[instances-1]})
}

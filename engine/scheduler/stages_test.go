package scheduler_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

func TestATicketWithAnOpenStageIsNotOutsideTheRules(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"rules": [{"id": "dub", "type": "request", "stage": "dub"}]}`)
	b.do(engine.Activate{Ticket: request("t1"), Stage: "dub"})
	assert.Empty(t, b.Unrouted())
	assert.Equal(t, engine.Totals{Open: 2, Waiting: 1, InStages: 1}, b.Totals())

	e, err := b.Explain(engine.Ref{Ticket: "t1"})
	require.NoError(t, err)
	assert.Equal(t, "Its work is in its open stages. No rule covers it.", e.Sentence)

	b.do(engine.End{Ref: engine.Ref{Ticket: "t1", Stage: "dub"}})
	assert.Equal(t, []engine.Ref{{Ticket: "t1"}}, b.Unrouted())
}

package scheduler_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

func TestTheSumOfTheQueuesFollowsAReasonThatChangesWhileNoPersonDoes(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"people": [{"id": "ana", "groups": ["support"]}, {"id": "bo", "groups": ["support"]}], "rules": [
		{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "max_active": 2, "prefer": {"same": "language", "wait": "1h"}}]}`)
	for _, keys := range []string{
		`"id": "fills-bo", "assignee": "bo", "weight": 2, "fields": {"language": "Hindi"}`,
		`"id": "half-fills-ana", "assignee": "ana"`,
		`"id": "keeps-ana", "weight": 2`,
		`"id": "prefers-bo", "fields": {"language": "Hindi"}`,
	} {
		b.do(engine.Create{Ticket: decode[engine.Ticket](t, `{"type": "request", "group": "support", `+keys+`}`)})
	}
	require.Equal(t, map[string]int{"at_capacity": 1, "reserved": 1}, b.Queues()[0].Reasons)

	b.resolve("keeps-ana")
	require.Equal(t, map[string]int{"awaiting_preferred": 1}, b.Queues()[0].Reasons)
}

package simulate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

const reviewed = `
types: [{id: episode, statuses: [open], stages: [review], outputs: {review: [{id: approved, kind: boolean, required: true}]}}]
people: [{id: asha}]
agents: [{id: checker, kind: webhook, url: "https://checker.example.com"}]
rules: [{id: review, type: episode, stage: review, max_active: 1}]`

func TestDeclaredOutputsAndAnOverrideToAnAgentReplay(t *testing.T) {
	t.Parallel()
	l, approved := newLive(t, reviewed), []byte(`{"approved": true}`)
	for _, id := range []string{"e1", "e2", "e3"} {
		l.do(engine.Activate{Ticket: engine.Ticket{ID: id, Type: engine.Set("episode")}, Stage: "review"})
	}
	first := engine.Ref{Ticket: "e1", Stage: "review"}
	l.at(time.Minute).do(engine.Override{Ref: first, Agent: "checker"})
	work, err := l.board.Work(first)
	require.NoError(t, err)
	l.at(2 * time.Minute).do(engine.Answer{Ref: first, Call: work.Call.ID, Output: approved})
	l.at(time.Hour).do(engine.End{Ref: engine.Ref{Ticket: "e2", Stage: "review"}, Output: approved})
	for _, options := range []RecordOptions{{}, {RulesOfTheTime: true}} {
		requireSameAssignments(t, l.log, l.board.Export(), options)
	}

	l.do(engine.Apply{Remove: engine.Removal{Agents: []string{"checker"}}})
	assert.Empty(t, l.simulate("{}", RecordOptions{}).Today.Notes, "without the agent, the rules decide")
}

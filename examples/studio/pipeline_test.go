package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"github.com/allot/allot/allottest"
	"github.com/allot/allot/engine"
)

func TestAnEpisodeIsProducedAcrossTheChangeOfShift(t *testing.T) {
	env := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment()
	env.SetTestTimeout(time.Minute)
	env.SetStartTime(time.Date(2027, 3, 1, 11, 0, 0, 0, time.UTC)) // 16:30 in the studio
	env.RegisterWorkflow(Draft)
	studio := allottest.New(t, env, allottest.ReadFile(t, "studio.yaml"))
	studio.People(func(stage engine.Item) (time.Duration, any) { return 2 * time.Hour, work(stage) })

	env.ExecuteWorkflow(Produce, Episode{ID: "ep-1", Title: "Pilot", Genre: "drama"})

	var credits []string
	require.NoError(t, env.GetWorkflowResult(&credits))
	require.Len(t, credits, 1+6*3+2)
	require.Equal(t, "script #1 by drafter", credits[0])
	require.Contains(t, credits, "translate:tamil #1 by tej")
	require.Contains(t, credits, "dub:tamil #2 by nila")
	require.Equal(t, 2, strings.Count(strings.Join(credits, "\n"), "by dev"), "the day shift has time to begin two")

	require.Equal(t, "delivered", studio.Item(engine.Ref{Ticket: "ep-1"}).Status)

	rework := studio.Item(engine.Ref{Ticket: "ep-1", Stage: "dub:tamil"})
	require.Contains(t, string(rework.Input), "out of sync")
	require.NotEmpty(t, studio.Mails(), "six languages wait for one voice artist")
	for _, mail := range studio.Mails() {
		require.Equal(t, "studio-lead@example.com", mail.Address)
		require.Equal(t, engine.ReasonAtCapacity, mail.Reason)
	}
}

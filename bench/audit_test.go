package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAuditCatchesEachWrongAssignment(t *testing.T) {
	give := func(ticket, person string) entry { return entry{Kind: "assigned", Ticket: ticket, Assignee: person} }
	var full []entry
	for n := range 2 * capacity {
		full = append(full, give(fmt.Sprintf("t0-%d", n), fmt.Sprintf("p0-%d", n%2)))
	}
	closed := entry{Kind: "closed", Ticket: "t0-0"}
	verify := func(log ...entry) error {
		team := newTeam(2 * pools)
		for range 2*capacity + 2 {
			team.nextOf(0)
		}
		return team.verify(log, inOrder)
	}

	require.NoError(t, verify(append(full, closed, give("t0-10", "p0-0"))...))
	require.ErrorContains(t, verify(full[0], give("t0-0", "p0-1")), "twice")
	require.ErrorContains(t, verify(give("t0-0", "p1-0")), "may not take it")
	require.ErrorContains(t, verify(append(full, give("t0-10", "p0-0"))...), "past the cap")
	require.ErrorContains(t, verify(full[0], give("t0-1", "p0-0")), "least loaded")
	require.ErrorContains(t, verify(append(full, closed, give("t0-11", "p0-0"))...), "out of its turn")
	require.ErrorContains(t, verify(append(full, closed)...), "someone has room")
	require.ErrorContains(t, verify(closed), "without having been assigned")
}

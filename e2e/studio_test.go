package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
)

// emptyStudio is a workspace in which nobody can write a script, so that mail and agents are called on.
type emptyStudio struct {
	*testing.T
	*client.Client
	id, lead string
	// dir is the data folder of its instance.
	dir string
}

// openEmptyStudio gives the rule the agent as its fallback, if there is one.
func openEmptyStudio(t *testing.T, a *harness.Allot, agent string) emptyStudio {
	id, c := a.Workspace(t)
	return newEmptyStudio(t, a, id, c, agent)
}

func newEmptyStudio(t *testing.T, a *harness.Allot, id string, c *client.Client, agent string) emptyStudio {
	s := emptyStudio{t, c, id, id + "@example.com", a.Dir}
	fallback := ""
	if agent != "" {
		agent, fallback = "{id: drafter, "+agent+"}", ", fallback: {agent: drafter}"
	}
	s.apply(`
groups: [studio]
types: [{id: episode, statuses: [new], stages: [script]}]
people: [{id: lead, email: %s, groups: [studio]}]
agents: [%s]
rules: [{id: script, type: episode, stage: script, role: writer, notify: [lead]%s}]`, s.lead, agent, fallback)
	return s
}

func (s emptyStudio) apply(format string, args ...any) {
	s.Helper()
	applyYAML(s.T, s.Client, fmt.Sprintf(format, args...))
}

// needScript creates an episode and opens its script.
func (s emptyStudio) needScript(id string) engine.Ref {
	s.Helper()
	_, err := s.Create(s.Context(), engine.Ticket{ID: id, Type: engine.Set("episode"), Group: engine.Set("studio"), Title: engine.Set("The pilot")})
	require.NoError(s, err)
	item, err := s.Send(s.Context(), engine.Activate{Ticket: engine.Ticket{ID: id}, Stage: "script", Input: []byte(`{"tone":"farce"}`)})
	require.NoError(s, err)
	return item.Ref()
}

func (s emptyStudio) until(what string, done func() bool) {
	s.Helper()
	require.Eventually(s, done, harness.Patience, harness.Poll, "waiting for %s", what)
}

// event waits for the first event of a kind on the item's timeline.
func (s emptyStudio) event(ref engine.Ref, kind engine.EventKind) (event engine.Event) {
	s.Helper()
	s.until("an event of kind "+string(kind), func() bool {
		timeline, _ := s.Timeline(s.Context(), ref.Ticket)
		at := slices.IndexFunc(timeline, func(e engine.Event) bool { return e.Kind == kind })
		if at >= 0 {
			event = timeline[at]
		}
		return at >= 0
	})
	return event
}

func (s emptyStudio) giveToLead(ref engine.Ref) {
	s.Helper()
	item, err := s.Send(s.Context(), engine.Override{Ref: ref, Assignee: "lead"})
	require.NoError(s, err)
	require.EqualValues(s, "lead", item.Assignee)
}

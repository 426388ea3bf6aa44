package scheduler_test

import (
	"fmt"
	"math/rand/v2"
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

func TestTheSumOfTheQueuesFollowsPeoplesQualifications(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		d, skills, people := dice{Rand: rand.New(rand.NewPCG(seed, 0))}, []string{"a", "b", "c"}, []string{"p0", "p1", "p2", "p3", "p4"}
		b := newBoard(t, `{"types": [{"id": "request", "statuses": ["new"], "fields": [
				{"id": "topics", "kind": "tags"}, {"id": "language", "kind": "text"}, {"id": "authors", "kind": "tags"}]}],
			"people": [{"id": "p0"}, {"id": "p1"}, {"id": "p2"}, {"id": "p3"}, {"id": "p4"}],
			"rules": [{"id": "r", "type": "request", "groups": ["support", "billing"], "statuses": ["new"], "role": "agent", "skills": ["topics"],
				"language": "language", "exclude": ["p0"], "exclude_fields": ["authors"], "require_ready": true, "pull": true}]}`)
		for i := range 40 {
			ticket := request(fmt.Sprint("t", i))
			ticket.Group = engine.Set(oneOf(d, "support", "billing"))
			ticket.Fields = engine.Set(engine.Fields{"topics": someOf(d, skills), "language": oneOf(d, languages...), "authors": maybe(d, 0.3, someOf(d, people[:3]))})
			b.do(engine.Create{Ticket: ticket})
		}
		for range 100 {
			patch := oneOf(d,
				engine.Person{Groups: engine.Set(someOf(d, []string{"support", "billing"}))}, engine.Person{Active: engine.Set(d.chance(0.7))},
				engine.Person{Roles: engine.Set(maybe(d, 0.7, []string{"agent"}))}, engine.Person{Ready: engine.Set(d.chance(0.5))},
				engine.Person{Skills: engine.Set(map[string][]string{"topics": someOf(d, skills), "language": {oneOf(d, languages...)}})})
			patch.ID = oneOf(d, people...)
			b.do(engine.UpdatePerson{Person: patch})
			kept := b.Queues()
			b.ForgetReasons()
			require.Equal(t, b.Queues(), kept, "seed %d, after %s", seed, asJSON(patch))
		}
	}
}

func TestTheSumOfTheQueuesIsPreparedInParts(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"people": [{"id": "ana", "groups": ["support"]}], "rules": [
		{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "language": "language"}]}`)
	b.ActAsIfLarge()
	for i, language := range []string{"Hindi", "English"} {
		ticket := request(fmt.Sprint("t", i))
		ticket.Fields = engine.Set(engine.Fields{"language": language})
		b.do(engine.Create{Ticket: ticket})
	}
	require.False(t, b.PrepareQueues())
	b.do(engine.UpdatePerson{Person: engine.Person{ID: "ana", Active: engine.Set(false)}})
	require.Equal(t, []bool{false, false, true}, []bool{b.PrepareQueues(), b.PrepareQueues(), b.PrepareQueues()})
	require.Equal(t, map[string]int{"no_members": 2}, b.Queues()[0].Reasons)
}

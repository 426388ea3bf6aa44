package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
)

var (
	asha     = access.Principal{Role: access.Member, Person: "Asha"}
	ben      = access.Principal{Role: access.Member, Person: "ben"}
	pipeline = access.Principal{Role: access.Pipeline}
)

func TestAMemberSeesOnlyTheirOwnVerdictAndExclusion(t *testing.T) {
	t.Parallel()
	verdicts := []engine.Verdict{{Person: "ben", Says: "is absent or on leave", Load: 2}, {Person: "asha", Load: 1}}
	why := engine.Explanation{Rules: []engine.RuleExplanation{{Funnel: "1 of 2", People: verdicts}}}
	assert.Equal(t, []engine.RuleExplanation{{Funnel: "1 of 2", People: verdicts[1:]}}, asha.Explanation(why).Rules)
	assert.Equal(t, verdicts, pipeline.Explanation(why).Rules[0].People)

	config := engine.Workspace{Rules: []engine.Rule{{Exclude: []string{"ben", "chen"}}}}
	assert.Empty(t, asha.Config(config).Rules[0].Exclude)
	assert.Equal(t, []string{"ben"}, ben.Config(config).Rules[0].Exclude)
	assert.Equal(t, []string{"ben", "chen"}, pipeline.Config(config).Rules[0].Exclude)
}

func TestAnEventKeepsAPersonsDetailsFromTheirColleagues(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ whole, seen engine.Event }{
		{
			engine.Event{Kind: engine.EventPerson, Person: "ben", How: engine.HowTimedOut, Profile: &engine.Person{Presence: engine.Set(engine.Offline)}},
			engine.Event{Kind: engine.EventPerson, Person: "ben"},
		}, {
			engine.Event{Kind: engine.EventAssigned, Assignee: "ben", Overridden: []string{"skill"}, Note: "knows the customer"},
			engine.Event{Kind: engine.EventAssigned, Assignee: "ben", Note: "knows the customer"},
		}, {
			engine.Event{Kind: engine.EventUnassigned, How: engine.HowReclaimed, Previous: "ben", Note: "ben was unavailable for 1h"},
			engine.Event{Kind: engine.EventUnassigned, How: engine.HowReclaimed, Previous: "ben"},
		}, {
			engine.Event{Kind: engine.EventNotifyFailed, Person: "ben", Note: "550 ben@example.com is unknown"},
			engine.Event{Kind: engine.EventNotifyFailed, Person: "ben"},
		},
	} {
		assert.Equal(t, c.seen, asha.Event(c.whole))
		assert.Equal(t, c.whole, ben.Event(c.whole))
		assert.Equal(t, c.whole, pipeline.Event(c.whole))
	}
}

func TestASupervisorKnowsAgentsButNotTheirAddresses(t *testing.T) {
	t.Parallel()
	config := engine.Workspace{Agents: []engine.Agent{{ID: "drafter", Kind: engine.AgentOpenAI, URL: "https://example.com/token", Prompt: "Draft"}}}
	assert.Equal(t, []engine.Agent{{ID: "drafter", Kind: engine.AgentOpenAI}}, access.Principal{Role: access.Supervisor}.Config(config).Agents)
	assert.Empty(t, pipeline.Config(config).Agents)
	assert.Equal(t, config, access.Principal{Role: access.Admin}.Config(config))
}

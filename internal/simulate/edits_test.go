package simulate

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

const beforeEdit = `
groups: [support, billing]
types:
  - id: request
    statuses: [new, parked, resolved]
    done: [resolved]
    stages: [check]
    fields: [{id: language, kind: dropdown, options: [english, hindi]}, {id: tags, kind: multiselect, options: [mac, vpn]}, {id: amount, kind: text}]
  - {id: incident, statuses: [new, fixed], done: [fixed]}
people: [{id: asha, groups: [support, billing], skills: {language: [english, hindi], tags: [mac, vpn], amount: [some]}, levels: {language: {hindi: 3}}}]
agents: [{id: bot, kind: webhook, url: "https://bot.example.com"}]
rules:
  - {id: support, type: request, groups: [support], statuses: [new], max_active: 1, skills: [language, tags], order: [{by: amount}]}
`

// acrossAnEdit has a ticket use all of beforeEdit, replaces parts of that, and has two more arrive.
func acrossAnEdit(t *testing.T, replacements ...string) *live {
	t.Helper()
	l := newLive(t, beforeEdit)
	l.put("{id: a, type: request, group: support, fields: {language: hindi, tags: [mac, vpn], amount: some}}, {id: i, type: incident, group: billing}")
	l.at(time.Minute).do(engine.Activate{Ticket: engine.Ticket{ID: "a"}, Stage: "check", Fields: engine.Fields{"language": "hindi"}})
	l.at(2 * time.Minute).put("{id: a, status: parked, fields: {amount: more}}")
	l.at(3 * time.Minute).put("{id: a, status: resolved}, {id: i, status: fixed}")

	edited := decode[engine.Workspace](t, strings.NewReplacer(replacements...).Replace(beforeEdit))
	require.NotEqual(t, decode[engine.Workspace](t, beforeEdit), edited)
	l.at(time.Hour).do(engine.Apply{File: edited, Prune: true})
	l.put("{id: b, type: request, group: support, fields: {language: english, amount: 1}}")
	l.at(2 * time.Hour).put("{id: b, status: " + edited.Types[0].Done[0] + "}, {id: c, type: request, group: support, fields: {language: english, amount: 1}}")
	return l
}

func TestARecordThatCrossesAnEditReplaysWhole(t *testing.T) {
	t.Parallel()
	for name, replacements := range map[string][]string{
		"an option removed":    {"options: [english, hindi]", "options: [english]"},
		"one of many removed":  {"options: [mac, vpn]", "options: [mac]"},
		"a field removed":      {", {id: amount, kind: text}", "", ", order: [{by: amount}]", ""},
		"a kind changed":       {"kind: text", "kind: number"},
		"text given options":   {"kind: text", "kind: radio, options: [1]"},
		"a field required":     {"options: [english, hindi]", "options: [english, hindi], required: true", "{id: incident,", "{id: incident, fields: [{id: cause, kind: text, required: true}],"},
		"a status removed":     {"parked, ", ""},
		"done renamed":         {"resolved", "closed"},
		"a stage removed":      {"stages: [check]", "stages: []"},
		"a type removed":       {"  - {id: incident, statuses: [new, fixed], done: [fixed]}\n", ""},
		"a group removed":      {"support, billing", "support"},
		"an agent removed":     {"agents:", "#"},
		"a rule to a space":    {"{id: support,", "{id: support, space: day,"},
		"a role for the rule":  {"{id: support,", "{id: support, role: senior,", "{id: asha,", "{id: asha, roles: [senior],"},
		"a person for another": {"asha", "ben"},
	} {
		t.Run(name, func(t *testing.T) {
			l := acrossAnEdit(t, replacements...)
			requireSameAssignments(t, l.log, l.board.Export(), RecordOptions{RulesOfTheTime: true})

			report := l.simulate("{}", RecordOptions{})
			assert.Zero(t, report.Today.Refused, report.Today.Notes)
			assert.Equal(t, 4, report.Today.Tickets)
			assert.GreaterOrEqual(t, report.Today.Assigned, 2)
			assert.Equal(t, report.Today, *report.Draft)

			// Once the first configuration has expired, only the tickets show what it had.
			l.log = slices.DeleteFunc(l.log, func(e engine.Event) bool { return e.Ticket == "" && e.At.Equal(monday) })
			assert.Zero(t, l.simulate("{}", RecordOptions{}).Today.Refused)
		})
	}
}

func TestOnlyWhatTheDraftRemovesIsRefused(t *testing.T) {
	t.Parallel()
	report := acrossAnEdit(t, "parked, ", "").simulate("types: [{id: incident, statuses: [new]}]", RecordOptions{})
	assert.Equal(t, []int{0, 1}, []int{report.Today.Refused, report.Draft.Refused})
	assert.Empty(t, report.Today.Notes)
}

func TestADraftsSkillsComeWithItsLevels(t *testing.T) {
	t.Parallel()
	l := acrossAnEdit(t, ", levels: {language: {hindi: 3}}", ", levels: null")
	draft := l.simulate("people: [{id: asha, skills: {language: [english]}}]", RecordOptions{}).Draft
	assert.Zero(t, draft.Refused, draft.Notes)
}

func TestRulesOfTheTimeThatTodaysChecksRefuseStillRun(t *testing.T) {
	t.Parallel()
	l := threeInARow(t)
	rule := &l.log[0].Workspace.Rules[0]
	rule.Order = append(rule.Order, engine.Order{By: "removed"})
	rule.Pace = &engine.Pace{Count: 1, Per: 1}
	requireSameAssignments(t, l.log, l.board.Export(), RecordOptions{RulesOfTheTime: true})
}

func TestRemovingEveryTypeIsReplayed(t *testing.T) {
	t.Parallel()
	l := threeInARow(t)
	l.do(engine.Apply{Remove: engine.Removal{Types: []string{"request"}, Rules: []string{"support", "script", "dub"}}})
	l.at(2 * time.Hour).do(engine.Apply{File: decode[engine.Workspace](t, "types: [{id: request, statuses: [open]}]")})
	l.put("{id: d, type: request, group: support}")
	var replayed []engine.Event
	replay(t, l.log, RecordOptions{RulesOfTheTime: true}, Input{Today: l.board.Export(), watch: func(e engine.Event) { replayed = append(replayed, e) }})
	require.Equal(t, milestones(l.log), milestones(replayed))
}

func TestAnEditIsReplayedThoughATicketThatItWaitedForIsStillOpen(t *testing.T) {
	t.Parallel()
	l := newLive(t, strings.Replace(ashaAlone, "rules:", "rules:\n  - {id: slow, type: request, stage: dub, reclaim: {untouched: 1m}}", 1))
	l.do(engine.Activate{Ticket: engine.Ticket{ID: "a", Type: engine.Set("request")}, Stage: "dub"})
	l.at(time.Minute + time.Second).do(engine.Override{Ref: engine.Ref{Ticket: "a", Stage: "dub"}}) // lifts the bar, without an event
	l.at(2 * time.Minute).do(engine.End{Ref: engine.Ref{Ticket: "a", Stage: "dub"}})
	l.do(engine.Apply{
		File:   decode[engine.Workspace](t, "types: [{id: request, statuses: [new, resolved], done: [resolved], stages: [script]}]"),
		Remove: engine.Removal{Rules: []string{"slow", "dub"}},
	})
	today := replay(t, l.log, RecordOptions{RulesOfTheTime: true}, Input{Today: l.board.Export()}).Today
	assert.Zero(t, today.Refused, today.Notes)
}

func TestATicketThatChangesTypeTakesItsRecordedStatusAlong(t *testing.T) {
	t.Parallel()
	l := newLive(t, beforeEdit)
	l.do(engine.Apply{File: decode[engine.Workspace](t, "types: [{id: incident, statuses: [new, parked, fixed], done: [parked, fixed]}]")})
	l.put("{id: i, type: incident, group: billing, status: parked}")
	l.at(time.Minute).put("{id: i, type: request}")
	// From now on a replay has to close the incident as fixed, which a request cannot be.
	l.do(engine.Apply{File: decode[engine.Workspace](t, "types: [{id: incident, statuses: [new, parked, fixed], done: [fixed]}]")})

	report := l.simulate("{}", RecordOptions{})
	assert.Zero(t, report.Today.Refused, report.Today.Notes)
}

package simulate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

const desk = `
groups: [support, billing, vip]
calendars:
  - {id: office, timezone: Asia/Kolkata, hours: [{days: [mon], from: "06:00", to: "10:00"}, {days: [mon], from: "11:00", to: "23:00"}]}
  - {id: abroad, timezone: America/New_York, holidays: [{from: 2027-02-28}]}
types:
  - id: request
    statuses: [new, open, resolved]
    done: [resolved]
    parked: [open]
    stages: [draft, review]
    fields: [{id: language, kind: dropdown, options: [english, hindi]}, {id: customer, kind: text}, {id: labels, kind: tags}, {id: amount, kind: number}]
    triage:
      - {when: {title: {contains: [refund]}}, set: {group: billing, priority: high, fields: {amount: 5}}}
      - {when: {labels: boss}, set: {assignee: p3, weight: 3}}
      - {when: {priority: high}, set: {group: vip}}
      - {unless: {labels: spam}, set: {group: support}}
people:
  - {id: p0, email: p0@example.com, groups: [support, vip], presence: online, max_active: 4, deputy: p1, caps: {support: 3}}
  - {id: p1, email: p1@example.com, groups: [support, billing], presence: online, share: 0.5, calendar: office}
  - {id: p2, groups: [billing, vip], presence: online, deputy: p3, shifts: [{days: [mon], from: "01:00", to: "09:00", starting: 2027-02-15, every: 2}]}
  - {id: p3, groups: [support, billing], calendar: abroad, leave: [{from: "2027-03-01T07:00", to: "2027-03-01T08:30"}]}
agents: [{id: bot, kind: webhook, url: "https://bot.example.com", max_active: 1, timeout: 40m}]
rules:
  - {id: support, type: request, groups: [support], statuses: [new], unless: {labels: spam}, max_active: 2, calendar: office, wrap_up: 3m,
     order: [{by: due_at}], reclaim: {unavailable: 10m, untouched: 50m, absent: 5m}, notify_holder: true, exclude_fields: [labels]}
  - {id: large, type: request, groups: [billing], statuses: [new], when: {amount: {min: 5}}, roster: on-shift, pick: round-robin, offer: 8m}
  - {id: billing, type: request, groups: [billing], statuses: [new, open], max_active: 2, prefer: {same: customer, wait: 5m},
     fallback: {agent: bot, after: 5m}, reclaim: {absent: 1m}}
  - {id: vip, type: request, groups: [vip], statuses: [new], max_active: 3, pull: true, pace: {count: 1, per: 3m}}
  - {id: draft, type: request, stage: draft, max_active: 1, pull: true, fallback: {agent: bot, after: 30m}}
  - {id: review, type: request, stage: review, when: {instance: 1}, max_active: 1, not_holder_of: [draft]}
slas:
  - {id: reply, type: request, statuses: [new], within: 30m, warn: 10m, calendar: office, notify: [p0], reclaim: true}
  - {id: solve, type: request, unless: {title: {contains: [thanks]}}, within: 2h}
  - {id: draft, type: request, stage: draft, within: 20m}
`

// deskCommand is randomCommand with transfers, pulls, tickets for triage and the desk's keys of people.
func deskCommand(random *rand.Rand, board *scheduler.Board, created *int) engine.Command {
	someone := func() string { return fmt.Sprint("p", random.IntN(4)) }
	person := someone()
	switch held, roll := board.Held(person), random.IntN(12); {
	case roll < 2 && len(held) > 0:
		cmd := oneOf(random, engine.Transfer{}, engine.Transfer{To: someone()}, engine.Transfer{Group: oneOf(random, "support", "billing", "vip")})
		cmd.Ref = oneOf(random, held...)
		return cmd
	case roll == 2:
		return engine.Next{Person: person}
	case roll == 3:
		return engine.UpdatePerson{Person: oneOf(random,
			engine.Person{ID: person, Deputy: engine.Set(someone())}, engine.Person{ID: person, Share: engine.Set(oneOf(random, 0.5, 1, 2))},
			engine.Person{ID: person, Calendar: engine.Set(oneOf(random, "", "office", "abroad"))}, engine.Person{ID: person, Active: engine.Set(random.IntN(4) > 0)},
			engine.Person{ID: person, Caps: engine.Set(map[string]int{oneOf(random, "vip", "billing"): 1 + random.IntN(4)})})}
	}
	command := randomCommand(random, board, created)
	switch cmd := command.(type) {
	case engine.Create:
		cmd.Title, cmd.Weight = engine.Set(oneOf(random, "A REFUND", "Thanks", "Hello")), engine.Opt[int]{}
		cmd.Group = oneOf(random, cmd.Group, engine.Opt[string]{})
		cmd.Fields.Value["labels"] = []any{oneOf(random, "boss", "spam", "p0", "other", "other")}
		return cmd
	case engine.Update:
		if cmd.Group.Given {
			cmd.Group = oneOf(random, cmd.Group, engine.Null[string]())
		}
		return cmd
	}
	return command
}

func TestADesksRecordUnderUnchangedRulesGivesTheRecordedAssignmentsAndSLAs(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := randomTraffic(t, seed, desk, deskCommand)
			report := requireSameAssignments(t, l.log, l.board.Export(), RecordOptions{RulesOfTheTime: seed%4 == 0}, recordedPullsNote)
			assert.Equal(t, report.Today, *report.Draft)

			var missed int
			for _, e := range l.log {
				if seen[fmt.Sprint(e.Kind, " ", e.How, " ", e.Actor)] = true; e.Kind == engine.EventSLABreached {
					missed++
				}
			}
			assert.Equal(t, missed, report.Today.SLA.Missed)
		})
	}
	for _, what := range []string{
		"assigned transfer someone", "unassigned transfer someone", "updated transfer someone", "assigned pull someone",
		"updated triage system", "assigned manual system", "unassigned reclaimed system", "sla_breached  system",
	} {
		assert.True(t, seen[what], "the traffic never had %s", what)
	}
}

func TestADesksRecordOutlivesAllThatItNamed(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		l := randomTraffic(t, seed, desk, deskCommand)
		plain := decode[engine.Workspace](t, everything)
		plain.Rules = plain.Rules[1:3]
		for _, id := range []string{"p0", "p1", "p2", "p3", "p4"} {
			_ = l.try(engine.UpdatePerson{Person: engine.Person{ID: id, Calendar: engine.Null[string](), Deputy: engine.Null[string]()}})
		}
		plain.People = append(plain.People, engine.Person{ID: "p4"})
		l.do(engine.Apply{File: plain, Prune: true})
		l.at(48 * time.Hour).put("{id: last, type: request, group: billing}")
		requireSameAssignments(t, l.log, l.board.Export(), RecordOptions{RulesOfTheTime: true}, recordedPullsNote)

		report := l.simulate(desk, RecordOptions{})
		assert.Zero(t, report.Today.Refused+report.Draft.Refused, slices.Concat(report.Today.Notes, report.Draft.Notes))
		l.log = slices.DeleteFunc(l.log, func(e engine.Event) bool { return e.Workspace != nil })
		assert.Zero(t, l.simulate("{}", RecordOptions{}).Today.Refused)
	}
}

const twoTeams = `
groups: [support, billing]
types: [{id: request, statuses: [new, resolved], done: [resolved]}]
people: [{id: asha, groups: [support]}, {id: ben, groups: [billing]}]
rules: [{id: all, type: request, groups: [support, billing], statuses: [new], max_active: 1}]
`

const refundsToBilling = `types: [{id: request, statuses: [new, resolved], done: [resolved], triage: [
  {when: {Title: {contains: [refund]}}, set: {group: billing}}, {set: {group: support}}]}]`

// busyMinutes returns for how long each person held anything.
func busyMinutes(report Report, o Outcome) map[string]int {
	busy := map[string]int{}
	for _, load := range o.People {
		busy[load.Person] = int(load.Busy*report.To.Sub(report.From).Minutes() + 0.5)
	}
	return busy
}

func TestADraftsTriageSparesATransfer(t *testing.T) {
	t.Parallel()
	l := newLive(t, strings.Replace(twoTeams, "done: [resolved]", "done: [resolved], triage: [{set: {group: support}}]", 1))
	l.put("{id: a, type: request, title: A refund}")
	l.at(5 * time.Minute).do(engine.Transfer{Ref: engine.Ref{Ticket: "a"}, Group: "billing"})
	l.at(25 * time.Minute).put("{id: a, status: resolved}")

	report := l.simulate(refundsToBilling, RecordOptions{})
	assert.Equal(t, []int{1, 0}, []int{report.Today.Transfers, report.Draft.Transfers})
	assert.Equal(t, map[string]int{"asha": 5, "ben": 20}, busyMinutes(report, report.Today))
	assert.Equal(t, map[string]int{"asha": 0, "ben": 25}, busyMinutes(report, *report.Draft))
}

func TestAHolderKeepsWhatTheColleagueCannotTake(t *testing.T) {
	t.Parallel()
	l := newLive(t, strings.Replace(twoTeams, "groups: [billing]", "groups: [support]", 1))
	l.put("{id: a, type: request, group: support}")
	l.at(5 * time.Minute).do(engine.Transfer{Ref: engine.Ref{Ticket: "a"}, To: "ben"})
	l.at(25 * time.Minute).put("{id: a, status: resolved}")

	report := l.simulate("people: [{id: ben, groups: [billing]}]", RecordOptions{})
	assert.Equal(t, map[string]int{"asha": 25, "ben": 0}, busyMinutes(report, *report.Draft))
	assert.Equal(t, []int{0, 0}, []int{report.Draft.Transfers, report.Draft.Refused})
	assert.Contains(t, report.Draft.Notes[0], "In 1 of the recorded transfers")
}

func TestWorkThatTriageGaveOutIsTimedFromItsAssignment(t *testing.T) {
	t.Parallel()
	l := newLive(t, strings.Replace(twoTeams, "done: [resolved]", "done: [resolved], triage: [{set: {assignee: ben}}]", 1))
	l.put("{id: a, type: request, group: support}, {id: b, type: request, group: support}")
	l.at(10 * time.Minute).put("{id: a, status: resolved}, {id: b, status: resolved}")
	l.at(time.Hour).put("{id: b, title: later}")

	report := l.simulate("types: [{id: request, statuses: [new, resolved], done: [resolved]}]", RecordOptions{})
	assert.Equal(t, map[string]int{"asha": 0, "ben": 10}, busyMinutes(report, report.Today))
	assert.Equal(t, map[string]int{"asha": 20, "ben": 0}, busyMinutes(report, *report.Draft))
	assert.Zero(t, report.Today.Assigned+report.Today.Recorded+report.Draft.AsRecorded)
}

func TestTitlesAreKeptOnlyWhereARuleReadsThem(t *testing.T) {
	t.Parallel()
	l := newLive(t, twoTeams)
	l.put("{id: a, type: request, title: A refund}")
	assert.False(t, Input{Today: l.board.Export()}.ReadsTitles())
	l.at(time.Minute).do(engine.Apply{File: decode[engine.Workspace](t, refundsToBilling)})
	l.put("{id: a}") // changes nothing, but has triage read the title
	l.do(engine.Apply{File: decode[engine.Workspace](t, twoTeams)})

	requireSameAssignments(t, l.log, l.board.Export(), RecordOptions{RulesOfTheTime: true})
	recording, err := Record(all(l.log), RecordOptions{})
	require.NoError(t, err)
	assert.False(t, recording.fixed[1].changes.Title.Given)
}

func TestPeopleKeepTheHoursOfACalendarThatIsGone(t *testing.T) {
	t.Parallel()
	l := newLive(t, strings.NewReplacer("{id: asha,", "{id: asha, calendar: office,", "max_active: 1", "roster: on-shift").Replace(twoTeams)+
		`calendars: [{id: office, hours: [{days: [mon], from: "09:00", to: "17:00"}]}]`)
	l.put("{id: a, type: request, group: support}")
	l.at(10 * time.Hour).do(engine.Apply{
		File: decode[engine.Workspace](t, "people: [{id: asha, calendar: null}]"), Remove: engine.Removal{Calendars: []string{"office"}},
	})
	assert.Equal(t, minutes(9*60), requireSameAssignments(t, l.log, l.board.Export(), RecordOptions{}).Today.Wait.Max)
}

func TestPullsAreReplayedOnlyWhereTheyFit(t *testing.T) {
	t.Parallel()
	pulling := strings.Replace(twoTeams, "max_active: 1", "max_active: 1, pull: true", 1)
	l := newLive(t, pulling)
	l.put("{id: a, type: request, group: support}")
	l.at(7 * time.Minute).do(engine.Next{Person: "asha"})
	l.at(10 * time.Minute).put("{id: a, status: resolved}")

	notes := map[engine.Duration][]string{0: {promptPullsNote}, minutes(7): {recordedPullsNote}}
	for draft, wait := range map[string]engine.Duration{
		"slas: [{id: solve, type: request, within: 1h}]":                minutes(7),
		"slas: [{id: solve, type: request, within: 1h, reclaim: true}]": 0,
		"people: [{id: chen, groups: [support]}]":                       0,
	} {
		report := l.simulate(draft, RecordOptions{})
		for _, outcome := range []Outcome{report.Today, *report.Draft} {
			assert.Equal(t, []any{1, wait, notes[wait]}, []any{outcome.Assigned, outcome.Wait.Max, outcome.Notes}, draft)
		}
	}
	off := l.simulate(twoTeams, RecordOptions{})
	assert.Equal(t, []any{minutes(7), minutes(0), []string(nil)}, []any{off.Today.Wait.Max, off.Draft.Wait.Max, off.Draft.Notes})

	// Nobody asked while the rule gave work out by itself.
	l = newLive(t, twoTeams)
	l.put("{id: a, type: request, group: support}")
	on := l.simulate(pulling, RecordOptions{}).Draft
	l.at(time.Hour).do(engine.Apply{File: decode[engine.Workspace](t, pulling)})
	l.put("{id: b, type: request}")
	for _, outcome := range []Outcome{*on, l.simulate("{}", RecordOptions{}).Today} {
		assert.Equal(t, []any{1, notes[0]}, []any{outcome.Assigned, outcome.Notes})
	}
}

func TestADeskRunsOnRatesAndMailsNobody(t *testing.T) {
	t.Parallel()
	ws := decode[engine.Workspace](t, desk)
	ws.Types[0].Fields[3].Required = true // which triage fills in
	rates := decode[Rates](t, `
start: 2027-03-01T00:00:00Z
duration: 840h
arrivals:
  - ticket: {type: request, title: refund, fields: {labels: [boss]}}
    per_hour: 50
    during: [{days: [mon], from: "10:00", to: "11:00", starting: 2027-03-08, until: 2027-03-28, every: 2}]
    handling: 45m
  - {ticket: {type: request, group: vip, fields: {amount: 1}}, per_hour: 0.1, handling: 1h}`)
	days, holders := map[int]bool{}, map[string]int{}
	report, err := Run(t.Context(), Input{Today: ws, Traffic: rates, watch: func(e engine.Event) {
		if e.Kind == engine.EventAssigned && byTriage(&e) {
			days[e.At.Day()] = true
			holders[e.Assignee]++
		}
	}})
	require.NoError(t, err)
	assert.Equal(t, map[int]bool{8: true, 22: true}, days)
	assert.InDelta(t, 100, holders["p3"], 30)
	assert.Equal(t, []string{promptPullsNote}, report.Today.Notes)
	assert.Positive(t, report.Today.Assigned)

	p, err := rates.play(variant{workspace: ws})
	require.NoError(t, err)
	r := newRun(p, func(float64) {})
	r.watch = func(e engine.Event) {
		if e.Kind == engine.EventSLABreached || e.Kind == engine.EventAssigned {
			work, _ := r.board.Work(e.Ref())
			require.Empty(t, work.Mails)
		}
	}
	require.NoError(t, r.toEnd(t.Context()))
}

package scheduler_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

var seeds = flag.Int("seeds", 150, "how many random workspaces the property test runs")

// TestGuarantees sends the same random commands to the slow reference, to a board that keeps
// everything, and in turns to two trimmed boards that share stored records and crash at random.
// The reference settles by brute force, so agreeing with it on every decision, in order, shows that
// no filter or cap is passed, nothing assignable is left, and queue order holds. It ends
// with random edits of the types and all else, after each of which the export has to load.
func TestGuarantees(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			d := dice{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), options: []float64{0, 0.15, 0.4}[seed%3], heavy: []float64{0, 0.1, 0.2, 0.6}[seed%4]}
			m := &reference{now: time.Date(2027, 3, 1, 21, 30, 0, 0, time.UTC), memos: map[string]refMemo{}, instances: map[string]int{}}
			w := &world{t: t, dice: d, reference: m, whole: scheduler.NewBoard(), stored: newStored(t), holders: map[engine.Ref]string{}}
			w.processes = [2]*process{w.stored.load(), w.stored.load()}
			if seed%5 < 2 {
				w.whole.ActAsIfLarge()
			}
			w.step(setUp(m, d))
			for range 100 {
				if d.chance(0.25) {
					w.passTime()
				} else if command := oneOf(d, moves...)(m, d); command != nil {
					w.step(command)
				}
			}
			w.editAtRandom()
		})
	}
}

type world struct {
	t         *testing.T
	dice      dice
	reference *reference
	whole     *scheduler.Board
	stored    *stored
	processes [2]*process
	holders   map[engine.Ref]string // as the event log has them
	// alarm is when the workspace's clock would next tick.
	alarm time.Time
}

func (w *world) passTime() {
	m := w.reference
	until := m.now.Add(time.Duration(oneOf[engine.Duration](w.dice, 1, 1, 10) * w.dice.minutes()))
	outage := w.dice.chance(0.3)
	for !outage && !w.alarm.IsZero() && w.alarm.Before(until) {
		// Nothing may be due before the deadline that the clock knows of.
		m.now = w.alarm.Add(-time.Second)
		m.settle()
		require.Empty(w.t, slices.Concat(m.decisions, m.alarms), "before the deadline at %s", w.alarm)
		m.now = w.alarm
		w.step(scheduler.Tick{})
	}
	m.now = until
	w.step(scheduler.Tick{})
}

func (w *world) step(command engine.Command) {
	t, m := w.t, w.reference
	if answer, ok := command.(engine.Answer); ok {
		work, err := w.whole.Work(answer.Ref)
		require.NoError(t, err)
		answer.Call = work.Call.ID
		command = answer
	}
	t.Logf("%s %T%s", m.now.Format(time.TimeOnly), command, asJSON(command))
	result, err := w.whole.Apply(command, scheduler.Sender{}, m.now)
	changes := w.whole.Flush()
	if m.refuses {
		require.NotEmpty(t, engine.CodeOf(err))
		require.True(t, changes.Empty(), "a refused command changes nothing")
		m.refuses = false
		return
	}
	require.NoError(t, err)
	if _, ticked := command.(scheduler.Tick); ticked || changes.WakeClock {
		w.alarm = w.whole.NextDeadline()
	}
	w.checkDecisions(changes.Events)
	w.checkStored(command, result, changes)
}

func (w *world) checkDecisions(events []engine.Event) {
	t, m := w.t, w.reference
	reasons := m.settle()
	var decisions, alarms []string
	for _, e := range events {
		holder := cmp.Or(e.Assignee, e.Agent)
		if e.Kind == engine.EventOffered || e.Kind == engine.EventAssigned && e.Actor == engine.System && e.How != engine.HowManual {
			decisions = append(decisions, e.Ref().String()+" to "+cmp.Or(holder, e.Person))
		}
		if e.Kind == engine.EventSLAWarning || e.Kind == engine.EventSLABreached {
			alarms = append(alarms, fmt.Sprint(e.Ref(), " ", e.Kind, " ", e.SLA))
		}
		if e.Kind == engine.EventCreated {
			delete(w.holders, e.Ref())
		}
		if e.Kind == engine.EventAssigned || e.Kind == engine.EventUnassigned {
			require.Equal(t, w.holders[e.Ref()], e.Previous, "an entry continues from the one before")
			require.NotEqual(t, e.Previous, holder, "an entry is a change")
			w.holders[e.Ref()] = holder
		}
	}
	require.Equal(t, m.decisions, decisions)
	require.ElementsMatch(t, m.alarms, alarms)
	require.Empty(t, w.whole.Unmailed())
	m.decisions, m.alarms = nil, nil

	for _, want := range m.items {
		name := want.name()
		got, err := w.whole.Item(want.ref())
		require.NoError(t, err)
		for _, stage := range w.whole.Stages(want.id) {
			if !slices.ContainsFunc(m.items, func(it *refItem) bool { return it.id == stage.ID && it.stage == stage.Stage }) {
				require.Fail(t, "a ticket has a stage of one that was deleted", stage.Ref().String())
			}
		}
		reason := cmp.Or(m.exempt(want), reasons[want], engine.ReasonNotYet)
		if want.offered != "" {
			reason = engine.ReasonOffered
		} else if want.assignee != "" || want.agent != "" {
			reason = ""
		}
		type standing struct {
			open                     bool
			assignee, agent, offered string
			reason                   engine.Reason
			due                      time.Time
			breached                 string
		}
		sorted := func(ids []string) string {
			return strings.Join(slices.Sorted(slices.Values(ids)), " ")
		}
		if want, got := (standing{want.open, want.assignee, want.agent, want.offered, reason, m.dueAt(want), sorted(want.breached())}),
			(standing{got.Open, string(got.Assignee), string(got.Agent), got.OfferedTo, got.Reason, got.DueAt, sorted(got.Breached)}); want != got {
			require.Equal(t, want, got, name)
		}
		if w.holders[got.Ref()] != want.assignee+want.agent {
			require.Fail(t, "the timeline does not end with the holder", want.name())
		}
	}
}

// checkStored runs the command on a trimmed board, which has to do exactly what the whole one did.
func (w *world) checkStored(command engine.Command, want scheduler.Result, whole scheduler.Changes) {
	p := w.processes[w.dice.IntN(2)]
	if w.dice.chance(0.05) {
		*p = *w.stored.load()
	}
	reverted := w.guess(p, command)
	needs := p.Needs(command)
	if w.stored.catchUp(p, reverted) {
		needs = p.Needs(command)
	}
	w.stored.lend(p, needs)
	got, err := p.Apply(command, scheduler.Sender{}, w.reference.now)
	require.NoError(w.t, err)
	changes := p.Flush()
	require.Equal(w.t, asJSON(whole.Events), asJSON(changes.Events))
	require.ElementsMatch(w.t, whole.Wakes, changes.Wakes)
	if name := command.Name(); name != "release" && name != "next" { // these answer with items that were not lent
		require.Equal(w.t, asJSON(want), asJSON(got))
	}
	w.stored.commit(changes)
	p.seen = len(w.stored.rounds)
	p.Trim()
	if w.dice.chance(0.5) { // so that a census also has several commands to catch up on
		kept := w.whole.Queues()
		p.ForgetReasons()
		require.Equal(w.t, p.Queues(), kept)
	} else {
		w.whole.PrepareQueues() // which may stop part of the way
	}
	require.Equal(w.t, w.whole.Totals(), p.Totals())
	require.Equal(w.t, w.whole.Unrouted(), p.Unrouted())
	require.Equal(w.t, stranded(w.whole), stranded(p))
	if changes.Config != nil || !changes.Empty() && w.dice.chance(0.1) {
		w.checkAfresh(p, changes.Config != nil)
	}
	require.Equal(w.t, w.whole.NextDeadline(), p.NextDeadline())
	require.False(w.t, p.HasDue(1, w.reference.now), "a command leaves nothing overdue")
	require.Len(w.t, p.Unrouted(), p.Totals().Unrouted)
}

// checkAfresh compares a board with one that is just loaded. A change of the setup must also have left nothing to do
// for the items that it passed over.
func (w *world) checkAfresh(p *process, reconfigured bool) {
	fresh := w.stored.load()
	require.Equal(w.t, stranded(fresh), stranded(p))
	require.Equal(w.t, fresh.Index(), p.Index())
	if reconfigured {
		require.Empty(w.t, fresh.ReviewEverything())
	}
}

// guess sometimes runs a command on a board that may be behind and that was lent only bodies, and reverts it. It
// returns what has to be restored.
func (w *world) guess(p *process, command engine.Command) (reverted scheduler.Changes) {
	_, applies := command.(engine.Apply)
	checkpoint, ok := p.Checkpoint(w.reference.now)
	has, _, simple := p.Split(p.Needs(command))
	if !ok || applies || !simple || !w.dice.chance(0.5) {
		return reverted
	}
	w.stored.lend(p, scheduler.Needs{Tickets: has})
	_, _ = p.Apply(command, scheduler.Sender{}, w.reference.now) // it may be refused for being behind
	reverted = p.Flush()
	p.Revert(checkpoint, reverted)
	return reverted
}

func asJSON(v any) string {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}

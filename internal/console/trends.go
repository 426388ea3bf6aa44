package console

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/console/ui"
	"github.com/allot/allot/internal/store"
)

// The floor's charts over time are drawn from the latest events, and reach back as far as those do.
const (
	trendEvents   = 20_000
	trendSteps    = 30
	shortestTrend = 2 * time.Minute
	longestTrend  = 24 * time.Hour
)

type trends struct {
	waits, backlog ui.Chart
	assigned       int
}

// move is what one event did to the backlog.
type move struct {
	at     time.Time
	change int
	// assigned is set when a rule ended the wait, which then lasted for waited.
	assigned bool
	waited   time.Duration
}

// trendCache holds a workspace's latest moves, so that each redraw reads only the new events.
type trendCache struct {
	sync.Mutex
	seq   int64
	moves []move
}

func (v *visit) recentTrends(waiting int) (trends, error) {
	entry, _ := v.trendCaches.LoadOrStore(v.Workspace, &trendCache{})
	cache := entry.(*trendCache)
	cache.Lock()
	defer cache.Unlock()
	seq, err := v.Store.LastSeq(v.ctx(), v.Workspace)
	if err != nil {
		return trends{}, err
	}
	if seq < cache.seq || seq-cache.seq > trendEvents { // a restore, or more than is worth catching up on
		cache.seq, cache.moves = max(seq-trendEvents, 0), nil
	}
	events, err := v.eventsWithoutOutputs(store.EventQuery{After: cache.seq, Before: seq + 1, Kinds: moveKinds})
	if err != nil {
		return trends{}, err
	}
	cache.moves = append(cache.moves, movesOf(events)...)
	cache.seq, cache.moves = seq, cache.moves[max(len(cache.moves)-trendEvents, 0):]
	return trendsOf(cache.moves, waiting, v.now.In(v.zone)), nil
}

var moveKinds = []engine.EventKind{
	engine.EventWaiting, engine.EventOffered, engine.EventAssigned,
	engine.EventClosed, engine.EventDeleted, engine.EventCompleted, engine.EventCancelled,
}

// byRule lists the means by which a rule ends a wait.
var byRule = []engine.How{engine.HowAuto, engine.HowPull, engine.HowFallback}

// movesOf takes an event with a Waited above zero to end a wait. A wait that begins and ends in one
// round has no length, since a round's commands share a timestamp, so those are tracked in begun.
func movesOf(events []engine.Event) (moves []move) {
	begun := map[engine.Ref]time.Time{}
	for _, e := range events {
		was := e.Waited > 0 || begun[e.Ref()].Equal(e.At)
		is := e.Kind == engine.EventWaiting || e.Kind == engine.EventOffered
		m := move{at: e.At, waited: time.Duration(e.Waited), assigned: !is && slices.Contains(byRule, e.How)}
		switch {
		case is && !was:
			m.change, begun[e.Ref()] = 1, e.At
		case was && !is:
			m.change = -1
			delete(begun, e.Ref())
		}
		if m.change != 0 || m.assigned {
			moves = append(moves, m)
		}
	}
	return moves
}

// trendsOf walks back from the backlog as it is now, undoing each move.
func trendsOf(moves []move, waiting int, now time.Time) trends {
	span := shortestTrend
	if len(moves) > 0 {
		span = min(max(now.Sub(moves[0].at), span), longestTrend)
	}
	step := (span / trendSteps).Truncate(time.Second) + time.Second
	labels := make([]string, trendSteps)
	backlog, median, slowest := make([]float64, trendSteps), make([]float64, trendSteps), make([]float64, trendSteps)
	var t trends
	for i, end := trendSteps-1, now; i >= 0; i, end = i-1, end.Add(-step) {
		labels[i], backlog[i] = end.Format("15:04"), float64(max(waiting, 0))
		var waits []time.Duration
		for ; len(moves) > 0 && moves[len(moves)-1].at.After(end.Add(-step)); moves = moves[:len(moves)-1] {
			m := moves[len(moves)-1]
			if waiting -= m.change; m.assigned {
				waits = append(waits, m.waited)
			}
		}
		slices.Sort(waits)
		median[i], slowest[i] = percentile(waits, 50), percentile(waits, 90)
		t.assigned += len(waits)
	}
	labels[trendSteps-1] = "now"
	t.backlog = ui.Chart{Labels: labels, Series: []ui.Series{{Name: "Waiting", Values: backlog}}}
	t.waits = ui.Chart{Labels: labels, Seconds: true, Series: []ui.Series{{Name: "Median", Values: median}, {Name: "90th", Values: slowest}}}
	return t
}

// percentile returns the nearest rank of sorted waits in seconds, or NaN if there are none.
func percentile(waits []time.Duration, rank int) float64 {
	if len(waits) == 0 {
		return math.NaN()
	}
	return waits[(len(waits)*rank+99)/100-1].Seconds()
}

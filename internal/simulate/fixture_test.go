package simulate

import (
	"iter"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/yamlfile"
)

var monday = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, yamlfile.Unmarshal("test.yaml", text, &value))
	return value
}

func minutes(n float64) engine.Duration { return engine.Duration(n * float64(time.Minute)) }

// live is a workspace whose log is kept, as a store would keep it.
type live struct {
	t     *testing.T
	board *scheduler.Board
	now   time.Time
	log   []engine.Event
}

func newLive(t *testing.T, workspace string) *live {
	t.Helper()
	l := &live{t: t, board: scheduler.NewBoard(), now: monday}
	l.do(engine.Apply{File: decode[engine.Workspace](t, workspace)})
	return l
}

func (l *live) try(cmd engine.Command) error {
	_, err := l.board.Apply(cmd, scheduler.Sender{Actor: "someone"}, l.now)
	stored, encodeErr := json.Marshal(l.board.Flush().Events)
	require.NoError(l.t, encodeErr)
	var events []engine.Event
	require.NoError(l.t, json.Unmarshal(stored, &events))
	l.log = append(l.log, events...)
	return err
}

func (l *live) do(cmd engine.Command) {
	l.t.Helper()
	require.NoError(l.t, l.try(cmd))
}

// at moves the clock to so long after the start, through each deadline on the way.
func (l *live) at(elapsed time.Duration) *live {
	to := monday.Add(elapsed)
	for next := l.board.NextDeadline(); !next.IsZero() && next.Before(to); next = l.board.NextDeadline() {
		l.now = next
		l.do(scheduler.Tick{})
	}
	l.now = to
	return l
}

func (l *live) put(tickets string) {
	l.t.Helper()
	l.do(engine.Put{Tickets: decode[[]engine.Ticket](l.t, "["+tickets+"]")})
}

func all(events []engine.Event) iter.Seq2[engine.Event, error] {
	return func(yield func(engine.Event, error) bool) {
		for _, event := range events {
			if !yield(event, nil) {
				return
			}
		}
	}
}

// replay runs the input on the traffic of a log.
func replay(t *testing.T, log []engine.Event, options RecordOptions, in Input) Report {
	t.Helper()
	var err error
	options.Titles = in.ReadsTitles()
	in.Traffic, err = Record(all(log), options)
	require.NoError(t, err)
	report, err := Run(t.Context(), in)
	require.NoError(t, err)
	return report
}

func (l *live) simulate(draft string, options RecordOptions) Report {
	l.t.Helper()
	return replay(l.t, l.log, options, Input{Today: l.board.Export(), Draft: new(decode[engine.Workspace](l.t, draft))})
}

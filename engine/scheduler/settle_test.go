package scheduler

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

// No file and no Restore lets these durations in, so the test sets them on the board itself.
func TestASettleEndsEvenIfWhatItAssignsIsOverdue(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*engine.Rule){
		"offer":     func(r *engine.Rule) { r.Offer = 1 },
		"untouched": func(r *engine.Rule) { r.Reclaim = &engine.Reclaim{Untouched: 500} },
		"negative":  func(r *engine.Rule) { r.Reclaim = &engine.Reclaim{Untouched: -engine.Duration(time.Hour)} },
	} {
		b, now := NewBoard(), time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
		events := func(command engine.Command) int {
			_, err := b.Apply(command, Sender{}, now)
			require.NoError(t, err)
			return len(b.Flush().Events)
		}
		events(engine.Apply{File: engine.Workspace{
			Types: []engine.Type{{ID: "job", Statuses: []string{"new"}, Stages: []string{"dub"}}}, People: []engine.Person{{ID: "ana"}, {ID: "bo"}},
			Rules: []engine.Rule{{ID: "r", Type: "job", Stage: "dub"}},
		}})
		spoil(&b.Spec.Rules[0])
		b.reconfigure(b.changeTo(b.Spec))

		require.Equal(t, 3, events(engine.Activate{Ticket: engine.Ticket{ID: "t", Type: engine.Set("job")}, Stage: "dub"}), name)
		require.Equal(t, 2, events(Tick{}), "%s: a tick takes it from one person and gives it to the next", name)
	}
}

package engine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// No file and no Restore lets these durations in, so the test sets them on the board itself.
func TestASettleEndsEvenIfWhatItAssignsIsOverdue(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*Rule){
		"offer":     func(r *Rule) { r.Offer = 1 },
		"untouched": func(r *Rule) { r.Reclaim = &Reclaim{Untouched: 500} },
		"negative":  func(r *Rule) { r.Reclaim = &Reclaim{Untouched: -Duration(time.Hour)} },
	} {
		b, now := NewBoard(), time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
		events := func(command Command) int {
			_, err := b.Apply(command, Sender{}, now)
			require.NoError(t, err)
			return len(b.Flush().Events)
		}
		events(Apply{File: Workspace{
			Types: []Type{{ID: "job", Statuses: []string{"new"}, Stages: []string{"dub"}}}, People: []Person{{ID: "ana"}, {ID: "bo"}},
			Rules: []Rule{{ID: "r", Type: "job", Stage: "dub"}},
		}})
		spoil(&b.spec.Rules[0])
		b.configure(b.spec)

		require.Equal(t, 3, events(Activate{Ticket: Ticket{ID: "t", Type: Set("job")}, Stage: "dub"}), name)
		require.Equal(t, 2, events(Tick{}), "%s: a tick takes it from one person and gives it to the next", name)
	}
}

package webhook

import (
	"context"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
)

// State is how a webhook's deliveries stand.
type State struct {
	ID           string    `json:"id"`
	URL          string    `json:"url"`
	Cursor       int64     `json:"cursor" doc:"Every event up to this seq has been delivered, or is not of its kinds."`
	Lag          int64     `json:"lag" doc:"How many events are still to be delivered."`
	Oldest       time.Time `json:"oldest,omitzero" doc:"The time of the first of those."`
	DeliveredAt  time.Time `json:"delivered_at,omitzero" doc:"When the receiver last took an event."`
	Failures     int       `json:"failures" doc:"Attempts that have failed since then."`
	FailingSince time.Time `json:"failing_since,omitzero"`
	LastError    string    `json:"last_error,omitzero"`
}

// States returns the state of each webhook, without those that have been removed meanwhile.
func States(ctx context.Context, st *store.Store, workspace string, hooks []engine.Webhook) ([]State, error) {
	states := make([]State, 0, len(hooks))
	for _, hook := range hooks {
		cursor, err := st.WebhookCursor(ctx, workspace, hook.ID)
		if engine.CodeOf(err) == engine.NotFound {
			continue
		} else if err != nil {
			return nil, err
		}
		lag, oldest, err := st.WebhookBacklog(ctx, cursor, hook.Kinds)
		if err != nil {
			return nil, err
		}
		states = append(states, State{
			ID: hook.ID, URL: hook.URL, Cursor: cursor.Seq, Lag: lag, Oldest: oldest, DeliveredAt: cursor.DeliveredAt,
			Failures: cursor.Failures, FailingSince: cursor.FailingSince, LastError: cursor.LastError,
		})
	}
	return states, nil
}

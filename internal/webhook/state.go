package webhook

import (
	"context"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
)

// States returns the state of each webhook, without those that have been removed meanwhile.
func States(ctx context.Context, st *store.Store, workspace string, hooks []engine.Webhook) ([]client.WebhookState, error) {
	states := make([]client.WebhookState, 0, len(hooks))
	for _, hook := range hooks {
		cursor, err := st.WebhookCursor(ctx, workspace, hook.ID)
		if engine.CodeOf(err) == engine.NotFound {
			continue
		} else if err != nil {
			return nil, err
		}
		lag, oldest, err := st.WebhookBacklog(ctx, cursor, kindsOf(hook))
		if err != nil {
			return nil, err
		}
		states = append(states, client.WebhookState{
			ID: hook.ID, URL: hook.URL, URLEnv: hook.URLEnv, Cursor: cursor.Seq, Lag: lag, Oldest: oldest, DeliveredAt: cursor.DeliveredAt,
			Failures: cursor.Failures, FailingSince: cursor.FailingSince, LastError: cursor.LastError,
		})
	}
	return states, nil
}

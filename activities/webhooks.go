package activities

import (
	"context"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func (a *activities) webhooks(ctx context.Context, workspace string) (hooks []engine.Webhook, err error) {
	err = a.boards.Read(ctx, workspace, nil, func(board *engine.Board) error {
		hooks = board.Config().Webhooks
		return nil
	})
	return hooks, err
}

// hooks lists the ids of a workspace's webhooks.
func (a *activities) hooks(ctx context.Context, workspace string) ([]string, error) {
	hooks, err := a.webhooks(ctx, workspace)
	ids := make([]string, len(hooks))
	for i, hook := range hooks {
		ids[i] = hook.ID
	}
	return ids, protocol.Failure(err)
}

// deliver sends one batch to a webhook as it is set now, so that mending its address takes effect
// at the next attempt.
func (a *activities) deliver(ctx context.Context, errand protocol.Errand) (more bool, err error) {
	defer beat(ctx)()
	hooks, err := a.webhooks(ctx, errand.Workspace)
	i := slices.IndexFunc(hooks, func(hook engine.Webhook) bool { return hook.ID == errand.ID })
	if i < 0 {
		return false, err
	}
	more, err = a.outside.Deliver(ctx, errand.Workspace, hooks[i])
	return more, retry(err)
}

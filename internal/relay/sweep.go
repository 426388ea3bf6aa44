package relay

import (
	"context"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/protocol"
)

const (
	// sweepGap is the time between two items, and sweepRest that between two passes.
	sweepGap  = 500 * time.Millisecond
	sweepRest = 30 * time.Second
	sweepPage = 100
)

// sweep asks Temporal about every open item in turn, and wakes only those that have no workflow. It finds what
// Relay.watch cannot: a deleted workflow, or one that ended before the database was restored. Workspaces take
// turns, a page each, so that a large one does not keep a small one waiting.
func (r *Relay) sweep(ctx context.Context) {
	after := map[string]engine.Ref{} // how far it is in each workspace whose pass has not ended
	for pause(ctx, 2*watchEvery) {   // the watch goes first
		err := r.eachWorkspace(ctx, func(ctx context.Context, ws store.Workspace) error {
			items, err := r.store.OpenItems(ctx, ws, after[ws.ID], sweepPage)
			if err != nil {
				return err
			}
			if delete(after, ws.ID); len(items) == sweepPage {
				after[ws.ID] = items[sweepPage-1].Ref
			}
			return r.check(ctx, ws, items)
		})
		if err != nil && ctx.Err() == nil {
			r.log.Warn("the sweep was cut short", zap.Error(err))
		}
		if len(after) == 0 {
			pause(ctx, sweepRest)
		}
	}
}

func (r *Relay) check(ctx context.Context, ws store.Workspace, items []store.OpenItem) error {
	for _, item := range items {
		if item.Queued {
			continue
		}
		run, err := r.latestRun(ctx, protocol.WorkflowID(ws.ID, item.Ref))
		if err == nil && run.GetStatus() == enumspb.WORKFLOW_EXECUTION_STATUS_TERMINATED {
			err = r.repair(ctx, run)
		}
		if err == nil && run.GetStatus() != enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING {
			err = r.revive(ctx, ws.ID, item.Ref)
		}
		if err != nil {
			return err
		}
		pause(ctx, sweepGap)
	}
	return ctx.Err()
}

func (r *Relay) eachWorkspace(ctx context.Context, visit func(context.Context, store.Workspace) error) error {
	all, err := r.store.Workspaces(ctx)
	for i := 0; err == nil && i < len(all); i++ {
		err = visit(ctx, all[i])
	}
	return err
}

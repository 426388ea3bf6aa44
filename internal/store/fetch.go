package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine/scheduler"
)

// Fetch returns a workspace's version, and the records of some tickets as of then. It takes one trip, and none of the
// rounds' connections.
func (s *Store) Fetch(ctx context.Context, ws Workspace, needs scheduler.Needs) (Version, []scheduler.Record, error) {
	r, batch := &Round{workspace: ws}, &pgx.Batch{}
	several := len(needs.TicketIDs()) > 0
	if several {
		batch.Queue(beginRead)
		batch.Queue(`SELECT set_config('plan_cache_mode', 'force_generic_plan', true), ` + onIndexes)
	}
	batch.Queue(`SELECT revision, token FROM heads WHERE workspace = $1`, ws.Num).
		QueryRow(func(row pgx.Row) error { return row.Scan(&r.Version.Revision, &r.Version.Token) })
	if several {
		r.queueReads(batch, Wants{Needs: needs})
		batch.Queue("COMMIT")
	}
	if err := s.pool.SendBatch(ctx, batch).Close(); err != nil {
		return Version{}, nil, fmt.Errorf("fetch tickets: %w", err)
	}
	return r.Version, r.Items, nil
}

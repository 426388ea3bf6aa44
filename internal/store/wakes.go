package store

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
)

// Wake is a leased request for one workflow to look again.
type Wake struct {
	Workspace     string
	Num           int32
	Ticket, Stage string
	Revision      int64
	// Open is whether it needs a workflow, and Fresh whether this is the first try at starting one.
	Open, Fresh bool
	// Attempts counts the failures so far.
	Attempts int32
	// RetryIn is set by a relay that could not send it.
	RetryIn time.Duration `db:"-"`
}

// The relay's statements skip locked rows. A round locks many in one transaction, in no fixed
// order, so waiting for one while holding another could deadlock.
const (
	leaseWakes = `
		WITH pressing AS (SELECT ticket, stage, workspace, fresh FROM wakes
				WHERE urgent AND due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED),
			other AS (SELECT ticket, stage, workspace, fresh FROM wakes
				WHERE NOT urgent AND due_at <= now() ORDER BY due_at
				LIMIT least($2, $1 - (SELECT count(*) FROM pressing)) FOR UPDATE SKIP LOCKED)
		UPDATE wakes w SET fresh = false, due_at = now() + $3
		FROM (TABLE pressing UNION ALL TABLE other) due
		WHERE (w.ticket, w.stage, w.workspace) = (due.ticket, due.stage, due.workspace)
		RETURNING (SELECT id FROM workspaces WHERE num = w.workspace), w.workspace, w.ticket, w.stage, w.revision, w.open, due.fresh, w.attempts`
	finishWakes = `
		WITH sent AS (SELECT * FROM unnest($1::text[], $2::text[], $3::int[], $4::bigint[], $5::interval[])
				WITH ORDINALITY AS s (ticket, stage, workspace, revision, retry, place)),
			held AS (SELECT s.*, w.revision = s.revision AND s.retry = '0' AS done FROM sent s, LATERAL (SELECT revision FROM wakes
				WHERE (ticket, stage, workspace) = (s.ticket, s.stage, s.workspace) FOR UPDATE SKIP LOCKED) w),
			gone AS (DELETE FROM wakes w USING held h WHERE h.done AND (w.ticket, w.stage, w.workspace) = (h.ticket, h.stage, h.workspace)),
			kept AS (UPDATE wakes w SET due_at = now() + h.retry,
					attempts = CASE WHEN h.retry = '0' THEN 0 ELSE attempts + 1 END,
					queued_at = CASE WHEN h.retry = '0' THEN now() ELSE queued_at END
				FROM held h WHERE NOT h.done AND (w.ticket, w.stage, w.workspace) = (h.ticket, h.stage, h.workspace))
		SELECT place - 1 FROM sent s WHERE place NOT IN (SELECT place FROM held)
			AND EXISTS (SELECT FROM wakes WHERE (ticket, stage, workspace) = (s.ticket, s.stage, s.workspace))`
)

// Lease says how many wakes a relay takes, and for how long no other may.
type Lease struct {
	// Limit counts all, and Others those of them that may be not urgent.
	Limit, Others int
	For           time.Duration
}

// TradeWakes hands back wakes that were sent and leases more, urgent ones first, in one transaction.
// A wake that was sent is deleted, unless its item has changed again meanwhile. Those that a round
// is changing right now come back as locked, to be handed back again.
func (s *Store) TradeWakes(ctx context.Context, sent []Wake, lease Lease) (leased, locked []Wake, err error) {
	var batch pgx.Batch
	if len(sent) > 0 {
		batch.Queue(finishWakes,
			column(sent, func(w *Wake) string { return w.Ticket }),
			column(sent, func(w *Wake) string { return w.Stage }),
			column(sent, func(w *Wake) int32 { return w.Num }),
			column(sent, func(w *Wake) int64 { return w.Revision }),
			column(sent, func(w *Wake) time.Duration { return w.RetryIn }),
		).Query(func(rows pgx.Rows) error {
			var place int
			_, err := pgx.ForEachRow(rows, []any{&place}, func() error { locked = append(locked, sent[place]); return nil })
			return err
		})
	}
	batch.Queue(leaseWakes, lease.Limit, lease.Others, lease.For).Query(func(rows pgx.Rows) (err error) {
		leased, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Wake])
		return err
	})
	// The rounds' connections keep prepared plans on their indexes, which a table that is empty one
	// moment and huge the next needs.
	if err := s.rounds.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, nil, err
	}
	return leased, locked, nil
}

// QueueWakes asks for workflows that may have been lost. A ref with no ticket has ClockStage or WebhooksStage.
func (s *Store) QueueWakes(ctx context.Context, ws Workspace, refs []engine.Ref, urgent bool) error {
	var batch pgx.Batch
	batch.Queue(`SELECT FROM heads WHERE workspace = $1 FOR UPDATE`, ws.Num) // one at a time with the rounds
	// No round has a revision below 0, so a relay that is sending the row now will not delete it.
	batch.Queue(`INSERT INTO wakes (workspace, revision, ticket, stage, open, fresh, urgent)
		SELECT $1, $2, unnest($3::text[]), unnest($4::text[]), true, false, $5
		ON CONFLICT (ticket, stage, workspace) DO UPDATE SET revision = excluded.revision, open = true, urgent = wakes.urgent OR excluded.urgent`,
		ws.Num, -1-rand.Int64N(1<<62),
		column(refs, func(r *engine.Ref) string { return r.Ticket }),
		column(refs, func(r *engine.Ref) string { return r.Stage }), urgent)
	return s.rounds.SendBatch(ctx, &batch).Close()
}

// OpenItem is an open item, and whether a wake is queued for it.
type OpenItem struct {
	engine.Ref
	Queued bool
}

// OpenItems returns a page of a workspace's open items, in order of ticket and stage.
func (s *Store) OpenItems(ctx context.Context, ws Workspace, after engine.Ref, limit int) ([]OpenItem, error) {
	rows, _ := s.rounds.Query(ctx, `
		SELECT ticket, stage, instance, EXISTS (SELECT FROM wakes w WHERE (w.ticket, w.stage, w.workspace) = (i.ticket, i.stage, i.workspace) OFFSET 0)
		FROM items i WHERE workspace = $1 AND open AND (ticket, stage) > ($2, $3) ORDER BY ticket, stage LIMIT $4`,
		ws.Num, after.Ticket, after.Stage, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[OpenItem])
}

// WakeBacklog returns how many wakes are queued, and how long the oldest has been.
func (s *Store) WakeBacklog(ctx context.Context) (pending int, lag time.Duration, err error) {
	err = s.pool.QueryRow(ctx, `SELECT count(*), coalesce(now() - min(queued_at), '0') FROM wakes`).Scan(&pending, &lag)
	return pending, lag, err
}

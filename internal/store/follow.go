package store

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
)

// A Follower keeps tables up to date from the event log, so that rounds need not write them.
// Whoever reads those tables catches the follower up first, and so misses nothing that was acknowledged.
type Follower struct {
	name string
	// step takes in some of what follows the cursor, about as far as the event end, and moves the cursor past it.
	step func(s *Store, ctx context.Context, tx pgx.Tx, ws Workspace, at *cursor, end int64) error
}

var (
	auditFollower  = Follower{"audit", (*Store).auditEvents}
	peopleFollower = Follower{"people", (*Store).indexEventPeople}
	ticketFollower = Follower{"tickets", (*Store).indexTickets}

	// The tickets come last, so that an upgrade's work is done once their backfill is.
	ownFollowers = []Follower{auditFollower, peopleFollower, ticketFollower}

	// followerNames has every follower that events are kept for, whether or not it has a cursor yet.
	followerNames = append(column(ownFollowers, func(f *Follower) string { return f.name }), ledgerName)
)

// cursor is how far a follower has got.
type cursor struct {
	seq int64
	// backfill, while it is set, is the id after which tickets have yet to be read from their rows.
	backfill *string
}

func (c cursor) reached(seq int64) bool { return c.backfill == nil && c.seq >= seq }

// stepSize is how many events or tickets a follower takes in one transaction.
const stepSize = 1000

// CatchUp brings a workspace's search index and audit trail, and then any other followers, up to its last event.
func (s *Store) CatchUp(ctx context.Context, workspace string, others ...Follower) error {
	for _, f := range slices.Concat(ownFollowers, others) {
		if err := s.catchUp(ctx, workspace, f); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) catchUp(ctx context.Context, workspace string, f Follower) error {
	ws, err := s.Workspace(ctx, workspace)
	if err != nil {
		return err
	}
	at, last, err := s.cursorOf(ctx, ws, f)
	for err == nil && !at.reached(last) {
		at, err = s.advance(ctx, ws, f, last)
	}
	return err
}

// cursorOf returns a follower's cursor, and the seq of the workspace's last event.
func (s *Store) cursorOf(ctx context.Context, ws Workspace, f Follower) (at cursor, last int64, err error) {
	err = s.pool.QueryRow(ctx, `SELECT coalesce(c.seq, 0), c.backfill, h.seq FROM heads h
		LEFT JOIN cursors c ON c.workspace = h.workspace AND follower = $2 WHERE h.workspace = $1`, ws.Num, f.name).Scan(&at.seq, &at.backfill, &last)
	return at, last, f.explain(ws, err)
}

// advance takes one step towards the event last, with the cursor locked against other processes. It takes no lock
// that a round needs.
func (s *Store) advance(ctx context.Context, ws Workspace, f Follower, last int64) (at cursor, err error) {
	release, err := s.stepping.acquire(ctx, f.name)
	if err != nil {
		return at, err
	}
	defer release()
	err = pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		var batch pgx.Batch
		// The timeout frees the cursor of a process that has frozen.
		batch.Queue(`SELECT set_config('idle_in_transaction_session_timeout', '1min', true), ` + onIndexes)
		batch.Queue(`INSERT INTO cursors VALUES ($1, $2) ON CONFLICT DO NOTHING`, ws.Num, f.name)
		batch.Queue(`SELECT seq, backfill FROM cursors WHERE workspace = $1 AND follower = $2 FOR UPDATE`, ws.Num, f.name).
			QueryRow(func(row pgx.Row) error { return row.Scan(&at.seq, &at.backfill) })
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil || at.reached(last) {
			return err
		}
		if err := f.step(s, ctx, tx, ws, &at, min(at.seq+stepSize, last)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE cursors SET seq = $3, backfill = $4 WHERE workspace = $1 AND follower = $2`, ws.Num, f.name, at.seq, at.backfill)
		return err
	})
	return at, f.explain(ws, err)
}

func (f Follower) explain(ws Workspace, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("follow the events of %s for %s: %w", ws.ID, f.name, err)
}

// namedLocks has a lock for each name, which a caller can give up waiting for.
type namedLocks struct{ locks sync.Map }

func (n *namedLocks) acquire(ctx context.Context, name string) (release func(), err error) {
	stored, _ := n.locks.LoadOrStore(name, make(chan struct{}, 1))
	lock := stored.(chan struct{})
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

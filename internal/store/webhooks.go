package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/allot/allot/engine"
)

// WebhookCursor is how far a webhook has got in the event log.
type WebhookCursor struct {
	Workspace Workspace
	ID        string
	// Start is the seq of the event that added the webhook. Every event up to Seq is dealt with.
	Start, Seq  int64
	DeliveredAt time.Time

	Failures     int
	FailingSince time.Time
	LastError    string
}

// WebhookCursor refuses a webhook that has been removed as NotFound.
func (s *Store) WebhookCursor(ctx context.Context, workspace, id string) (WebhookCursor, error) {
	ws, err := s.Workspace(ctx, workspace)
	if err != nil {
		return WebhookCursor{}, err
	}
	c := WebhookCursor{Workspace: ws, ID: id}
	var delivered, failing pgtype.Timestamptz
	err = s.pool.QueryRow(ctx, `SELECT start, seq, delivered_at, failures, failing_since, last_error
		FROM webhook_cursors WHERE workspace = $1 AND id = $2`, ws.Num, id).
		Scan(&c.Start, &c.Seq, &delivered, &c.Failures, &failing, &c.LastError)
	if errors.Is(err, pgx.ErrNoRows) {
		return c, engine.Errorf(engine.NotFound, "", "unknown webhook %q", id)
	} else if err != nil {
		return c, fmt.Errorf("read a webhook's cursor: %w", err)
	}
	c.DeliveredAt, c.FailingSince = delivered.Time.UTC(), failing.Time.UTC()
	return c, nil
}

// SaveWebhookCursor stores c, unless a sender that ran beside this one has got further.
func (s *Store) SaveWebhookCursor(ctx context.Context, c WebhookCursor) error {
	orNull := func(at time.Time) pgtype.Timestamptz { return pgtype.Timestamptz{Time: at, Valid: !at.IsZero()} }
	_, err := s.pool.Exec(ctx, `INSERT INTO webhook_deliveries AS stored VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (workspace, id, start) DO UPDATE SET seq = $4, delivered_at = $5, failures = $6, failing_since = $7, last_error = $8
		WHERE stored.seq <= $4`,
		c.Workspace.Num, c.ID, c.Start, c.Seq, orNull(c.DeliveredAt), c.Failures, orNull(c.FailingSince), c.LastError)
	if err != nil {
		return fmt.Errorf("save a webhook's cursor: %w", err)
	}
	return nil
}

// WebhookBacklog counts the events of some kinds, or of all, past a cursor, and finds the oldest.
func (s *Store) WebhookBacklog(ctx context.Context, c WebhookCursor, kinds []engine.EventKind) (int64, time.Time, error) {
	var (
		count  int64
		oldest pgtype.Timestamptz
	)
	err := s.pool.QueryRow(ctx, `SELECT count(*), min(at) FROM events WHERE workspace = $1 AND seq > $2 AND ($3 OR kind = ANY ($4))`,
		c.Workspace.Num, c.Seq, len(kinds) == 0, kinds).Scan(&count, &oldest)
	if err != nil {
		return 0, time.Time{}, fmt.Errorf("count a webhook's backlog: %w", err)
	}
	return count, oldest.Time.UTC(), nil
}

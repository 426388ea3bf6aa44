package store

import (
	"context"
	"fmt"
	"time"
)

// Retention says how long records are kept. Zero keeps them for ever.
type Retention struct {
	// Requests is how long an idempotency key is remembered.
	Requests time.Duration
	// Events is how long an event stays on its timeline.
	Events time.Duration
}

const (
	// keepRounds is how long a process may be idle and still catch up without loading the workspace whole.
	keepRounds = time.Hour
	// pruneBatch keeps each delete's transaction short.
	pruneBatch = 10_000
)

// Prune removes what has outlived its retention.
func (s *Store) Prune(ctx context.Context, keep Retention) error {
	if err := s.expire(ctx, "rounds", keepRounds); err != nil {
		return err
	}
	if keep.Requests > 0 {
		if err := s.expire(ctx, "requests", keep.Requests); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) expire(ctx context.Context, table string, keep time.Duration) error {
	for {
		deleted, err := s.pool.Exec(ctx, `DELETE FROM `+table+` WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM `+table+` WHERE at < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED))`, keep, pruneBatch)
		if err != nil {
			return fmt.Errorf("prune %s: %w", table, err)
		}
		if deleted.RowsAffected() < pruneBatch {
			return nil
		}
	}
}

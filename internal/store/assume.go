package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrAssumedWrongly says that a round from [Store.Assume] committed nothing, because it assumed what is not so.
var ErrAssumedWrongly = errors.New("the workspace is not as the round assumed")

// Assume returns a round that reads nothing, and so takes only the one trip of its commit. That goes through only if the
// workspace is still at the version, none of its new items and none of the keys is stored, and the time is about right.
func (s *Store) Assume(ctx context.Context, ws Workspace, v Version, now time.Time, keys [][]byte) (*Round, error) {
	r, err := s.newRound(ctx, ws)
	if err == nil {
		r.Version, r.Now, r.assumed, r.assumedKeys = v, now, true, keys
	}
	return r, err
}

// assumption returns the condition on a head that an assumed round commits under. It takes assumptionArgs, from the
// given number on. That new items are new is left to their primary key.
func assumption(first int) string {
	return fmt.Sprintf(`(revision, token) = ($%d::bigint, $%d::bigint) AND clock_timestamp() - $%d::timestamptz BETWEEN '-100 ms' AND '1 s'
		AND NOT EXISTS (SELECT FROM requests WHERE key = ANY ($%d) AND workspace = $1)`, first, first+1, first+2, first+3)
}

func (r *Round) assumptionArgs() []any {
	return []any{r.Version.Revision, r.Version.Token, r.Now, r.assumedKeys}
}

// Verify stands in for the commit of an assumed round that has changed nothing.
func (r *Round) Verify(ctx context.Context) error {
	var holds bool
	err := r.conn.QueryRow(ctx, `SELECT `+assumption(2)+` FROM heads WHERE workspace = $1`, append([]any{r.workspace.Num}, r.assumptionArgs()...)...).Scan(&holds)
	if err == nil && !holds {
		return ErrAssumedWrongly
	}
	return err
}

const notNullViolation, uniqueViolation = "23502", "23505"

// explainFailure recognises a wrong assumption, which sets the head's revision to NULL or adds an item twice.
func (r *Round) explainFailure(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && r.assumed &&
		(failure.Code == notNullViolation && failure.TableName == "heads" || failure.Code == uniqueViolation && failure.TableName == "items") {
		return ErrAssumedWrongly
	}
	return fmt.Errorf("commit a round: %w", err)
}

// clock tells the database's time without asking it.
type clock struct{ ahead atomic.Int64 }

// Now returns the database's time, as well as the last rounds have shown it.
func (s *Store) Now() time.Time { return time.Now().Add(time.Duration(s.clock.ahead.Load())) }

// correct moves the clock as little as it takes to agree with a reading that was asked for at a local time, and has
// just come. Clocks that are in step are thus left alone.
func (c *clock) correct(reading, asked time.Time) {
	c.ahead.Store(min(max(c.ahead.Load(), int64(time.Until(reading))), int64(reading.Sub(asked))))
}

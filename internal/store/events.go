package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
)

// EventQuery selects events. A zero key selects all.
type EventQuery struct {
	// After and Before bound seq, and are not included. Only Ticket has an index of its own, so
	// bound a search by Subscriber or Kinds that may find little.
	After, Before int64
	Ticket        string
	// Subscriber selects a person's feed. It is the person's id as stored.
	Subscriber string
	Kinds      []engine.EventKind
	Limit      int
	// Newest returns the latest events first.
	Newest bool
}

// Events reads the event log.
func (s *Store) Events(ctx context.Context, workspace string, q EventQuery) ([]engine.Event, error) {
	f, err := s.filter(ctx, workspace)
	if err != nil {
		return nil, err
	}
	f.and(q.After > 0, "seq > $%d", q.After)
	f.and(q.Before > 0, "seq < $%d", q.Before)
	f.text("ticket = $%d", q.Ticket)
	f.text(`$%d = ANY (string_to_array(audience, E'\n'))`, q.Subscriber)
	f.and(len(q.Kinds) > 0, "kind = ANY ($%d)", q.Kinds)
	order := "seq"
	if q.Ticket != "" {
		order = "seq + 0" // or a small limit would draw the planner to walk the whole log in order
	}
	if q.Newest {
		order += " DESC"
	}
	return query(ctx, f, "SELECT body, audience FROM events", order, q.Limit, func(row pgx.CollectableRow) (event engine.Event, err error) {
		var body []byte
		var audience string
		if err := row.Scan(&body, &audience); err != nil {
			return event, err
		}
		event.Audience = strings.FieldsFunc(audience, func(r rune) bool { return r == '\n' })
		return event, Decode(body, &event)
	})
}

// LastSeq returns the seq of the workspace's latest event.
func (s *Store) LastSeq(ctx context.Context, workspace string) (int64, error) {
	ws, err := s.Workspace(ctx, workspace)
	if err != nil {
		return 0, err
	}
	var seq int64
	if err := s.pool.QueryRow(ctx, `SELECT seq FROM heads WHERE workspace = $1`, ws.Num).Scan(&seq); err != nil {
		return 0, fmt.Errorf("read the last seq: %w", err)
	}
	return seq, nil
}

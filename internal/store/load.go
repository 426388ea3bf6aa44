package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// ErrUnreadable says that the database answered, but with a record that makes no sense.
var ErrUnreadable = errors.New("a stored record cannot be read")

// unreadable marks a failure to decode or restore records. It passes nil through.
func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, err)
}

const (
	selectConfig = `SELECT coalesce((SELECT body FROM configs WHERE workspace = $1), '{}')`
	selectPeople = `SELECT id, removed, state, profile FROM people WHERE workspace = $1`
	selectMemos  = `SELECT key, person, ticket FROM memos WHERE workspace = $1`
)

// Load builds a workspace's board from one snapshot, without taking its lock.
func (s *Store) Load(ctx context.Context, ws Workspace) (*scheduler.Board, Version, error) {
	r, err := s.Begin(ctx, ws, Wants{Slow: true})
	if err != nil {
		return nil, Version{}, err
	}
	defer r.End(ctx)

	board := scheduler.NewBoard()
	part := scheduler.Snapshot{Seq: r.seq, Now: r.clock}
	batch := &pgx.Batch{}
	batch.Queue(selectConfig, ws.Num).QueryRow(collectConfig(&part.Config))
	batch.Queue(selectPeople, ws.Num).Query(collectPeople(&part.People))
	batch.Queue(selectMemos, ws.Num).Query(collectMemos(&part.Memos))
	restore := func() error {
		err := unreadable(board.Restore(part))
		board.Trim()
		part = scheduler.Snapshot{Seq: r.seq, Now: r.clock, Items: part.Items[:0]}
		return err
	}
	if err = r.conn.SendBatch(ctx, batch).Close(); err == nil {
		err = restore()
	}
	if err == nil {
		sql, partBytes := selectOpen, 0
		if !board.KeepsValues() {
			sql = selectOpenStates
		}
		rows, _ := r.conn.Query(ctx, sql, ws.Num)
		err = eachItem(rows, func(record scheduler.Record, bytes int) error {
			if part.Items, partBytes = append(part.Items, record), partBytes+bytes; partBytes < PageBytes && len(part.Items) < 4096 {
				return nil
			}
			partBytes = 0
			return restore()
		})
	}
	if err == nil {
		err = restore()
	}
	if err != nil {
		return nil, Version{}, fmt.Errorf("load workspace %s: %w", ws.ID, err)
	}
	return board, r.Version, nil
}

func collectConfig(into **engine.Workspace) func(pgx.Row) error {
	return func(row pgx.Row) error {
		var body []byte
		if err := row.Scan(&body); err != nil {
			return err
		}
		return unreadable(Decode(body, into))
	}
}

func collectPeople(into *[]scheduler.PersonRecord) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (p scheduler.PersonRecord, err error) {
			var state, profile []byte
			if err := row.Scan(&p.ID, &p.Removed, &state, &profile); err != nil || p.Removed {
				return p, err
			}
			return p, unreadable(errors.Join(Decode(state, &p.State), Decode(profile, &p.Profile)))
		})
		return err
	}
}

func collectMemos(into *[]scheduler.Memo) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, pgx.RowToStructByPos[scheduler.Memo])
		return err
	}
}

package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// ErrTooFarBehind says that a board cannot catch up, and has to be loaded again.
var ErrTooFarBehind = errors.New("the board is too far behind to catch up")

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
	// catchUpLimit is the most tickets, and the most rounds, that are caught up on under the lock.
	catchUpLimit = 20_000
	// catchUpBytes is the most that their records may take.
	catchUpBytes = 32 << 20
)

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

// Since returns what other processes have committed since a board's version, and what the board has reverted.
func (r *Round) Since(ctx context.Context, v Version, reverted scheduler.Changes) (scheduler.Snapshot, error) {
	snapshot := scheduler.Snapshot{Seq: r.seq, Now: r.clock}
	missed := r.Version.Revision - v.Revision
	if missed < 0 || missed > catchUpLimit {
		return snapshot, ErrTooFarBehind
	}
	type entry struct {
		Previous               int64
		Config                 bool
		Tickets, People, Memos []string
	}
	rows, _ := r.conn.Query(ctx, `SELECT previous, config, tickets, people, memos FROM rounds
		WHERE workspace = $1 AND revision > $2 ORDER BY revision`, r.workspace.Num, v.Revision)
	entries, err := pgx.CollectRows(rows, pgx.RowToStructByPos[entry])
	if err != nil {
		return snapshot, fmt.Errorf("catch up: %w", err)
	}
	all := entry{Previous: r.Version.Token}
	all.Tickets, all.People, all.Memos = idsOf(reverted)
	if len(entries) > 0 {
		all.Previous = entries[0].Previous
	}
	for _, e := range entries {
		all.Config = all.Config || e.Config
		all.Tickets, all.People, all.Memos = append(all.Tickets, e.Tickets...), append(all.People, e.People...), append(all.Memos, e.Memos...)
	}
	all.Tickets = distinct(all.Tickets)
	if int64(len(entries)) != missed || all.Previous != v.Token || len(all.Tickets) > catchUpLimit {
		return snapshot, ErrTooFarBehind
	}

	batch := &pgx.Batch{}
	batch.Queue(selectCurrent, r.workspace.Num, all.Tickets).Query(func(rows pgx.Rows) error {
		total := 0
		return eachItem(rows, func(record scheduler.Record, bytes int) error {
			if snapshot.Items, total = append(snapshot.Items, record), total+bytes; total > catchUpBytes {
				return ErrTooFarBehind
			}
			return nil
		})
	})
	if all.Config {
		batch.Queue(selectConfig, r.workspace.Num).QueryRow(collectConfig(&snapshot.Config))
	}
	if len(all.People) > 0 {
		batch.Queue(`SELECT p.* FROM unnest($2::text[]) k, LATERAL (`+selectPeople+` AND id = k OFFSET 0) p`, r.workspace.Num, distinct(all.People)).
			Query(collectPeople(&snapshot.People))
	}
	if len(all.Memos) > 0 {
		batch.Queue(`SELECT k, coalesce(person, ''), coalesce(ticket, '') FROM unnest($2::text[]) k
			LEFT JOIN LATERAL (`+selectMemos+` AND key = k OFFSET 0) m ON true`, r.workspace.Num, distinct(all.Memos)).
			Query(collectMemos(&snapshot.Memos))
	}
	if err := r.conn.SendBatch(ctx, batch).Close(); err != nil {
		return snapshot, fmt.Errorf("catch up: %w", err)
	}
	return snapshot, nil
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

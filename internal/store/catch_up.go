package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine/scheduler"
)

// ErrTooFarBehind says that a board cannot catch up, and has to be loaded again.
var ErrTooFarBehind = errors.New("the board is too far behind to catch up")

const (
	// catchUpLimit is the most tickets, and the most rounds, that are caught up on under the lock.
	catchUpLimit = 20_000
	// catchUpBytes is the most that their records may take.
	catchUpBytes = 32 << 20
)

// journalEntry names what one round has changed.
type journalEntry struct {
	Previous               int64
	Config                 bool
	Tickets, People, Memos []string
}

func (r *Round) queueJournal(batch *pgx.Batch, since Version) {
	r.since = since
	batch.Queue(`SELECT previous, config, tickets, people, memos FROM rounds WHERE workspace = $1 AND revision > $2 ORDER BY revision LIMIT $3`,
		r.workspace.Num, since.Revision, catchUpLimit).Query(func(rows pgx.Rows) (err error) {
		r.journal, err = pgx.CollectRows(rows, pgx.RowToStructByPos[journalEntry])
		return err
	})
}

// CatchUp returns what other processes have committed since the version in [Wants.Since], and what the board has
// reverted. In the same trip it does a [Round.Read] of more.
func (r *Round) CatchUp(ctx context.Context, reverted scheduler.Changes, more Wants) (scheduler.Snapshot, error) {
	snapshot := scheduler.Snapshot{Seq: r.seq, Now: r.clock}
	missed := r.Version.Revision - r.since.Revision
	if missed < 0 || missed > catchUpLimit {
		return snapshot, ErrTooFarBehind
	}
	all := journalEntry{Previous: r.Version.Token}
	all.Tickets, all.People, all.Memos = idsOf(reverted)
	if len(r.journal) > 0 {
		all.Previous = r.journal[0].Previous
	}
	for _, e := range r.journal {
		all.Config = all.Config || e.Config
		all.Tickets, all.People, all.Memos = append(all.Tickets, e.Tickets...), append(all.People, e.People...), append(all.Memos, e.Memos...)
	}
	all.Tickets = distinct(all.Tickets)
	if int64(len(r.journal)) != missed || all.Previous != r.since.Token || len(all.Tickets) > catchUpLimit {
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
	if err := r.read(ctx, batch, more); err != nil {
		return snapshot, fmt.Errorf("catch up: %w", err)
	}
	return snapshot, nil
}

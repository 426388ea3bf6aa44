package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// Version identifies one committed state of a workspace.
type Version struct{ Revision, Token int64 }

// Wants says what a round reads as it begins.
type Wants struct {
	scheduler.Needs
	Keys [][]byte
	// Since is the version of a board that may have to call [Round.CatchUp].
	Since *Version
	// Write locks the workspace. Without it the round reads from one snapshot and cannot commit.
	Write bool
	// Slow gives the round longer than a few seconds to decide before it is taken for frozen.
	Slow bool
}

// Round is one transaction on a workspace. It must be ended.
type Round struct {
	Version Version
	Locked  bool
	// Now is the database's time once the lock was held.
	Now      time.Time
	Items    []scheduler.Record
	Receipts []Receipt

	store     *Store
	conn      *pgxpool.Conn
	workspace Workspace
	seq       int64
	clock     scheduler.Instant
	// journal has the rounds after since.
	since   Version
	journal []journalEntry

	// See Store.Assume.
	assumed     bool
	assumedKeys [][]byte
}

// Begin starts a round and reads what it wants, in one trip to the database.
func (s *Store) Begin(ctx context.Context, ws Workspace, wants Wants) (*Round, error) {
	r, err := s.newRound(ctx, ws)
	if err != nil {
		return nil, err
	}
	r.Locked = wants.Write
	begin, lock := beginRead, ""
	if wants.Write {
		begin, lock = beginWrite, " FOR UPDATE"
	}
	batch := &pgx.Batch{}
	batch.Queue(begin)
	batch.Queue(`SELECT h.*, clock_timestamp() FROM (SELECT revision, token, seq, clock FROM heads WHERE workspace = $1`+lock+`) h`, ws.Num).
		QueryRow(func(row pgx.Row) error {
			return row.Scan(&r.Version.Revision, &r.Version.Token, &r.seq, &r.clock, &r.Now)
		})
	if wants.Since != nil {
		r.queueJournal(batch, *wants.Since)
	}
	asked := time.Now()
	if err := r.read(ctx, batch, wants); err != nil {
		r.End(ctx)
		r.endAnyFrozenHolder(ctx, err)
		return nil, fmt.Errorf("begin a round: %w", err)
	}
	s.clock.correct(r.Now, asked)
	return r, nil
}

func (s *Store) newRound(ctx context.Context, ws Workspace) (*Round, error) {
	conn, err := s.rounds.Acquire(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	return &Round{store: s, conn: conn, workspace: ws}, nil
}

// Read adds to what the round read as it began.
func (r *Round) Read(ctx context.Context, wants Wants) error {
	return r.read(ctx, &pgx.Batch{}, wants)
}

func (r *Round) read(ctx context.Context, batch *pgx.Batch, wants Wants) error {
	r.queueReads(batch, wants)
	err := r.conn.SendBatch(ctx, batch).Close()
	for i := 0; i < len(wants.Statuses) && err == nil; i++ {
		err = r.readClosed(ctx, wants.Statuses[i])
	}
	return err
}

func (r *Round) queueReads(batch *pgx.Batch, wants Wants) {
	if wants.Slow {
		batch.Queue(`SET LOCAL idle_in_transaction_session_timeout = '2min'`)
	}
	if wants.Open {
		batch.Queue(selectOpen, r.workspace.Num).Query(collectItems(&r.Items))
	}
	r.queueTickets(batch, selectTickets, wants.Tickets)
	r.queueTickets(batch, selectLive, wants.Live)
	r.queueTickets(batch, selectWhole, wants.Whole)
	r.queueTickets(batch, selectOutlines, wants.Outlines)
	r.queueInstances(batch, selectStages, wants.Stages)
	r.queueInstances(batch, selectInstances, wants.Instances)
	if len(wants.Keys) > 0 {
		batch.Queue(`SELECT key, fingerprint, result FROM requests WHERE key = ANY ($2) AND workspace = $1`, r.workspace.Num, wants.Keys).
			Query(func(rows pgx.Rows) (err error) {
				r.Receipts, err = pgx.AppendRows(r.Receipts, rows, pgx.RowToStructByPos[Receipt])
				return err
			})
	}
}

func (r *Round) queueTickets(batch *pgx.Batch, sql string, tickets []string) {
	if tickets = distinct(tickets); len(tickets) > 0 {
		batch.Queue(sql, r.workspace.Num, tickets).Query(collectItems(&r.Items))
	}
}

func (r *Round) queueInstances(batch *pgx.Batch, sql string, refs []engine.Ref) {
	if len(refs) > 0 {
		batch.Queue(sql, append([]any{r.workspace.Num}, refColumns(refs)...)...).Query(collectItems(&r.Items))
	}
}

const (
	beginRead        = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	beginWrite       = "BEGIN ISOLATION LEVEL READ COMMITTED"
	lockNotAvailable = "55P03"
	// endFrozenHolder ends the round of a process that stopped in the middle of a message, where
	// PostgreSQL's own idle timeout does not run.
	endFrozenHolder = `SELECT pg_terminate_backend(a.pid) FROM heads h JOIN pg_stat_activity a ON a.backend_xid = h.xmax
		WHERE h.workspace = $1 AND a.state = 'active' AND a.wait_event IN ('ClientRead', 'ClientWrite')
			AND a.state_change < now() - interval '10 seconds'`
)

func (r *Round) endAnyFrozenHolder(ctx context.Context, err error) {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == lockNotAvailable {
		_, _ = r.store.pool.Exec(ctx, endFrozenHolder, r.workspace.Num)
	}
}

// distinct sorts ids, and drops repeats and those that no row can have.
func distinct(ids []string) []string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !storable(id) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// End gives up the round, unless it has committed. A second call does nothing.
func (r *Round) End(ctx context.Context) {
	if r.conn == nil {
		return
	}
	if r.conn.Conn().PgConn().TxStatus() != 'I' {
		_, _ = r.conn.Exec(ctx, "ROLLBACK") // on failure, the pool closes the connection
	}
	r.conn.Release()
	r.conn = nil
}

// Landed reports whether the round that tried to commit the version did so. It takes the
// workspace's lock, so that a commit still under way is waited for.
func (r *Round) Landed(ctx context.Context, v Version) (bool, error) {
	check, err := r.store.Begin(ctx, r.workspace, Wants{Write: true})
	if err != nil {
		return false, err
	}
	defer check.End(ctx)
	if r.assumed && check.Version == r.Version {
		// Its commit may still be on its way to the lock. An empty round leaves it nothing to commit on.
		_, err := check.Commit(ctx, scheduler.Changes{Snapshot: scheduler.Snapshot{Seq: check.seq, Now: check.clock}}, nil)
		return false, err
	}
	var token int64
	err = check.conn.QueryRow(ctx, `SELECT token FROM rounds WHERE workspace = $1 AND revision = $2`, r.workspace.Num, v.Revision).Scan(&token)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	return token == v.Token, err
}

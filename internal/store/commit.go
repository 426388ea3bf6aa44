package store

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// Commit writes the changes and ends the round, in one trip to the database unless there are many.
// It returns the new version even with an error, since the commit may have happened: ask [Round.Landed].
func (r *Round) Commit(ctx context.Context, changes scheduler.Changes, receipts []Receipt) (Version, error) {
	defer r.End(ctx)
	w := &writer{ctx: ctx, conn: r.conn, workspace: r.workspace.Num, next: Version{Revision: r.Version.Revision + 1, Token: rand.Int64()}}
	w.waiting = int32(changes.Waiting)
	w.head(changes, r)
	w.config(changes)
	w.items(changes.Items, r.assumed)
	w.wakes(changes)
	eventsTable.insert(w, changes.Events)
	requestsTable.insert(w, receipts)
	w.memos(changes.Memos)
	peopleTable.upsert(w, changes.People, ` ON CONFLICT (workspace, id) DO UPDATE SET removed = excluded.removed, state = excluded.state,
		profile = CASE WHEN NOT excluded.removed THEN coalesce(excluded.profile, people.profile) END`)
	w.endAccess(changes)
	w.batch.Queue("COMMIT")
	w.send()
	if len(changes.Events) > 0 {
		r.store.unfollowed.add(r.workspace)
		r.store.lastCommit.Store(time.Now().UnixNano())
	}
	if w.revokedKeys {
		NoteRevocation()
	}
	if w.err != nil {
		r.endAnyFrozenHolder(ctx, w.err)
		return w.next, r.explainFailure(w.err)
	}
	return w.next, nil
}

var (
	itemsTable = newTable("items", `ticket text, stage text, instance int, open bool, deleted bool,
		type text, grp text, status text, assignee text, agent text, state json, body json`,
		func(w *writer, r *scheduler.Record, into []any) []any {
			s := &r.State
			return append(into, r.Ticket, r.Stage, r.Instance, s.Open, s.Deleted,
				s.Type, s.Group, s.Status, s.Assignee, s.Agent, encode(w, s), encode(w, r.Body))
		})
	eventsTable = newTable("events", "seq bigint, at timestamptz, kind text, ticket text, audience text, body json, waiting int",
		func(w *writer, e *engine.Event, into []any) []any {
			return append(into, e.Seq, e.At, string(e.Kind), e.Ticket, strings.Join(e.Audience, "\n"), encode(w, e), w.waiting)
		})
	peopleTable = newTable("people", "id text, removed bool, state json, profile json",
		func(w *writer, p *scheduler.PersonRecord, into []any) []any {
			return append(into, p.ID, p.Removed, encode(w, &p.State), encode(w, p.Profile))
		})
	memosTable = newTable("memos", "key text, person text, ticket text",
		func(_ *writer, m *scheduler.Memo, into []any) []any { return append(into, m.Key, m.Person, m.Ticket) })
)

// writer gathers a round's statements, and keeps the first failure.
type writer struct {
	ctx       context.Context
	conn      *pgxpool.Conn
	batch     pgx.Batch
	workspace int32
	next      Version
	waiting   int32 // see scheduler.Changes
	err       error

	revokedKeys bool
}

func (w *writer) queue(sql string, args ...any) {
	w.batch.Queue(sql, append([]any{w.workspace}, args...)...)
}

// send sends the statements so far, unless there has been a failure.
func (w *writer) send() {
	if w.err == nil && w.batch.Len() > 0 {
		w.err = w.conn.SendBatch(w.ctx, &w.batch).Close()
	}
	w.batch = pgx.Batch{}
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

// encode returns NULL for what did not change.
func encode[T any](w *writer, v *T) []byte {
	if v == nil {
		return nil
	}
	data, err := Encode(v)
	w.fail(err)
	return data
}

// split returns the rows that pass a test, and the others. It reuses the memory of rows.
func split[T any](rows []T, test func(*T) bool) (pass, others []T) {
	n := 0
	for i := range rows {
		if test(&rows[i]) {
			rows[n], rows[i] = rows[i], rows[n]
			n++
		}
	}
	return rows[:n], rows[n:]
}

func (w *writer) config(changes scheduler.Changes) {
	if changes.Config == nil {
		return
	}
	w.queue(`INSERT INTO configs VALUES ($1, $2) ON CONFLICT (workspace) DO UPDATE SET body = excluded.body`, encode(w, changes.Config))
	for _, event := range changes.Events {
		if event.Kind == engine.EventApplied && changes.WakeConnectors {
			w.queue(`DELETE FROM connectors WHERE workspace = $1 AND id <> ALL ($2)`,
				column(event.Workspace.Connectors, func(c *engine.Connector) string { return c.ID }))
		}
		if event.Kind == engine.EventApplied {
			w.queue(`WITH gone AS (DELETE FROM webhook_starts WHERE workspace = $1 AND id <> ALL ($2))
				INSERT INTO webhook_starts SELECT $1, unnest($2::text[]), $3 ON CONFLICT DO NOTHING`,
				column(event.Workspace.Webhooks, func(hook *engine.Webhook) string { return hook.ID }), event.Seq)
		}
	}
}

func (w *writer) items(records []scheduler.Record, assumed bool) {
	// A few rows that are known to be new go in the same upsert as the changed ones, which saves a statement.
	if added, changed := split(records, func(r *scheduler.Record) bool { return r.New }); assumed || len(added) >= copyFrom || len(changed) == 0 {
		itemsTable.insert(w, added)
		records = changed
	}
	itemsTable.upsert(w, records, ` ON CONFLICT (workspace, ticket, stage, instance) DO UPDATE SET
		open = excluded.open, deleted = excluded.deleted, type = excluded.type, grp = excluded.grp, status = excluded.status,
		assignee = excluded.assignee, agent = excluded.agent, state = excluded.state, body = coalesce(excluded.body, items.body)`)
}

func (w *writer) memos(memos []scheduler.Memo) {
	forgotten, kept := split(memos, func(m *scheduler.Memo) bool { return m.Person == "" })
	memosTable.upsert(w, kept, ` ON CONFLICT (workspace, key) DO UPDATE SET person = excluded.person, ticket = excluded.ticket`)
	for chunk := range slices.Chunk(forgotten, rowsPerStatement) {
		w.queue(`DELETE FROM memos WHERE workspace = $1 AND key = ANY ($2)`, column(chunk, func(m *scheduler.Memo) string { return m.Key }))
	}
}

// head comes first, since it is what locks the workspace for a round that has read nothing.
func (w *writer) head(changes scheduler.Changes, r *Round) {
	tickets, people, memos := idsOf(changes)
	revision, args := "revision + 1", []any{r.Version.Token, w.next.Token, changes.Seq, int64(changes.Now), changes.Config != nil, tickets, people, memos}
	if r.assumed {
		w.batch.Queue(beginWrite)
		revision, args = `CASE WHEN `+assumption(10)+` THEN revision + 1 END`, append(args, r.assumptionArgs()...)
	}
	w.queue(`WITH head AS (UPDATE heads SET revision = `+revision+`, token = $3, seq = $4, clock = $5 WHERE workspace = $1 RETURNING revision)
		INSERT INTO rounds (workspace, revision, token, previous, config, tickets, people, memos) SELECT $1, revision, $3, $2, $6, $7, $8, $9 FROM head`, args...)
}

// idsOf names what a board has to read again to catch up with some changes, or to be rid of them.
func idsOf(changes scheduler.Changes) (tickets, people, memos pgtype.FlatArray[string]) {
	return column(changes.Items, func(r *scheduler.Record) string { return r.Ticket }),
		column(changes.People, func(p *scheduler.PersonRecord) string { return p.ID }),
		column(changes.Memos, func(m *scheduler.Memo) string { return m.Key })
}

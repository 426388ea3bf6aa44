package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/allot/allot/engine"
)

// The stages that, with a blank ticket, name a workspace's own workflows in the wakes table.
const (
	ClockStage    = "clock"
	WebhooksStage = "webhooks"
)

// rowsPerStatement bounds the memory that PostgreSQL needs for one statement's arrays.
const rowsPerStatement = 5_000

// Commit writes the changes and ends the round, in one trip to the database. It returns the new
// version even with an error, since the commit may have happened: ask Landed.
func (r *Round) Commit(ctx context.Context, changes engine.Changes, receipts []Receipt) (Version, error) {
	defer r.End(ctx)
	w := writer{workspace: r.workspace, next: Version{Revision: r.Version.Revision + 1, Token: rand.Int64()}}
	w.config(changes)
	inChunks(changes.People, w.people)
	inChunks(changes.Memos, w.memos)
	inChunks(changes.Items, w.items)
	inChunks(changes.Events, w.events)
	inChunks(allWakes(changes), w.wakes)
	inChunks(receipts, w.receipts)
	w.head(changes, r.Version)
	w.batch.Queue("COMMIT")
	if w.err == nil {
		w.err = r.conn.SendBatch(ctx, &w.batch).Close()
	}
	if w.err != nil {
		return w.next, fmt.Errorf("commit a round: %w", w.err)
	}
	return w.next, nil
}

// writer turns changes into statements, each of which takes its rows as one array a column.
type writer struct {
	batch     pgx.Batch
	workspace int32
	next      Version
	err       error
}

func (w *writer) queue(sql string, args ...any) {
	w.batch.Queue(sql, append([]any{w.workspace}, args...)...)
}

func (w *writer) encode(v any) []byte {
	data, err := Encode(v)
	w.err = errors.Join(w.err, err)
	return data
}

// encodeChanged returns NULL for what did not change.
func encodeChanged[T any](w *writer, v *T) []byte {
	if v == nil {
		return nil
	}
	return w.encode(v)
}

func inChunks[T any](rows []T, write func([]T)) {
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		write(chunk)
	}
}

// column returns a FlatArray, which pgx encodes without reflection.
func column[T, V any](rows []T, value func(*T) V) pgtype.FlatArray[V] {
	values := make([]V, len(rows))
	for i := range rows {
		values[i] = value(&rows[i])
	}
	return values
}

func (w *writer) config(changes engine.Changes) {
	if changes.Config == nil {
		return
	}
	w.queue(`INSERT INTO configs VALUES ($1, $2) ON CONFLICT (workspace) DO UPDATE SET body = excluded.body`, w.encode(changes.Config))
	for _, event := range changes.Events {
		if event.Kind == engine.EventApplied {
			w.queue(`WITH gone AS (DELETE FROM webhook_starts WHERE workspace = $1 AND id <> ALL ($2))
				INSERT INTO webhook_starts SELECT $1, unnest($2::text[]), $3 ON CONFLICT DO NOTHING`,
				column(event.Workspace.Webhooks, func(hook *engine.Webhook) string { return hook.ID }), event.Seq)
		}
	}
}

func (w *writer) people(rows []engine.PersonRecord) {
	type row = engine.PersonRecord
	w.queue(`INSERT INTO people (workspace, id, removed, state, profile)
		SELECT $1, unnest($2::text[]), unnest($3::bool[]), unnest($4::json[]), unnest($5::json[])
		ON CONFLICT (workspace, id) DO UPDATE SET removed = excluded.removed, state = excluded.state,
			profile = CASE WHEN NOT excluded.removed THEN coalesce(excluded.profile, people.profile) END`,
		column(rows, func(p *row) string { return p.ID }),
		column(rows, func(p *row) bool { return p.Removed }),
		column(rows, func(p *row) []byte { return w.encode(&p.State) }),
		column(rows, func(p *row) []byte { return encodeChanged(w, p.Profile) }))
}

func (w *writer) memos(rows []engine.Memo) {
	w.queue(`INSERT INTO memos SELECT $1, unnest($2::text[]), unnest($3::text[])
		ON CONFLICT (workspace, key) DO UPDATE SET person = excluded.person`,
		column(rows, func(m *engine.Memo) string { return m.Key }),
		column(rows, func(m *engine.Memo) string { return m.Person }))
}

func (w *writer) items(rows []engine.Record) {
	type row = engine.Record
	w.queue(`INSERT INTO items (workspace, `+itemColumns+`)
		SELECT $1, unnest($2::text[]), unnest($3::text[]), unnest($4::int[]), unnest($5::bool[]), unnest($6::bool[]),
			unnest($7::text[]), unnest($8::text[]), unnest($9::text[]), unnest($10::text[]), unnest($11::text[]),
			unnest($12::json[]), unnest($13::json[])
		ON CONFLICT (workspace, ticket, stage, instance) DO UPDATE SET open = excluded.open, deleted = excluded.deleted,
			type = excluded.type, grp = excluded.grp, status = excluded.status, assignee = excluded.assignee,
			agent = excluded.agent, state = excluded.state, body = coalesce(excluded.body, items.body)`,
		column(rows, func(r *row) string { return r.Ticket }),
		column(rows, func(r *row) string { return r.Stage }),
		column(rows, func(r *row) int { return r.Instance }),
		column(rows, func(r *row) bool { return r.State.Open }),
		column(rows, func(r *row) bool { return r.State.Deleted }),
		column(rows, func(r *row) string { return r.State.Type }),
		column(rows, func(r *row) string { return r.State.Group }),
		column(rows, func(r *row) string { return r.State.Status }),
		column(rows, func(r *row) string { return r.State.Assignee }),
		column(rows, func(r *row) string { return r.State.Agent }),
		column(rows, func(r *row) []byte { return w.encode(&r.State) }),
		column(rows, func(r *row) []byte { return encodeChanged(w, r.Body) }))
}

func (w *writer) events(rows []engine.Event) {
	type row = engine.Event
	// An array cannot hold lists of different lengths, so each audience travels as lines. No id has a line break.
	w.queue(`INSERT INTO events (workspace, at, seq, kind, ticket, audience, body)
		SELECT $1, $2, unnest($3::bigint[]), unnest($4::text[]), unnest($5::text[]),
			string_to_array(unnest($6::text[]), E'\n'), unnest($7::json[])`,
		rows[0].At,
		column(rows, func(e *row) int64 { return e.Seq }),
		column(rows, func(e *row) string { return string(e.Kind) }),
		column(rows, func(e *row) string { return e.Ticket }),
		column(rows, func(e *row) string { return strings.Join(e.Audience, "\n") }),
		column(rows, func(e *row) []byte { return w.encode(e) }))
}

func allWakes(changes engine.Changes) []engine.Wake {
	wakes := slices.Clip(changes.Wakes)
	if changes.WakeClock {
		wakes = append(wakes, engine.Wake{Stage: ClockStage, Open: true, Due: true})
	}
	if changes.WakeWebhooks {
		wakes = append(wakes, engine.Wake{Stage: WebhooksStage, Open: true, Due: true})
	}
	return wakes
}

func (w *writer) wakes(rows []engine.Wake) {
	const (
		insert = `INSERT INTO wakes (workspace, revision, ticket, stage, open, fresh, urgent) `
		merge  = ` ON CONFLICT (ticket, stage, workspace) DO UPDATE SET revision = excluded.revision, open = excluded.open,
			fresh = wakes.fresh AND excluded.open, urgent = wakes.urgent OR excluded.urgent`
	)
	type row = engine.Wake
	ticket, stage := func(r *row) string { return r.Ticket }, func(r *row) string { return r.Stage }
	var needed, closed []row
	for _, wake := range rows {
		if wake.Open || wake.Attached {
			needed = append(needed, wake)
		} else {
			closed = append(closed, wake)
		}
	}
	if len(needed) > 0 {
		w.queue(insert+`SELECT $1, $2, unnest($3::text[]), unnest($4::text[]), unnest($5::bool[]), unnest($6::bool[]), unnest($7::bool[])`+merge,
			w.next.Revision, column(needed, ticket), column(needed, stage),
			column(needed, func(r *row) bool { return r.Open }),
			column(needed, func(r *row) bool { return r.Fresh }),
			column(needed, func(r *row) bool { return r.Due || r.Attached })) // a pipeline may be waiting on an attached one
	}
	// An item that closes before anyone has tried to start its workflow needs none.
	if len(closed) > 0 {
		w.queue(`WITH closed AS (SELECT unnest($3::text[]) AS ticket, unnest($4::text[]) AS stage),
			unborn AS (DELETE FROM wakes WHERE ticket = ANY ($3) AND workspace = $1 AND fresh
				AND ((ticket, stage) IN (TABLE closed)) IS TRUE RETURNING ticket, stage)
			`+insert+`SELECT $1, $2, ticket, stage, false, false, false FROM closed WHERE (ticket, stage) NOT IN (TABLE unborn)`+merge,
			w.next.Revision, column(closed, ticket), column(closed, stage))
	}
}

func (w *writer) receipts(rows []Receipt) {
	w.queue(`INSERT INTO requests (workspace, key, fingerprint, result) SELECT $1, unnest($2::bytea[]), unnest($3::bytea[]), unnest($4::json[])`,
		column(rows, func(r *Receipt) []byte { return r.Key }),
		column(rows, func(r *Receipt) []byte { return r.Fingerprint }),
		column(rows, func(r *Receipt) []byte { return r.Result }))
}

func (w *writer) head(changes engine.Changes, previous Version) {
	w.queue(`WITH head AS (UPDATE heads SET revision = $2, token = $3, seq = $4, clock = $5 WHERE workspace = $1)
		INSERT INTO rounds (workspace, revision, token, previous, config, tickets, people, memos) VALUES ($1, $2, $3, $6, $7, $8, $9, $10)`,
		w.next.Revision, w.next.Token, changes.Seq, int64(changes.Now), previous.Token, changes.Config != nil,
		column(changes.Items, func(r *engine.Record) string { return r.Ticket }),
		column(changes.People, func(p *engine.PersonRecord) string { return p.ID }),
		column(changes.Memos, func(m *engine.Memo) string { return m.Key }))
}

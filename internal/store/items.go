package store

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// MeasureItems returns how many of the items make one page, and about how long those are as JSON.
// A stage instance shows its ticket's title and fields, so those count each time.
func (s *Store) MeasureItems(ctx context.Context, workspace string, refs []engine.Ref) (count int, bytes int64, err error) {
	f, err := s.filter(ctx, workspace)
	if err != nil || len(refs) == 0 {
		return 0, 0, err
	}
	// No item is shorter than itemBytes, so no more than these can be on the page.
	f.args = append(f.args, refColumns(refs[:min(len(refs), PageBytes/itemBytes)])...)
	size := fmt.Sprintf(`%d + coalesce((SELECT %[2]s FROM items WHERE workspace = $1 AND ticket = r.ticket AND stage = ''), 0)
		+ coalesce((SELECT %[2]s FROM (%[3]s) i), 0)`, itemBytes, "octet_length(state::text) + octet_length(body::text)", selectInstance)
	page, err := measure(ctx, f, `SELECT * FROM `+refRows+` WITH ORDINALITY k(ticket, stage, instance, place)`, "place", size, 0)
	return int(page.Last), page.Bytes, err
}

// itemBytes is about what an item's JSON takes besides its stored state and body.
const itemBytes = 256

// refColumns returns the arguments of refRows, with each stage as it is stored.
func refColumns(refs []engine.Ref) []any {
	text := func(text string) string {
		if !storable(text) {
			return " " // which no row has either
		}
		return text
	}
	return []any{
		column(refs, func(r *engine.Ref) string { return text(r.Ticket) }),
		column(refs, func(r *engine.Ref) string { return text(engine.FoldStage(r.Stage)) }),
		column(refs, func(r *engine.Ref) int64 { return int64(r.Instance) }),
	}
}

const (
	stateColumns = `ticket, stage, instance, open, deleted, type, grp, status, assignee, agent, state`
	itemColumns  = stateColumns + `, body`

	refRows = `unnest($2::text[], $3::text[], $4::bigint[])`
	// ofThatRef finds the stage instance that the row r of refRows names, if it names one.
	ofThatRef = ` FROM items WHERE workspace = $1 AND ticket = r.ticket AND stage = r.stage AND r.stage <> ''
		AND instance <= coalesce(nullif(r.instance, 0), 2147483647) ORDER BY instance DESC LIMIT 1`
	selectInstance  = `SELECT ` + itemColumns + ofThatRef
	eachRef         = `SELECT i.* FROM ` + refRows + ` r(ticket, stage, instance), LATERAL (`
	selectInstances = eachRef + selectInstance + `) i`
	selectStages    = eachRef + `SELECT ` + stateColumns + `, NULL::json` + ofThatRef + `) i`

	// These are as [scheduler.Needs] names them. OFFSET 0 keeps the planner from scanning the whole workspace in place
	// of one index probe a ticket.
	eachTicket     = `SELECT i.* FROM unnest($2::text[]) k, LATERAL (SELECT ` + stateColumns + `, `
	ofThatTicket   = ` FROM items WHERE workspace = $1 AND ticket = k`
	inOrder        = ` ORDER BY stage, instance OFFSET 0) i`
	selectTickets  = eachTicket + `body` + ofThatTicket + ` AND stage = '' OFFSET 0) i`
	selectWhole    = eachTicket + `body` + ofThatTicket + inOrder
	selectOutlines = eachTicket + `CASE WHEN stage = '' THEN body END` + ofThatTicket + inOrder
	selectLive     = `SELECT i.* FROM (` + selectTickets + `) t, LATERAL (SELECT t.* UNION ALL (SELECT ` + itemColumns + `
		FROM items WHERE workspace = $1 AND ticket = t.ticket AND stage > '' AND open ORDER BY stage)) i`
	// selectCurrent is all that a board needs to catch up on a ticket: every instance, and the bodies of the open ones.
	selectCurrent = eachTicket + `CASE WHEN stage = '' OR open THEN body END` + ofThatTicket + inOrder

	ofOpenItems      = ` FROM items WHERE workspace = $1 AND open ORDER BY ticket, stage`
	selectOpen       = `SELECT ` + itemColumns + ofOpenItems
	selectOpenStates = `SELECT ` + stateColumns + `, NULL::json` + ofOpenItems
)

// eachItem reads rows of itemColumns, which arrive in binary form, without the cost of Scan. It
// yields each with its stored size. A record whose body was not selected has none.
func eachItem(rows pgx.Rows, yield func(record scheduler.Record, bytes int) error) error {
	defer rows.Close()
	// Rows repeat a few names, and garbage slows the load of a large board more than anything else.
	names := map[string]string{}
	name := func(raw []byte) string {
		text, known := names[string(raw)]
		if !known {
			text = string(raw)
			names[text] = text
		}
		return text
	}
	var record scheduler.Record
	for rows.Next() {
		raw := rows.RawValues()
		record = scheduler.Record{
			Ref: engine.Ref{Ticket: string(raw[0]), Stage: string(raw[1]), Instance: int(binary.BigEndian.Uint32(raw[2]))},
			State: scheduler.State{
				Open: raw[3][0] == 1, Deleted: raw[4][0] == 1, Type: name(raw[5]), Group: name(raw[6]),
				Status: name(raw[7]), Assignee: name(raw[8]), Agent: name(raw[9]),
			},
		}
		err := Decode(raw[10], &record.State)
		if err == nil && raw[11] != nil {
			record.Body = &scheduler.Body{}
			err = Decode(raw[11], record.Body)
		}
		if err != nil {
			return unreadable(fmt.Errorf("item %s: %w", record.Ref, err))
		}
		if err := yield(record, len(raw[10])+len(raw[11])); err != nil {
			return err
		}
	}
	return rows.Err()
}

func collectItems(into *[]scheduler.Record) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		return eachItem(rows, func(record scheduler.Record, _ int) error {
			*into = append(*into, record)
			return nil
		})
	}
}

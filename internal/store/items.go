package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/allot/allot/engine"
)

// TicketQuery selects tickets that are not deleted. A zero key selects all.
type TicketQuery struct {
	Open                          *bool
	Type, Group, Status, Assignee string
	// Prefix is how the id begins.
	Prefix string
	// After is the last id of the page before.
	After string
	Limit int
}

// TicketIDs lists tickets in order of id.
func (s *Store) TicketIDs(ctx context.Context, workspace string, q TicketQuery) ([]string, error) {
	f, err := s.filter(ctx, workspace)
	if err != nil {
		return nil, err
	}
	f.where += " AND stage = '' AND NOT deleted"
	f.and(q.Open != nil, "open = $%d", q.Open)
	f.text("lower(type) = lower(trim($%d))", q.Type)
	f.text("lower(grp) = lower(trim($%d))", q.Group)
	f.text("lower(status) = lower(trim($%d))", q.Status)
	f.text("lower(assignee) = lower(trim($%d))", q.Assignee)
	f.text("starts_with(ticket, $%d)", q.Prefix)
	f.text("ticket > $%d", q.After)
	return query(ctx, f, "SELECT ticket FROM items", "ticket", q.Limit, pgx.RowTo[string])
}

const (
	itemColumns = `ticket, stage, instance, open, deleted, type, grp, status, assignee, agent, state, body`

	// OFFSET 0 keeps the planner from trading one index probe a ticket for a scan of the workspace.
	selectTickets = `SELECT i.* FROM unnest($2::text[]) k, LATERAL (SELECT ` + itemColumns + ` FROM items
		WHERE workspace = $1 AND ticket = k ORDER BY stage, instance OFFSET 0) i`
	selectOpen   = `SELECT ` + itemColumns + ` FROM items WHERE workspace = $1 AND open ORDER BY ticket, stage`
	selectClosed = `SELECT ` + itemColumns + ` FROM items
		WHERE workspace = $1 AND stage = '' AND NOT open AND NOT deleted AND status = ANY ($2)`
)

// eachItem reads rows of itemColumns, which arrive in binary form, without the cost of Scan.
func eachItem(rows pgx.Rows, yield func(engine.Record) error) error {
	defer rows.Close()
	for rows.Next() {
		raw := rows.RawValues()
		record := engine.Record{
			Ref: engine.Ref{Ticket: string(raw[0]), Stage: string(raw[1]), Instance: int(binary.BigEndian.Uint32(raw[2]))},
			State: engine.State{
				Open: raw[3][0] == 1, Deleted: raw[4][0] == 1, Type: string(raw[5]), Group: string(raw[6]),
				Status: string(raw[7]), Assignee: string(raw[8]), Agent: string(raw[9]),
			},
			Body: &engine.Body{},
		}
		if err := errors.Join(Decode(raw[10], &record.State), Decode(raw[11], record.Body)); err != nil {
			return unreadable(fmt.Errorf("item %s: %w", record.Ref, err))
		}
		if err := yield(record); err != nil {
			return err
		}
	}
	return rows.Err()
}

func collectItems(into *[]engine.Record) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		return eachItem(rows, func(record engine.Record) error {
			*into = append(*into, record)
			return nil
		})
	}
}

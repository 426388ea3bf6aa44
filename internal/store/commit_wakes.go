package store

import (
	"slices"

	"github.com/allot/allot/engine"
)

// The stages that, with a blank ticket, name a workspace's own workflows in the wakes table.
const (
	ClockStage    = "clock"
	WebhooksStage = "webhooks"
)

// An attached item's wake is urgent, since a pipeline may be waiting on its workflow.
var wakesTable = newTable("wakes", "revision bigint, ticket text, stage text, open bool, fresh bool, urgent bool",
	func(w *writer, wake *engine.Wake, into []any) []any {
		return append(into, w.next.Revision, wake.Ticket, wake.Stage, wake.Open, wake.Fresh, wake.Due || wake.Attached)
	})

func (w *writer) wakes(changes engine.Changes) {
	const merge = ` ON CONFLICT (ticket, stage, workspace) DO UPDATE SET revision = excluded.revision, open = excluded.open,
		fresh = wakes.fresh AND excluded.open, urgent = wakes.urgent OR excluded.urgent`
	wakes := slices.Clip(changes.Wakes)
	if changes.WakeClock {
		wakes = append(wakes, engine.Wake{Stage: ClockStage, Open: true, Due: true})
	}
	if changes.WakeWebhooks {
		wakes = append(wakes, engine.Wake{Stage: WebhooksStage, Open: true, Due: true})
	}
	fresh, wakes := split(wakes, func(wake *engine.Wake) bool { return wake.Fresh })
	needed, closed := split(wakes, func(wake *engine.Wake) bool { return wake.Open || wake.Attached })
	wakesTable.insert(w, fresh)
	wakesTable.upsert(w, needed, merge)
	// An item that closes before anyone has tried to start its workflow needs none.
	for chunk := range slices.Chunk(closed, rowsPerStatement) {
		w.queue(`WITH closed AS (SELECT unnest($3::text[]) AS ticket, unnest($4::text[]) AS stage),
			unborn AS (DELETE FROM wakes WHERE ticket = ANY ($3) AND workspace = $1 AND fresh
				AND ((ticket, stage) IN (TABLE closed)) IS TRUE RETURNING ticket, stage)
			INSERT INTO wakes (workspace, revision, ticket, stage, open, fresh, urgent)
			SELECT $1, $2, ticket, stage, false, false, false FROM closed WHERE (ticket, stage) NOT IN (TABLE unborn)`+merge,
			w.next.Revision,
			column(chunk, func(wake *engine.Wake) string { return wake.Ticket }),
			column(chunk, func(wake *engine.Wake) string { return wake.Stage }))
	}
}

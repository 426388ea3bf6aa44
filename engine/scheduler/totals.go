package scheduler

import "github.com/allot/allot/engine"

// total names one of a board's counts of open items. An item is in one of the first four, and may also be at risk or
// overdue.
type total uint8

const (
	totalHeld total = iota + 1
	totalWaiting
	totalInStages
	totalUnrouted
	totalAtRisk
	totalOverdue
)

// Totals counts the workspace's open items.
func (b *Board) Totals() engine.Totals {
	t := &b.totals
	return engine.Totals{
		Open: t[totalHeld] + t[totalWaiting] + t[totalInStages] + t[totalUnrouted],
		Held: t[totalHeld], Waiting: t[totalWaiting], InStages: t[totalInStages], Unrouted: t[totalUnrouted],
		AtRisk: t[totalAtRisk], Overdue: t[totalOverdue],
	}
}

func totalOf(it *item) total {
	switch {
	case it.held():
		return totalHeld
	case it.WaitingSince != 0:
		return totalWaiting
	case it.hasOpenStage():
		return totalInStages
	}
	return totalUnrouted
}

// recount moves a ticket between the totals after one of its stages has opened or ended.
func (b *Board) recount(ticket *item) {
	if ticket.total != 0 && ticket.total != totalOf(ticket) {
		b.placeAgain([]*item{ticket})
	}
}

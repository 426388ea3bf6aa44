package console

import (
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/console/ui"
)

// dueList shows every item with a running SLA, the soonest first.
func (v *visit) dueList() error {
	var page paged[engine.Item]
	var totals engine.Totals
	var refs []engine.Ref
	err := v.look(func(b *scheduler.Board) {
		_, page.total = b.Due(0, 0)
		page.offset, page.pager = v.window("page", pageSize, page.total)
		refs, _ = b.Due(page.offset, pageSize)
		totals = b.Totals()
	})
	if err != nil {
		return err
	}
	if page.rows, err = v.items(refs); err != nil {
		return err
	}
	return v.render(v.duePage(page, totals))
}

func riskSummary(totals engine.Totals) string {
	return ui.Number(totals.Overdue) + " overdue · " + ui.Number(totals.AtRisk) + " at risk"
}

func (v *visit) overdue(item engine.Item) bool {
	return !item.DueAt.IsZero() && !item.DueAt.After(v.now)
}

// dueText counts down the last day, and before that gives the date.
func (v *visit) dueText(due time.Time) string {
	switch left := due.Sub(v.now); {
	case left <= 0:
		return "Overdue " + ui.Brief(-left)
	case left < 24*time.Hour:
		return "Due in " + ui.Brief(left)
	}
	return "Due " + v.when(due)
}

func missedText(item engine.Item) string { return "Missed " + strings.Join(item.Breached, ", ") }

// clockState words where an item stands under one SLA.
func (v *visit) clockState(clock engine.SLAClock, open bool) (state, tone, detail string) {
	left := ui.Brief(time.Duration(clock.Left)) + " left"
	if hours := time.Duration(clock.Left) / time.Hour; hours >= 24 {
		left = ui.Number(int(hours)) + "h left" // a day of open time is not a day
	}
	switch {
	case clock.Breached && clock.Running && clock.Left == 0:
		return "Overdue", "bad", "was due " + v.when(clock.DueAt)
	case clock.Breached:
		return "Missed", "bad", "was due " + v.when(clock.DueAt)
	case !open:
		return "Met", "good", ""
	case !clock.Running && clock.Left == 0: // its time comes from a field
		return "Paused", "", ""
	case !clock.Running:
		return "Paused", "", left
	case clock.DueAt.IsZero(): // its calendar does not open again
		return "Running", "accent", left
	case clock.Warned:
		return "At risk", "warn", "due " + v.when(clock.DueAt) + " · " + left
	}
	return "Running", "accent", "due " + v.when(clock.DueAt) + " · " + left
}

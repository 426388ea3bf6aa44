package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/simulate"
)

const (
	backlogRows = 10
	personRows  = 30
)

// comparison is the outcomes of a simulation, a column each.
type comparison []simulate.Outcome

func (a *app) printSimulation(report simulate.Report) {
	sides := comparison{report.Today}
	if report.Draft != nil {
		sides = append(sides, *report.Draft)
	}
	a.say("From %s to %s", clock(report.From), report.To.Local().Format(clockLayout+" MST"))
	for _, table := range [][][]string{sides.totals(), sides.slas(), sides.rules(), sides.obstacles(), sides.backlog(), sides.people()} {
		if len(table) > 1 {
			a.table(append([][]string{nil}, table...))
		}
	}
	for _, warning := range report.Notes {
		a.note("warning: %s", warning)
	}
	for i, side := range sides {
		for _, note := range side.Notes {
			a.note("%s: %s", []string{"today", "draft"}[i], note)
		}
	}
}

func (c comparison) header(title string) [][]string {
	return [][]string{[]string{title, "TODAY", "DRAFT"}[:1+len(c)]}
}

func (c comparison) row(label string, cell func(simulate.Outcome) string) []string {
	return append([]string{label}, each(c, cell)...)
}

func (c comparison) totals() [][]string {
	rows := c.header("")
	counted := func(label string, always bool, of func(simulate.Outcome) int) {
		if always || slices.Max(each(c, of)) > 0 {
			rows = append(rows, c.row(label, func(o simulate.Outcome) string { return strconv.Itoa(of(o)) }))
		}
	}
	counted("Tickets", true, func(o simulate.Outcome) int { return o.Tickets })
	counted("Stages", false, func(o simulate.Outcome) int { return o.Stages })
	counted("Assigned to people", true, func(o simulate.Outcome) int { return o.Assigned })
	counted("Fallbacks to an agent", true, func(o simulate.Outcome) int { return o.Fallbacks })
	counted("Given to an agent first", false, func(o simulate.Outcome) int { return o.AgentFirst })
	counted("Reclaimed", false, func(o simulate.Outcome) int { return o.Reclaimed })
	counted("Transfers", false, func(o simulate.Outcome) int { return o.Transfers })
	counted("Offers passed on", false, func(o simulate.Outcome) int { return o.OffersPassed })
	counted("Had to wait", true, func(o simulate.Outcome) int { return o.Wait.Delayed })
	counted("Waiting at the end", true, func(o simulate.Outcome) int { return o.Waiting })
	counted("Covered by no rule", false, func(o simulate.Outcome) int { return o.Unrouted })
	counted("Steps refused", false, func(o simulate.Outcome) int { return o.Refused })
	for i, label := range []string{"Wait, mean", "Wait, p50", "Wait, p90", "Wait, p95", "Wait, p99", "Wait, longest"} {
		rows = append(rows, c.row(label, func(o simulate.Outcome) string {
			return rounded([]engine.Duration{o.Wait.Mean, o.Wait.P50, o.Wait.P90, o.Wait.P95, o.Wait.P99, o.Wait.Max}[i])
		}))
	}
	if c[0].Recorded > 0 {
		rows = append(rows, c.row("Same holder as recorded", func(o simulate.Outcome) string { return fmt.Sprintf("%d of %d", o.AsRecorded, o.Recorded) }))
	}
	return rows
}

// keyed makes a row for each key that either outcome lists, those with the most weight first.
func keyed[T any](c comparison, list func(simulate.Outcome) []T, describe func(T) (key, cell string, weight float64)) [][]string {
	rows, weights := map[string][]string{}, map[string]float64{}
	for i, side := range c {
		for _, entry := range list(side) {
			key, cell, weight := describe(entry)
			if rows[key] == nil {
				rows[key] = c.row(key, func(simulate.Outcome) string { return "-" })
			}
			rows[key][1+i], weights[key] = cell, weights[key]+weight
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b []string) int {
		return cmp.Or(cmp.Compare(weights[b[0]], weights[a[0]]), cmp.Compare(a[0], b[0]))
	})
}

func (c comparison) slas() [][]string {
	cell := func(a simulate.Attainment) string {
		return fmt.Sprintf("%s (%d met, %d missed, %d open)", a.Percent(), a.Met, a.Missed, a.Open)
	}
	rows := keyed(c, func(o simulate.Outcome) []simulate.SLAAttainment { return o.SLAs },
		func(s simulate.SLAAttainment) (string, string, float64) {
			return s.SLA, cell(s.Attainment), float64(s.Missed)
		})
	if len(rows) > 1 {
		rows = append(rows, c.row("(in all)", func(o simulate.Outcome) string { return cell(o.SLA) }))
	}
	return append(c.header("SLA MET"), rows...)
}

func (c comparison) rules() [][]string {
	return append(c.header("RULE"), keyed(c, func(o simulate.Outcome) []simulate.RuleWaits { return o.Rules },
		func(r simulate.RuleWaits) (string, string, float64) {
			return r.Rule, fmt.Sprintf("%d, p50 %s, p95 %s", r.Count, rounded(r.P50), rounded(r.P95)), float64(r.Count)
		})...)
}

func (c comparison) obstacles() [][]string {
	return append(c.header("HELD BACK BY"), keyed(c, func(o simulate.Outcome) []simulate.Obstacle { return o.HeldBack },
		func(o simulate.Obstacle) (string, string, float64) {
			waited := fmt.Sprintf("%.0fh", o.Hours)
			if o.Hours < 10 {
				waited = rounded(engine.Duration(o.Hours * float64(time.Hour)))
			}
			return fmt.Sprintf("%s (%s)", o.Filter, o.Reason), fmt.Sprintf("%.0f%%, %s in all", 100*o.Share, waited), o.Hours
		})...)
}

func (c comparison) backlog() [][]string {
	rows, size := c.header("PEAK BACKLOG UP TO"), len(c[0].Backlog)/backlogRows
	for end := size; end > 0 && end <= len(c[0].Backlog); end += size {
		rows = append(rows, c.row(c[0].Backlog[end-1].At.Local().Format("Mon Jan _2 15:04:05"), func(o simulate.Outcome) string {
			return strconv.Itoa(slices.Max(each(o.Backlog[end-size:end], func(s simulate.Sample) int { return s.Waiting })))
		}))
	}
	return rows
}

// people leaves out the middle of a long list, since its ends show how evenly work is spread.
func (c comparison) people() [][]string {
	rows := keyed(c, func(o simulate.Outcome) []simulate.Load { return o.People }, func(l simulate.Load) (string, string, float64) {
		return l.Person, fmt.Sprintf("%s, load %.1f, busy %.0f%%", count(l.Assigned, "item"), l.Mean, 100*l.Busy), l.Mean
	})
	if hidden := len(rows) - personRows; hidden > 1 {
		rows = slices.Replace(rows, personRows/2, personRows/2+hidden, c.row(fmt.Sprintf("(%d more in --json)", hidden), func(simulate.Outcome) string { return "" }))
	}
	return append(c.header("PERSON"), rows...)
}

func rounded(d engine.Duration) string {
	unit := time.Second
	if time.Duration(d) < 10*time.Second {
		unit = time.Millisecond
	}
	return engine.Duration(time.Duration(d).Round(unit)).String()
}

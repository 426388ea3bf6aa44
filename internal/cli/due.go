package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func (a *app) dueCommand() *cobra.Command {
	var page client.Page
	cmd := a.command("due", "List the items whose SLA is running, the soonest due first", "allot due --limit 10",
		func(ctx context.Context, c *client.Client, _ []string) error {
			due, err := c.Due(ctx, page)
			return a.showOrFail(due, err, func() {
				if due.Total == 0 {
					a.say("No item has an SLA running.")
				} else {
					a.itemPage(due, page, "have an SLA running")
				}
			})
		})
	offsetFlags(cmd, &page)
	return cmd
}

// withDue puts the columns DUE and MISSED into a table of items, unless no item has anything for them.
func withDue(rows [][]string, at int, items []engine.Item) [][]string {
	if slices.ContainsFunc(items, func(item engine.Item) bool { return !item.DueAt.IsZero() || len(item.Breached) > 0 }) {
		rows[0] = slices.Insert(rows[0], at, "DUE", "MISSED")
		for i, item := range items {
			rows[i+1] = slices.Insert(rows[i+1], at, dash(dueIn(item.DueAt)), dash(strings.Join(item.Breached, ", ")))
		}
	}
	return rows
}

// dueIn returns "in 2h" or "5m ago".
func dueIn(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	if left := time.Until(at); left > 0 {
		return "in " + roughly(left)
	}
	return age(at) + " ago"
}

func dueAt(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return clock(at) + " (" + dueIn(at) + ")"
}

// dueStatus returns sentences to follow an item's status, each after a space.
func dueStatus(item engine.Item) (text string) {
	if time.Until(item.DueAt) > 0 {
		text = " It is due " + dueIn(item.DueAt) + "."
	} else if !item.DueAt.IsZero() {
		text = " It was due " + dueIn(item.DueAt) + "."
	}
	if len(item.Breached) > 0 {
		text += " Missed: " + strings.Join(item.Breached, ", ") + "."
	}
	return text
}

func (a *app) printClocks(item engine.Item, clocks []engine.SLAClock) {
	if len(clocks) == 0 {
		return
	}
	rows := [][]string{{}, {"SLA", "CLOCK", "DUE", "LEFT"}}
	for _, c := range clocks {
		state, left := "ended", "-"
		if c.Running {
			state = "running"
		} else if item.Open {
			state = "paused"
		}
		if c.Breached {
			state += ", missed"
		} else if c.Warned {
			state += ", warned"
		}
		if c.Left > 0 {
			left = engine.Duration(time.Duration(c.Left).Truncate(time.Second)).String()
		}
		rows = append(rows, []string{c.SLA, state, dash(dueAt(c.DueAt)), left})
	}
	a.table(rows)
}

package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
)

func (a *app) queueCommand() *cobra.Command {
	var page client.Page
	cmd := a.command("queue [RULE]", "Sum up every queue, or list one in the order in which it will be served", `allot queue
allot queue support --limit 10`,
		func(ctx context.Context, c *client.Client, args []string) error {
			if len(args) == 0 {
				return a.showQueues(ctx, c)
			}
			waiting, err := c.Queue(ctx, args[0], page)
			return a.showOrFail(waiting, err, func() { a.itemPage(waiting, page, "are waiting") })
		})
	offsetFlags(cmd, &page)
	return cmd
}

func (a *app) showQueues(ctx context.Context, c *client.Client) error {
	queues, err := c.Queues(ctx)
	return a.showOrFail(client.Queues{Queues: queues}, err, func() {
		rows := [][]string{{"RULE", "SPACE", "WAITING", "LONGEST", "REASONS"}}
		for _, q := range queues {
			reasons := each(slices.Sorted(maps.Keys(q.Reasons)), func(reason string) string { return fmt.Sprint(q.Reasons[reason], " ", reason) })
			rows = append(rows, []string{q.Rule, q.Space, strconv.Itoa(q.Waiting), age(q.Oldest), dash(strings.Join(reasons, ", "))})
		}
		a.table(rows)
	})
}

package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
)

func (a *app) webhookCommand() *cobra.Command {
	return parent("webhook", "See how webhook deliveries stand", a.command("list", "List each webhook with its backlog and its last failure", "allot webhook list",
		func(ctx context.Context, c *client.Client, _ []string) error {
			all, err := c.Webhooks(ctx)
			return a.showOrFail(all, err, func() {
				rows := [][]string{{"WEBHOOK", "URL", "BEHIND", "OLDEST", "DELIVERED", "FAILURES", "ERROR"}}
				for _, w := range all.Webhooks {
					rows = append(rows, []string{
						w.ID, w.URL, fmt.Sprint(w.Lag), age(w.Oldest), dash(clock(w.DeliveredAt)), fmt.Sprint(w.Failures), w.LastError,
					})
				}
				a.table(rows)
			})
		}))
}

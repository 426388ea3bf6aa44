package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func (a *app) transferCommand() *cobra.Command {
	var transfer engine.Transfer
	cmd := a.command("transfer TICKET [PERSON]", "Pass a held item to a colleague or a group, or hand it back", `allot transfer t1 ben --note "He knows this customer"
allot transfer t1 --group billing
allot transfer e1 --stage dub:hindi`,
		func(ctx context.Context, c *client.Client, args []string) error {
			if transfer.Ticket = args[0]; len(args) == 2 {
				transfer.To = args[1]
			}
			return a.showStatus(c.Send(ctx, transfer))
		})
	cmd.Long = cmd.Short + `. A colleague must be someone to whom a rule could give
it now. With neither a person nor a group, it goes back to its queue for someone else. It keeps its age.`
	cmd.Args = cobra.MatchAll(namedArgs, func(_ *cobra.Command, args []string) error {
		if len(args) == 2 && transfer.To+transfer.Group != "" || transfer.To != "" && transfer.Group != "" {
			return errors.New("give only one of PERSON, --to and --group")
		}
		return nil
	})
	// A script's unset variable must not hand the item back.
	notBlank := func(into *string) setter {
		return setter{"text", func(text string) error {
			*into = text
			return mustBe(strings.TrimSpace(text) != "", "a name; leave the flag out to hand the item back")
		}}
	}
	cmd.Flags().Var(notBlank(&transfer.To), "to", "the `person` who is to have it, in place of PERSON")
	cmd.Flags().Var(notBlank(&transfer.Group), "group", "the `group` in which the ticket is to wait")
	cmd.Flags().StringVar(&transfer.Person, "person", "", "refuse unless they hold it (default a member key's person)")
	itemFlags(cmd, &transfer.Ref, &transfer.Note)
	return cmd
}

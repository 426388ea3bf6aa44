package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func (a *app) assignCommand() *cobra.Command {
	var override engine.Override
	var toQueue bool
	cmd := &cobra.Command{
		Use:   "assign TICKET [PERSON]",
		Short: "Give an item to a person or an agent past every filter and cap, or return it to the queue",
		Example: `  allot assign t1 ben --note "He knows this customer"
  allot assign e1 asha --stage dub:hindi
  allot assign e1 --agent drafter --stage script
  allot assign t1 --queue`,
		Args: cobra.MatchAll(namedArgs, func(_ *cobra.Command, args []string) error {
			if toPerson, toAgent := len(args) == 2, override.Agent != ""; toPerson && toAgent || toQueue == (toPerson || toAgent) {
				return errors.New("give one of a PERSON, --agent and --queue")
			}
			return nil
		}),
		ValidArgsFunction: a.complete(ticketIDs, personIDs),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			if override.Ticket = args[0]; len(args) == 2 {
				override.Assignee = cmp.Or(args[1], " ") // a blank is refused, and does not mean the queue
			}
			return a.showStatus(c.Send(ctx, override))
		}),
	}
	itemFlags(cmd, &override.Ref, &override.Note)
	cmd.Flags().StringVar(&override.Agent, "agent", "", "give it to this AI agent")
	cmd.Flags().BoolVar(&toQueue, "queue", false, "return it to the queue, where it keeps its age")
	return cmd
}

func stageFlag(cmd *cobra.Command, stage *string) {
	cmd.Flags().StringVar(stage, "stage", "", "this stage of the ticket, and not the ticket itself")
}

// itemFlags adds the flags of a command about one item.
func itemFlags(cmd *cobra.Command, ref *engine.Ref, note *string) {
	stageFlag(cmd, &ref.Stage)
	instanceFlag(cmd, ref)
	cmd.Flags().StringVar(note, "note", "", "why, for the timeline")
}

func instanceFlag(cmd *cobra.Command, ref *engine.Ref) {
	cmd.Flags().IntVar(&ref.Instance, "instance", 0, "refuse unless this is the stage's open instance")
}

func (a *app) offerCommand() *cobra.Command {
	answer := func(respond engine.Respond, short string) *cobra.Command {
		cmd := a.command(respond.Name()+" TICKET", short, "allot offer "+respond.Name()+" t1 --person asha",
			func(ctx context.Context, c *client.Client, args []string) error {
				respond.Ticket = args[0]
				return a.showStatus(c.Send(ctx, respond))
			})
		itemFlags(cmd, &respond.Ref, &respond.Note)
		cmd.Flags().StringVar(&respond.Person, "person", "", "who has the offer (default the key's person)")
		return cmd
	}
	return parent("offer", "Accept or decline an offer",
		answer(engine.Respond{Accept: true}, "Take an item that is on offer"), answer(engine.Respond{}, "Pass an offer on"))
}

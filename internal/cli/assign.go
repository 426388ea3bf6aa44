package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/client"
)

func (a *app) assignCommand() *cobra.Command {
	var stage, note string
	var toQueue bool
	cmd := &cobra.Command{
		Use:   "assign TICKET [PERSON]",
		Short: "Give an item to a person past every filter and cap, or return it to the queue",
		Example: `  allot assign t1 ben --note "He knows this customer"
  allot assign e1 asha --stage dub:hindi
  allot assign t1 --queue`,
		Args: cobra.MatchAll(takes, func(_ *cobra.Command, args []string) error {
			if toQueue == (len(args) == 2) {
				return errors.New("give either a PERSON or --queue")
			}
			return nil
		}),
		ValidArgsFunction: a.complete(ticketIDs, personIDs),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			var person string
			if !toQueue {
				person = args[1]
			}
			return a.outcome(c.Override(ctx, engine.Ref{Ticket: args[0], Stage: stage}, person, note))
		}),
	}
	stageFlag(cmd, &stage)
	cmd.Flags().StringVar(&note, "note", "", "why, for the timeline")
	cmd.Flags().BoolVar(&toQueue, "queue", false, "return it to the queue, where it keeps its age")
	return cmd
}

func stageFlag(cmd *cobra.Command, stage *string) {
	cmd.Flags().StringVar(stage, "stage", "", "this stage of the ticket, and not the ticket itself")
}

func (a *app) offerCommand() *cobra.Command {
	var stage, person, note string
	answer := func(verb, short string, run func(context.Context, *client.Client, engine.Ref) (engine.Item, error)) *cobra.Command {
		cmd := &cobra.Command{
			Use:               verb + " TICKET",
			Short:             short,
			Example:           "  allot offer " + verb + " t1 --person asha",
			Args:              takes,
			ValidArgsFunction: a.complete(ticketIDs),
			RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
				return a.outcome(run(ctx, c, engine.Ref{Ticket: args[0], Stage: stage}))
			}),
		}
		stageFlag(cmd, &stage)
		cmd.Flags().StringVar(&person, "person", "", "who has the offer (default the key's person)")
		return cmd
	}
	accept := answer("accept", "Take an item that is on offer", func(ctx context.Context, c *client.Client, ref engine.Ref) (engine.Item, error) {
		return c.Accept(ctx, ref, person)
	})
	decline := answer("decline", "Pass an offer on", func(ctx context.Context, c *client.Client, ref engine.Ref) (engine.Item, error) {
		return c.Decline(ctx, ref, person, note)
	})
	decline.Flags().StringVar(&note, "note", "", "why, for the timeline")
	return parent("offer", "Accept or decline an offer", accept, decline)
}

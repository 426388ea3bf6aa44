package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func (a *app) stageCommand() *cobra.Command {
	activation := engine.Activate{Fields: engine.Fields{}}
	activate := a.onStage("activate", "Open a stage, and say who got it", `dub:hindi --field language=hindi --input '{"script": "s3://scripts/e1"}'`,
		func(ctx context.Context, c *client.Client, ref engine.Ref) error {
			activation.Ticket.ID, activation.Stage = ref.Ticket, ref.Stage
			return a.showStatus(c.Send(ctx, activation))
		})
	fieldFlag(activate, func(fields engine.Fields) { activation.Fields = fields })
	payloadFlag(activate, &activation.Input, "input", "what whoever does the stage is given: JSON, or plain text")

	ending := func(end engine.End, short, example string) *cobra.Command {
		cmd := a.onStage(end.Name(), short, example, func(ctx context.Context, c *client.Client, ref engine.Ref) error {
			end.Ticket, end.Stage = ref.Ticket, ref.Stage
			return a.showStatus(c.Send(ctx, end))
		})
		instanceFlag(cmd, &end.Ref)
		payloadFlag(cmd, &end.Output, "output", "what the stage made: JSON, or plain text")
		return cmd
	}
	complete := ending(engine.End{}, "Complete a stage's open instance", `script --output "Draft 1 is in the folder"`)
	cancel := ending(engine.End{Cancel: true}, "Call off a stage's open instance", "dub:hindi --instance 2")

	show := a.onStage("show", "Show a stage's latest instance", "script", a.showItem)
	show.Aliases = []string{"get"}
	return parent("stage", "Open, end and look at a ticket's stages", activate, complete, cancel, show, a.stageList())
}

func (a *app) onStage(verb, short, example string, run func(context.Context, *client.Client, engine.Ref) error) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " TICKET STAGE",
		Short:             short,
		Example:           "  allot stage " + verb + " e1 " + example,
		Args:              namedArgs,
		ValidArgsFunction: a.complete(ticketIDs, stageIDs),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			return run(ctx, c, engine.Ref{Ticket: args[0], Stage: args[1]})
		}),
	}
}

func (a *app) stageList() *cobra.Command {
	return a.onTicket("stage list", "List every instance of a ticket's stages", "e1",
		func(ctx context.Context, c *client.Client, id string) error {
			stages, err := c.Stages(ctx, id)
			return a.showOrFail(client.Stages{Stages: stages}, err, func() {
				rows := [][]string{{"STAGE", "INSTANCE", "STATUS", "HOLDER", "REASON", "ACTIVATED"}}
				for _, s := range stages {
					rows = append(rows, []string{s.Stage, number(s.Instance), s.Status, dash(holder(s)), dash(s.Reason), clock(s.CreatedAt)})
				}
				a.table(rows)
			})
		})
}

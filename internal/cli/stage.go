package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func (a *app) stageCommand() *cobra.Command {
	activation := engine.Activate{Fields: engine.Fields{}}
	activate := a.command("activate TICKET STAGE", "Open a stage, and say who got it", `allot stage activate e1 dub:hindi --field language=hindi --input '{"script": "s3://scripts/e1"}'`,
		func(ctx context.Context, c *client.Client, args []string) error {
			activation.Ticket.ID, activation.Stage = args[0], args[1]
			if err := splitLists(ctx, c, activation.Fields); err != nil {
				return err
			}
			return a.showStatus(c.Send(ctx, activation))
		})
	fieldFlag(activate, func(fields engine.Fields) { activation.Fields = fields })
	payloadFlag(activate, &activation.Input, "input", "what whoever does the stage is given: JSON, or plain text")

	var output engine.Fields
	ending := func(end engine.End, short, example string) *cobra.Command {
		cmd := a.command(end.Name()+" TICKET STAGE", short, example, func(ctx context.Context, c *client.Client, args []string) (err error) {
			if end.Ticket, end.Stage = args[0], args[1]; output != nil {
				if end.Output, err = outputOf(ctx, c, end.Ref, output); err != nil {
					return err
				}
			}
			return a.showStatus(c.Send(ctx, end))
		})
		instanceFlag(cmd, &end.Ref)
		payloadFlag(cmd, &end.Output, "output", "what the stage made: JSON, or plain text")
		return cmd
	}
	complete := ending(engine.End{}, "Complete a stage's open instance", `allot stage complete e1 script --output "Draft 1 is in the folder"
  allot stage complete e1 review --field approved=false --field notes="Shorten scene 2"`)
	fieldFlag(complete, func(fields engine.Fields) { output = fields })
	complete.MarkFlagsMutuallyExclusive("field", "output")
	_ = complete.RegisterFlagCompletionFunc("field", a.completeOutput) // the flag was just added
	cancel := ending(engine.End{Cancel: true}, "Call off a stage's open instance", "allot stage cancel e1 dub:hindi --instance 2")

	show := a.command("show TICKET STAGE", "Show a stage's latest instance", "allot stage show e1 script", a.showItem)
	show.Aliases = []string{"get"}
	return parent("stage", "Open, end and look at a ticket's stages", activate, complete, cancel, show, a.stageList())
}

func (a *app) stageList() *cobra.Command {
	return a.command("list TICKET", "List every instance of a ticket's stages", "allot stage list e1",
		func(ctx context.Context, c *client.Client, args []string) error {
			stages, err := c.Stages(ctx, args[0])
			return a.showOrFail(client.Stages{Stages: stages}, err, func() {
				rows := [][]string{{"STAGE", "INSTANCE", "STATUS", "HOLDER", "REASON", "ACTIVATED"}}
				for _, s := range stages {
					rows = append(rows, []string{s.Stage, number(s.Instance), s.Status, dash(holder(s)), dash(s.Reason), clock(s.CreatedAt)})
				}
				a.table(withDue(rows, len(rows[0]), stages))
			})
		})
}

package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

func (a *app) applyCommand() *cobra.Command {
	var options client.ApplyOptions
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Apply a workspace file: groups, types, people, agents and rules",
		Long: `Apply a workspace file in YAML or JSON, or standard input for -. It is all or nothing, and
applying it twice changes nothing. Nothing is removed without --prune.`,
		Example: `  allot apply workspace.yaml --dry-run
  allot apply workspace.yaml --prune`,
		Args:              namedArgs,
		ValidArgsFunction: yamlFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome, err := a.apply(cmd.Context(), args[0], options)
			return a.showOrFail(outcome, err, func() { a.printOutcome(outcome) })
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the changes and the assignments that they would cause, and change nothing")
	cmd.Flags().BoolVar(&options.Prune, "prune", false, "remove whatever the file does not list")
	return cmd
}

func (a *app) apply(ctx context.Context, path string, options client.ApplyOptions) (outcome client.Outcome, err error) {
	var file engine.Workspace
	doc, err := a.readYAML(path, &file)
	if err != nil {
		return outcome, err
	}
	c, err := a.client()
	if err != nil {
		return outcome, err
	}
	spinner := a.progress(-1, "Applying "+plain(path))
	outcome, err = c.Apply(ctx, file, options)
	_ = spinner.Finish()
	if refusal, ok := errors.AsType[*engine.Error](err); ok && refusal.Field != "" {
		err = doc.Locate(err)
	}
	return outcome, err
}

// readYAML decodes the file at path, or standard input for -, and returns it for locating refusals.
func (a *app) readYAML(path string, into any) (doc yamlfile.Node, err error) {
	if path == "-" {
		doc, err = yamlfile.Read("stdin", a.Stdin)
	} else {
		doc, err = yamlfile.ReadFile(path)
	}
	if err != nil {
		return doc, err
	}
	return doc, doc.Decode(into)
}

func (a *app) printOutcome(outcome client.Outcome) {
	a.table(each(outcome.Changes, func(change engine.Change) []string { return []string{change.Action, change.Kind, change.ID} }))
	for _, warning := range outcome.Warnings {
		a.note("warning: %s", warning)
	}
	if len(outcome.Assignments) > 0 {
		rows := [][]string{{}, {"ITEM", "WOULD GO TO", "RULE"}}
		for _, event := range outcome.Assignments {
			rows = append(rows, []string{event.Ref().String(), cmp.Or(event.Assignee, "agent "+event.Agent), event.Rule})
		}
		a.table(append(rows, nil))
	}
	switch changes, items := count(len(outcome.Changes), "change"), count(outcome.Assigned, "item"); {
	case len(outcome.Changes) == 0:
		a.say("No changes.")
	case outcome.DryRun:
		a.say("Dry run: it would make %s and assign %s.", changes, items)
	default:
		a.say("Made %s and assigned %s.", changes, items)
	}
}

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print the workspace as a file that apply reads",
		Long:    "Print the workspace as a file that apply reads. It leaves out presence, readiness and secrets.",
		Example: "  allot export > workspace.yaml",
		Args:    namedArgs,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			file, err := c.Export(ctx)
			if err != nil {
				return err
			}
			if a.asJSON {
				return a.show(file, nil)
			}
			text, err := yamlfile.Marshal(file)
			if err == nil {
				_, err = a.Stdout.Write(text)
			}
			return err
		}),
	}
}

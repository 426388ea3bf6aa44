package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/heap"
	"github.com/allot/allot/internal/workspacefile"
)

func (a *app) applyCommand() *cobra.Command {
	var options client.ApplyOptions
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Apply a workspace file: groups, types, calendars, people, agents, rules, SLAs and connectors",
		Long: `Apply a workspace file in YAML or JSON, or standard input for -. It is all or nothing, and
applying it twice changes nothing. Nothing is removed without --prune.

A large export is a file in parts. Those are all checked first, and then applied one by one.`,
		Example: `  allot apply workspace.yaml --dry-run
  allot apply workspace.yaml --prune`,
		Args:              namedArgs,
		ValidArgsFunction: yamlFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			heap.Spare()
			outcome, err := a.apply(cmd.Context(), args[0], options)
			return a.showOrFail(outcome, err, func() { a.printOutcome(outcome) })
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the changes, and what they would do to existing work, and change nothing")
	cmd.Flags().BoolVar(&options.Prune, "prune", false, "remove whatever the file does not list")
	return cmd
}

func (a *app) apply(ctx context.Context, path string, options client.ApplyOptions) (outcome client.Outcome, err error) {
	file, err := readFile(a, path, workspacefile.Read)
	if err != nil {
		return outcome, err
	}
	c, err := a.client()
	if err != nil {
		return outcome, err
	}
	spinner := a.progress(-1, "Applying "+plain(path))
	defer func() { _ = spinner.Finish() }()
	if len(file) > 1 {
		return applyParts(ctx, c, file, options)
	}
	return applyPart(ctx, c, file[0], options)
}

func applyPart(ctx context.Context, c *client.Client, part workspacefile.Part, options client.ApplyOptions) (client.Outcome, error) {
	outcome, err := c.Apply(ctx, part.Workspace, options)
	if refusal, ok := errors.AsType[*engine.Error](err); ok && refusal.Field != "" {
		err = part.Locate(err)
	}
	return outcome, err
}

// readFile calls read on the file at path, or on standard input for -.
func readFile[T any](a *app, path string, read func(name string, r io.Reader) (T, error)) (content T, err error) {
	if path == "-" {
		return read("stdin", a.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return content, err
	}
	defer file.Close()
	return read(path, file)
}

func (a *app) printOutcome(outcome client.Outcome) {
	a.table(each(outcome.Changes, func(change engine.Change) []string { return []string{change.Action, change.Kind, change.ID} }))
	for _, warning := range outcome.Warnings {
		a.note("warning: %s", warning)
	}
	for _, consequence := range outcome.Consequences {
		a.say("%s", consequence)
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
		Use:   "export",
		Short: "Print the workspace as a file that apply reads",
		Long: `Print the workspace as a file that apply reads. It leaves out presence, readiness and secrets.
Past 32 MiB it is written in parts. With --json it is always one value, which apply reads only up to 32 MiB.`,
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
			return workspacefile.Write(a.Stdout, file)
		}),
	}
}

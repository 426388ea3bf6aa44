package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
	"github.com/allot/allot/internal/sheet"
)

var sheetColumns = map[sheet.Kind]string{
	sheet.People:  "id, name, email, groups, roles, max_active, timezone, active, and one for each skill field",
	sheet.Roster:  "person, date or days, from, to, attendance, and until for leave",
	sheet.Tickets: "id, type, title, url, group, status, priority, assignee, locked, test, weight,\ncreated_at, version, and one for each field",
}

func (a *app) importCommand() *cobra.Command {
	return parent("import", "Import people, a roster or tickets from CSV or xlsx", each(sheet.Kinds, a.importSheet)...)
}

func (a *app) importSheet(kind sheet.Kind) *cobra.Command {
	var (
		options sheet.Options
		dryRun  bool
	)
	cmd := &cobra.Command{
		Use:   string(kind) + " FILE",
		Short: fmt.Sprintf("Import a %s sheet", kind),
		Long: fmt.Sprintf(`Import a %s sheet in CSV or xlsx, or standard input for -. It is all or nothing, and importing
it twice changes nothing. A blank cell leaves the stored value, and a dash (-) clears it.

Columns: %s.`, kind, sheetColumns[kind]),
		Example: fmt.Sprintf("  allot import %[1]s %[1]s.xlsx --dry-run\n  allot import %[1]s %[1]s.csv", kind),
		Args:    namedArgs,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			imp, err := a.readSheet(ctx, c, kind, args[0], options)
			switch {
			case err != nil:
			case kind == sheet.Tickets:
				err = a.importTickets(ctx, c, imp, dryRun)
			default:
				err = a.importPeople(ctx, c, imp, dryRun)
			}
			if code := engine.CodeOf(err); code == engine.Invalid || code == engine.TooLarge {
				return fmt.Errorf("nothing was imported from %s:\n%w", args[0], err)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "check the sheet and show what it would do, and change nothing")
	flags.StringVar(&options.Encoding, "encoding", "", "the `name` of a CSV file's encoding, such as windows-1252 (default UTF-8)")
	flags.StringVar(&options.Sheet, "sheet", "", "the `name` of the workbook's tab, if several fit")
	if kind != sheet.People {
		flags.StringVar((*string)(&options.Dates), "dates", "", "the `order` of a date such as 03/04/2027: day-first or month-first")
		_ = cmd.RegisterFlagCompletionFunc("dates", words(sheet.DayFirst, sheet.MonthFirst)) // the flag exists
	}
	if kind == sheet.Tickets {
		flags.StringVar((*string)(&options.Decimal), "decimal", "", "the decimal `mark` of a number such as 1,234: point or comma")
		flags.StringVar(&options.Zone, "zone", "", "the time `zone` of timestamps that name none (default UTC)")
		_ = cmd.RegisterFlagCompletionFunc("decimal", words(sheet.DecimalPoint, sheet.DecimalComma))
	}
	return cmd
}

func (a *app) readSheet(ctx context.Context, c *client.Client, kind sheet.Kind, path string, options sheet.Options) (*sheet.Import, error) {
	source := a.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	spinner := a.progress(-1, "Reading "+plain(path))
	var imp *sheet.Import
	workspace, err := withPeople(ctx, c)
	if err == nil {
		imp, err = sheet.Read(kind, source, workspace, options)
	}
	_ = spinner.Finish()
	if err != nil {
		return nil, err
	}
	for _, note := range imp.Notes {
		a.note("note: %s", note)
	}
	return imp, nil
}

// withPeople returns what an export would, which only an admin may ask for.
func withPeople(ctx context.Context, c *client.Client) (engine.Workspace, error) {
	workspace, err := c.Config(ctx)
	for filter := (client.PersonFilter{Limit: client.MaxLimit}); err == nil; {
		var page client.People
		page, err = c.People(ctx, filter)
		workspace.People = append(workspace.People, each(page.People, func(p engine.PersonView) engine.Person { return validate.Patch(p.Profile) })...)
		if filter.After = page.Next; page.Next == "" {
			break
		}
	}
	return workspace, err
}

func (a *app) importPeople(ctx context.Context, c *client.Client, imp *sheet.Import, dryRun bool) error {
	spinner := a.progress(-1, "Importing "+count(imp.Rows, "row"))
	outcome, err := c.Apply(ctx, imp.Command.(engine.Apply).File, client.ApplyOptions{DryRun: dryRun})
	_ = spinner.Finish()
	if err != nil {
		return imp.Locate(err)
	}
	return a.show(outcome, func() { a.printOutcome(outcome) })
}

func (a *app) importTickets(ctx context.Context, c *client.Client, imp *sheet.Import, dryRun bool) error {
	tickets := imp.Command.(engine.Put).Tickets
	spinner := a.progress(-1, "Importing "+count(imp.Rows, "row"))
	result, err := c.Batch(ctx, engine.Put{Tickets: tickets}, client.BatchOptions{DryRun: dryRun})
	_ = spinner.Finish()
	if engine.CodeOf(err) == engine.Invalid {
		// The batch stopped at its first bad row. A partial dry run names them all.
		if tried, _ := c.Batch(ctx, engine.Put{Tickets: tickets, Partial: true}, client.BatchOptions{DryRun: true}); len(tried.Refused) > 0 {
			return imp.LocateAll(tried.Refused)
		}
	}
	if err != nil {
		return imp.Locate(err)
	}
	return a.show(result, func() {
		held := 0
		for _, ticket := range result.Tickets {
			if ticket.Held() {
				held++
			}
		}
		if dryRun {
			a.itemTable(result.Tickets)
			a.say("Dry run: it would import %s, %d with a holder.", count(len(tickets), "ticket"), held)
		} else {
			a.say("Imported %s, %d with a holder.", count(len(tickets), "ticket"), held)
		}
	})
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// fewPeople is how many people why lists under each rule, unless asked for all.
const fewPeople = 20

func (a *app) whyCommand() *cobra.Command {
	var stage string
	var all bool
	cmd := &cobra.Command{
		Use:   "why TICKET",
		Short: "Explain why an item has its holder, or has none",
		Long: `Explain why an item has its holder, or has none: the rules that a condition keeps away, the clock
of each SLA, and under each rule that covers it, its place in the queue and what the filters make of
each person now. It changes nothing.`,
		Example: `  allot why t1
  allot why e1 --stage dub:hindi`,
		Args:              namedArgs,
		ValidArgsFunction: a.complete(ticketIDs),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			why, err := c.Explain(ctx, engine.Ref{Ticket: args[0], Stage: stage})
			if err != nil {
				return err
			}
			decision, err := lastAssignment(ctx, c, why.Item)
			return a.showOrFail(why, err, func() {
				a.say("%s: %s", why.Item.Ref(), why.Sentence)
				if decision != "" {
					a.say("%s", decision)
				}
				for _, unmet := range why.Unmet {
					a.say("Rule %s does not cover it: %s.", unmet.Rule, unmet.Says)
				}
				a.printClocks(why.Item, why.SLAs)
				for _, rule := range why.Rules {
					a.printRule(rule, all)
				}
			})
		}),
	}
	stageFlag(cmd, &stage)
	cmd.Flags().BoolVar(&all, "all", false, fmt.Sprintf("list everyone, and not only the first %d under each rule", fewPeople))
	return cmd
}

// lastAssignment says how an item came to its holder, since the filters may say otherwise by now.
func lastAssignment(ctx context.Context, c *client.Client, item engine.Item) (string, error) {
	if !item.Held() {
		return "", nil
	}
	events, err := c.Timeline(ctx, item.ID)
	for _, event := range slices.Backward(events) {
		if event.Kind == engine.EventAssigned && event.Stage == item.Stage {
			return clock(event.At) + "  " + event.Sentence(), nil
		}
	}
	return "", err
}

func (a *app) printRule(rule engine.RuleExplanation, all bool) {
	heading := fmt.Sprintf("Under rule %s (%s) now", rule.Rule, rule.Pick)
	if rule.Place > 0 {
		heading += fmt.Sprintf(", place %d of %d", rule.Place, rule.Waiting)
	}
	if !rule.From.IsZero() {
		heading += ", from " + clock(rule.From)
	}
	a.say("")
	a.say("%s", heading)
	a.say("  %s", rule.Funnel)
	people := rule.People
	if !all {
		people = people[:min(len(people), fewPeople)]
	}
	if len(people) == 0 {
		return
	}
	rows := [][]string{{"  PERSON", "LOAD", "FILTER", "VERDICT"}}
	for _, p := range people {
		rows = append(rows, []string{"  " + p.Person, outOf(p.Load, p.Cap), dash(p.Filter), cmp.Or(p.Says, "could take it")})
	}
	a.table(rows)
	if rest := len(rule.People) - len(people); rest > 0 {
		a.say("  and %d more: add --all", rest)
	}
}

func (a *app) timelineCommand() *cobra.Command {
	return a.command("timeline TICKET", "List every decision about a ticket and its stages", "allot timeline t1",
		func(ctx context.Context, c *client.Client, args []string) error {
			events, err := c.Timeline(ctx, args[0])
			return a.showOrFail(client.Events{Events: events}, err, func() {
				rows := [][]string{{"TIME", "ITEM", "EVENT"}}
				for _, event := range events {
					rows = append(rows, []string{clock(event.At), event.Ref().String(), event.Sentence()})
				}
				a.table(rows)
			})
		})
}

package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// completionTimeout keeps a dead server from freezing the shell.
const completionTimeout = 3 * time.Second

// source lists ids from the server. It may use what has been typed to ask for fewer.
type source func(ctx context.Context, c *client.Client, typed string) ([]string, error)

var argumentSources = map[string]source{"TICKET": ticketIDs, "STAGE": stageIDs, "PERSON": personIDs, "RULE": ruleIDs}

// complete completes each argument from its source; a nil source offers nothing.
func (a *app) complete(sources ...source) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		c, err := a.client()
		if err != nil || len(args) >= len(sources) || sources[len(args)] == nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		ids, _ := sources[len(args)](ctx, c, typed) // a shell has no place for an error
		return slices.DeleteFunc(ids, func(id string) bool {
			return !strings.HasPrefix(id, typed) || plain(id) != id
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFlags completes the values of whichever of these flags a command has.
func (a *app) completeFlags(cmd *cobra.Command) *cobra.Command {
	all := map[string]cobra.CompletionFunc{"priority": words(engine.Priorities...), "presence": words(engine.Presences...)}
	for name, from := range map[string]source{
		"assignee": personIDs, "person": personIDs, "group": groupIDs, "groups": groupIDs,
		"type": typeIDs, "status": statusIDs, "stage": stageIDs, "to": personIDs, "deputy": personIDs,
		"calendar": calendarIDs, "cap": ruleIDs, "agent": agentIDs,
	} {
		all[name] = func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			ids, directive := a.complete(from)(cmd, nil, typed)
			if name == "cap" {
				return each(ids, func(rule string) string { return rule + "=" }), directive | cobra.ShellCompDirectiveNoSpace
			}
			return ids, directive
		}
	}
	for name, complete := range all {
		_ = cmd.RegisterFlagCompletionFunc(name, complete) // it fails for a flag that the command lacks
	}
	for _, child := range cmd.Commands() {
		a.completeFlags(child)
	}
	return cmd
}

func words[T ~string](list ...T) cobra.CompletionFunc {
	return cobra.FixedCompletions(each(list, func(word T) string { return string(word) }), cobra.ShellCompDirectiveNoFileComp)
}

func yamlFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}

func ticketIDs(ctx context.Context, c *client.Client, typed string) ([]string, error) {
	page, err := c.Tickets(ctx, client.TicketFilter{Prefix: typed})
	return each(page.Tickets, func(ticket engine.Item) string { return ticket.ID }), err
}

func personIDs(ctx context.Context, c *client.Client, typed string) ([]string, error) {
	page, err := c.People(ctx, client.PersonFilter{Search: typed, Limit: client.MaxLimit})
	return each(page.People, func(person engine.PersonView) string { return person.ID }), err
}

func keyIDs(ctx context.Context, c *client.Client, _ string) ([]string, error) {
	keys, err := c.Keys(ctx)
	return each(keys, func(key client.Key) string { return key.ID }), err
}

var (
	groupIDs = fromConfig(func(w engine.Workspace) []string { return w.Groups })
	ruleIDs  = fromConfig(func(w engine.Workspace) []string {
		return each(w.Rules, func(rule engine.Rule) string { return rule.ID })
	})
	calendarIDs = fromConfig(func(w engine.Workspace) []string {
		return each(w.Calendars, func(calendar engine.Calendar) string { return calendar.ID })
	})
	agentIDs = fromConfig(func(w engine.Workspace) []string {
		return each(w.Agents, func(agent engine.Agent) string { return agent.ID })
	})
	typeIDs   = fromTypes(func(t engine.Type) []string { return []string{t.ID} })
	statusIDs = fromTypes(func(t engine.Type) []string { return t.Statuses })
	stageIDs  = fromTypes(func(t engine.Type) []string { return t.Stages })
)

func fromConfig(pick func(engine.Workspace) []string) source {
	return func(ctx context.Context, c *client.Client, _ string) ([]string, error) {
		config, err := c.Config(ctx)
		return pick(config), err
	}
}

func fromTypes(pick func(engine.Type) []string) source {
	return fromConfig(func(w engine.Workspace) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(each(w.Types, pick)...))))
	})
}

func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, value := range list {
		converted[i] = convert(value)
	}
	return converted
}

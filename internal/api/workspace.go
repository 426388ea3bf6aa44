package api

import (
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/webhook"
)

func apply(c *call, options client.ApplyOptions, file engine.Workspace) (client.Outcome, error) {
	result, events, err := c.try(engine.Apply{File: file, Prune: options.Prune}, options.DryRun)
	if err != nil {
		return client.Outcome{}, err
	}
	outcome := client.Outcome{Applied: *result.Applied, DryRun: options.DryRun}
	for _, event := range events {
		if event.Kind == engine.EventAssigned && len(outcome.Assignments) < client.MaxLimit {
			outcome.Assignments = append(outcome.Assignments, event)
		}
	}
	return outcome, nil
}

func export(c *call, _, _ none) (engine.Workspace, error) {
	return read(c, func(b *scheduler.Board) (engine.Workspace, error) { return b.Export(), nil })
}

func getConfig(c *call, _, _ none) (engine.Workspace, error) {
	return read(c, func(b *scheduler.Board) (engine.Workspace, error) { return c.caller.Config(b.Config()), nil })
}

// remove makes the handler that removes the path's id from one of the workspace's lists.
func remove(list func(*engine.Removal) *[]string) func(*call, none, none) (none, error) {
	return func(c *call, _, _ none) (none, error) {
		var cmd engine.Apply
		*list(&cmd.Remove) = []string{c.id}
		_, err := c.do(cmd)
		return none{}, err
	}
}

func listWebhooks(c *call, _, _ none) (client.Webhooks, error) {
	config, err := getConfig(c, none{}, none{})
	if err != nil {
		return client.Webhooks{}, err
	}
	states, err := webhook.States(c.ctx(), c.config.Store, c.caller.Workspace, config.Webhooks)
	return client.Webhooks{Webhooks: states}, err
}

package main

import (
	"context"
	"fmt"
	"time"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/neighbours"
)

const (
	// silentCalls is more than a worker has slots.
	silentCalls   = 600
	promptCalls   = 20_000
	floodPatience = 5 * time.Minute
)

// floodWorkspace floods the run's workspace with calls to an agent that never answers and to one that
// answers at once. A second workspace must get each kind of work done while most of the flood waits.
func (p plan) floodWorkspace(ctx context.Context, c *cluster) error {
	ctx, cancel := context.WithTimeout(ctx, floodPatience)
	defer cancel()
	first := c.servers[0].Client()
	made, err := first.CreateWorkspace(ctx, "quiet")
	if err != nil {
		return err
	}
	quiet, err := neighbours.NewQuiet(ctx, client.New(c.servers[1].URL, made.Key), c.temporal)
	if err != nil {
		return err
	}
	defer quiet.Close()
	silent, err := neighbours.Silent(ctx, first)
	if err != nil {
		return err
	}
	defer silent.Close()
	prompt, err := neighbours.Prompt(ctx, first)
	if err != nil {
		return err
	}
	defer prompt.Close()

	if err := silent.Send(ctx, silentCalls); err != nil {
		return err
	}
	if err := prompt.Send(ctx, promptCalls); err != nil {
		return err
	}
	// The two agents' calls take turns, so by then nearly all of the silent one's have been tried.
	if err := prompt.AwaitCalls(ctx, silentCalls); err != nil {
		return fmt.Errorf("the agent that answers was held up by the one that does not: %w", err)
	}
	for range 1 + p.commands/25_000 {
		waits, err := quiet.Visit(ctx)
		if err != nil {
			return err
		}
		p.logf("with %d calls unanswered and %d to be made, the second workspace waited %v", silent.Held.Load(), promptCalls-prompt.Answered.Load(), waits)
	}
	if answered := prompt.Answered.Load(); answered > promptCalls/2 {
		return fmt.Errorf("the second workspace was served only after %d of the first one's %d calls", answered, promptCalls)
	}
	if err := silent.Resolve(ctx); err != nil {
		return err
	}
	if err := silent.AwaitHangUps(ctx); err != nil {
		return fmt.Errorf("%d calls outlived their tickets: %w", silent.Held.Load(), err)
	}
	return nil
}

package starter

import (
	"context"
	"errors"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// ask sends an update without a payload to an item's running workflow. If there is none, the workspace's reader
// answers. Only if that answer is not final is the workflow started, which an open item is about to get anyway.
func (c *Client) ask(ctx context.Context, ref engine.Ref, update string, final func(engine.Item) bool) (engine.Item, error) {
	item, err := c.askRunning(ctx, ref, update)
	if !notRunning(err) {
		return item, err
	}
	if item, err = c.read(ctx, ref); err != nil || final(item) {
		return item, err
	}
	return c.update(ctx, protocol.Joining(c.workspace, ref), update)
}

// askRunning asks again while a run is ending, since that run may still have signals to pass on.
func (c *Client) askRunning(ctx context.Context, ref engine.Ref, update string) (item engine.Item, err error) {
	ctx, options := c.options(ctx, ref)
	for attempt := 0; ; attempt++ {
		handle, err := c.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
			WorkflowID: options.ID, UpdateName: update, WaitForStage: client.WorkflowUpdateStageCompleted,
		})
		if err == nil {
			err = handle.Get(ctx, &item)
		}
		if !missedRun(err) || notRunning(err) {
			return item, protocol.Refusal(err)
		}
		if err := pause(ctx, attempt); err != nil {
			return item, err
		}
	}
}

func notRunning(err error) bool {
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	return gone
}

// read asks the workspace's reader, and starts that if it is not running.
func (c *Client) read(ctx context.Context, ref engine.Ref) (engine.Item, error) {
	options := client.StartWorkflowOptions{
		ID: protocol.ReaderID(c.workspace), TaskQueue: protocol.TaskQueue, Priority: protocol.Priority(c.workspace),
		StaticSummary: protocol.SummaryOf(protocol.ReaderSubject, c.workspace),
	}
	return c.updateWithStart(protocol.Reaching(ctx, options.ID), options, protocol.ReaderWorkflow, c.workspace, protocol.Read, []any{ref})
}

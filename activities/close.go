package activities

import (
	"context"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/protocol"
)

// closeTicket carries out the [protocol.Close] in a workflow's input, and returns the ticket.
func (a *activities) closeTicket(ctx context.Context, input protocol.Message) (*engine.Item, error) {
	var c protocol.Close
	if input.Payload != nil {
		if err := engine.Decode(input.Payload, &c); err != nil {
			return nil, protocol.Failure(err)
		}
	}
	if c.Ticket == "" {
		return nil, protocol.Failure(invalid("ticket", `is missing; the input looks like {"ticket": "t1"}`))
	}
	outcomes, err := a.boards.DoAll(ctx, protocol.Workspace(c.Workspace), []dispatch.Request{{
		Command: scheduler.Close{Ref: engine.Ref{Ticket: c.Ticket}, Status: c.Status},
		Sender:  scheduler.Sender{Actor: pipeline},
		Key:     "temporal\nclose\n" + input.ID, // a retry must not close a ticket that has been reopened since
	}})
	if err != nil {
		return nil, protocol.Failure(err)
	}
	return outcomes[0].Item, protocol.Failure(outcomes[0].Err)
}

package workflows

import (
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// CloseTicket gives a ticket a done status and returns it. That cancels its open stages and ends its
// workflow. Closing a closed ticket does no harm. A refusal is an application error whose type is the
// refusal's code.
//
// The caller's worker needs none of Allot's workflows or activities.
func CloseTicket(ctx workflow.Context, ticket protocol.Close) (item engine.Item, err error) {
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		TaskQueue:         protocol.TaskQueue,
		ParentClosePolicy: enumspb.PARENT_CLOSE_POLICY_ABANDON,
		StaticSummary:     protocol.SummaryOf("Closing ticket "+protocol.Literal(ticket.Ticket, maxTextBytes/10), ticket.Workspace),
		Priority:          protocol.Priority(ticket.Workspace),
	})
	err = workflow.ExecuteChildWorkflow(ctx, protocol.CloseTicketWorkflow, ticket).Get(ctx, &item)
	return item, err
}

func runCloseTicket(ctx workflow.Context, input converter.RawValue) (item engine.Item, err error) {
	setDetails(ctx, "Closing a ticket")
	err = runLocal(ctx, protocol.CloseActivity, protocol.Message{Payload: bytesOf(input), ID: runID(ctx)}, &item)
	return item, err
}

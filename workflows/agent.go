package workflows

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// callPrefix marks the id of an agent call in an outgoingSet, whose other ids are those of mails.
const callPrefix = "call "

func runOutgoing(ctx workflow.Context, out protocol.Outgoing, id string) {
	var call bool
	if out.ID, call = strings.CutPrefix(id, callPrefix); call {
		callAgent(ctx, out)
	} else {
		_ = runActivity(ctx, protocol.NotifyActivity, out, nil)
	}
}

// callAgent runs one agent call. It sets no timer, since the board times the call out and it is then cancelled.
func callAgent(ctx workflow.Context, out protocol.Outgoing) {
	var child protocol.Delegation
	if runActivity(ctx, protocol.AgentActivity, out, &child) != nil || child.Workflow == "" {
		return
	}
	output, err := runAgentWorkflow(ctx, out, child)
	failure, failed := errors.AsType[*temporal.ApplicationError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return
	case failed:
		out.Failure, out.HandBack = "its workflow failed: "+failure.Message(), failure.Type() == protocol.HandBack
		if out.HandBack && failure.Message() != "" {
			out.Failure = failure.Message()
		}
	case err != nil:
		out.Failure = "its workflow was cancelled, was terminated or timed out"
	case !json.Valid(output):
		out.Failure = "its workflow ended without a JSON result"
	default:
		out.Output = output
	}
	// An answer that comes too late is still recorded.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	if protocol.Is(runActivity(ctx, protocol.AnswerActivity, out, nil), string(engine.TooLarge)) {
		out.Output, out.Failure = nil, "its workflow's result is longer than the limit of 256 KiB"
		_ = runActivity(ctx, protocol.AnswerActivity, out, nil)
	}
}

// runAgentWorkflow runs a temporal agent as a child workflow. If an earlier run of this item left the same child
// running, that one is being cancelled, and this waits for it to end.
func runAgentWorkflow(ctx workflow.Context, out protocol.Outgoing, child protocol.Delegation) ([]byte, error) {
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID:          protocol.CallID(out.Workspace, out.ID),
		TaskQueue:           child.TaskQueue,
		ParentClosePolicy:   enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
		WaitForCancellation: true,
		StaticSummary:       protocol.Summary(out.Workspace, out.Ref) + ", by an agent",
	})
	input, err := encoded(child.Input)
	if err != nil {
		return nil, err
	}
	for pause := time.Second; ; pause = min(2*pause, time.Minute) {
		var result converter.RawValue
		err := workflow.ExecuteChildWorkflow(ctx, child.Workflow, input).Get(ctx, &result)
		if !temporal.IsWorkflowExecutionAlreadyStartedError(err) {
			return bytesOf(result), err
		}
		if err := workflow.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

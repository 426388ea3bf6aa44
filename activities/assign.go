package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"go.temporal.io/sdk/activity"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/protocol"
)

// assign passes a step's messages to the board and looks at the item, all in one round. Its result
// is a [protocol.Seen].
func (a *activities) assign(ctx context.Context, step protocol.Step) (any, error) {
	info := activity.GetInfo(ctx)
	r := reader{workflowID: info.WorkflowExecution.ID, workflowType: info.WorkflowType.Name, workspace: step.Workspace, ref: step.Ref}
	r.waiter = scheduler.Waiter{ID: step.Waiter, Pipeline: step.Pipeline}
	if r.workflowType == protocol.JoinWorkflow {
		r.waiter.Join = r.workflowID
	}
	var (
		seen protocol.Seen
		err  error
	)
	if step.Start != nil {
		seen, err = a.begin(ctx, r, *step.Start)
	} else {
		seen, err = a.pass(ctx, r, step)
	}
	if err != nil {
		return nil, protocol.Failure(err)
	}
	a.display.addTo(&seen, r.workflowType)
	result, err := protocol.Unescaped(seen)
	return result, protocol.Failure(err)
}

// begin carries out a run's input, and finds the stage instance that the run serves from then on.
func (a *activities) begin(ctx context.Context, r reader, input protocol.Message) (protocol.Seen, error) {
	start, err := r.start(input.Payload)
	if err != nil {
		return protocol.Seen{}, err
	}
	r.workspace, r.ref = protocol.Workspace(start.Workspace), start.Ref()
	r.waiter.Pipeline, r.waiter.Run = cmp.Or(start.For.ID, r.waiter.Pipeline), start.For.RunID
	look := scheduler.Look{Ref: r.ref, Attach: !start.Resumed, Waiter: r.waiter}
	if start.Join {
		seen, _, err := a.runAndLook(ctx, r, nil, look)
		return seen, err
	}

	// The run's id is the default request id, so a parent that never got the result can safely repeat the start.
	start.RequestID = cmp.Or(start.RequestID, input.ID)
	seen, outcomes, err := a.runAndLook(ctx, r, []dispatch.Request{r.request(input, decodeStart(start))}, look)
	if len(outcomes) == 0 {
		return seen, err
	}
	opened, refusal := replyTo(outcomes[0])
	switch {
	case refusal != nil:
		return protocol.Seen{}, refusal
	case opened != nil && (engine.CodeOf(err) == engine.NotFound || err == nil && opened.Instance != seen.Item.Instance):
		// The start is a repeat, and since then the stage has been activated again or its ticket made again.
		// The pipeline does not wait for the later instance, on which the first look has listed it.
		undo := dispatch.Request{Command: scheduler.Leave{Ref: seen.Item.Ref(), Waiter: r.waiter.ID, Spare: true}, Sender: r.sender("")}
		look.Ref = opened.Ref()
		seen, _, err = a.runAndLook(ctx, r, []dispatch.Request{undo}, look)
	}
	return seen, err
}

func (a *activities) pass(ctx context.Context, r reader, step protocol.Step) (protocol.Seen, error) {
	var requests []dispatch.Request
	refusals := make([]*engine.Error, len(step.Messages))
	places := make([]int, len(step.Messages)) // of each message among the requests, or -1
	look := scheduler.Look{Ref: r.ref, Attach: step.Awaited, Waiter: r.waiter}
	for i, message := range step.Messages {
		places[i] = -1
		if leaves, err := a.leaves(ctx, r, message); err != nil {
			return protocol.Seen{}, err
		} else if leaves {
			// It has no key, so that it also undoes a look that a retried workflow task makes again.
			leave := dispatch.Request{Command: scheduler.Leave{Ref: r.ref, Waiter: r.waiter.ID}, Sender: r.sender("")}
			requests, look.Waiter = append(requests, leave), scheduler.Waiter{}
			continue
		}
		read, err := r.read(message)
		if err != nil {
			refusals[i], _ = errors.AsType[*engine.Error](err)
		} else if read.command != nil {
			places[i], requests = len(requests), append(requests, r.request(message, read))
		}
	}
	seen, outcomes, err := a.runAndLook(ctx, r, requests, look)
	if err != nil {
		return seen, err
	}

	var (
		replies []protocol.Reply
		entries []dispatch.Request
	)
	for i, message := range step.Messages {
		reply := protocol.Reply{Refusal: refusals[i]}
		if places[i] >= 0 {
			reply.Item, reply.Refusal = replyTo(outcomes[places[i]])
		}
		if message.Answered {
			replies = append(replies, reply)
		} else if reply.Refusal != nil {
			note := outbound.Excerpt(fmt.Sprintf("%s: %v", message.Name, reply.Refusal))
			entries = append(entries, r.request(protocol.Message{ID: message.ID + "/refused"}, decoded{command: scheduler.Refuse{Ref: r.ref, Note: note}}))
		}
	}
	if len(entries) > 0 {
		seen, _, err = a.runAndLook(ctx, r, entries, look)
	}
	for i := range replies {
		replies[i].Shrink(seen.Item)
	}
	seen.Replies, seen.Joins = replies, nil
	return seen, err
}

// leaves reports whether a message only means that one pipeline no longer waits for the stage. Anyone else who
// cancels a stage's own workflow cancels the stage.
func (a *activities) leaves(ctx context.Context, r reader, message protocol.Message) (bool, error) {
	switch {
	case !message.Cancelled || r.ref.Stage == "":
		return false, nil
	case r.workflowType == protocol.JoinWorkflow:
		return true, nil
	case r.waiter.ID == "":
		return false, nil
	}
	return a.outside.CancelledByParent(ctx)
}

// runAndLook runs the requests and then the look. It returns their outcomes even if the look is refused.
func (a *activities) runAndLook(ctx context.Context, r reader, requests []dispatch.Request, look scheduler.Look) (protocol.Seen, []dispatch.Outcome, error) {
	outcomes, err := a.boards.DoAll(ctx, r.workspace, append(requests, dispatch.Request{Command: look, Sender: r.sender("")}))
	if err != nil {
		return protocol.Seen{}, nil, err
	}
	looked := outcomes[len(requests)]
	if looked.Err != nil {
		return protocol.Seen{}, outcomes, looked.Err
	}
	return seenOf(r.workspace, *looked.Work), outcomes, nil
}

func seenOf(workspace string, work scheduler.Work) protocol.Seen {
	item, _ := json.Marshal(work.Item) // an item that cannot be written fails when it is sent
	seen := protocol.Seen{Workspace: workspace, Item: work.Item, Seq: work.Seq, Size: len(item), Joins: work.Joins}
	for _, mail := range work.Mails {
		seen.Mails = append(seen.Mails, mail.ID)
	}
	if work.Call != nil {
		seen.Call = strconv.FormatInt(work.Call.ID, 10)
	}
	return seen
}

// replyTo returns the item that a command answered with, or its refusal. A repeat is never refused for differing
// from the first request, since a resent completion names the instance of whichever run it reaches.
func replyTo(outcome dispatch.Outcome) (*engine.Item, *engine.Error) {
	if outcome.Err != nil && !outcome.Repeated {
		refusal := engine.Error{Code: engine.Invalid, Message: outcome.Err.Error()}
		if known, ok := errors.AsType[*engine.Error](outcome.Err); ok {
			refusal = *known
		}
		// A ticket's start is a batch of one.
		if field, batched := strings.CutPrefix(refusal.Field, "tickets[0]"); batched {
			refusal.Field = "ticket" + field
		}
		return nil, &refusal
	}
	if len(outcome.Items) > 0 {
		return &outcome.Items[0], nil
	}
	return outcome.Item, nil
}

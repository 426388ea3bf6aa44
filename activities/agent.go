package activities

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"go.temporal.io/sdk/worker"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/protocol"
)

// callAgent makes one attempt at a call that is still due, and commits the answer. For a temporal
// agent it returns the child workflow to run.
func (a *activities) callAgent(ctx context.Context, errand protocol.Errand) (protocol.Delegation, error) {
	defer beat(ctx)()
	var (
		work   engine.Work
		ticket engine.Item
	)
	err := a.boards.Read(ctx, errand.Workspace, []string{errand.Ref.Ticket}, func(board *engine.Board) error {
		work, _ = board.Work(errand.Ref) // nothing is due for an item that is gone
		ticket, _ = board.Item(engine.Ref{Ticket: errand.Ref.Ticket})
		return nil
	})
	if err != nil || work.Call == nil || strconv.FormatInt(work.Call.ID, 10) != errand.ID {
		return protocol.Delegation{}, err
	}
	if agent := work.Call.Agent; agent.Kind == engine.AgentTemporal {
		input, err := json.Marshal(protocol.Job{
			Workspace: errand.Workspace, Agent: agent.ID, Item: work.Item, Ticket: ticket, Input: work.Item.Input, Deadline: work.Call.Until,
		})
		return protocol.Delegation{Workflow: agent.Workflow, TaskQueue: agent.TaskQueue, Input: input}, err
	}

	attempt, done := untilShutdown(ctx)
	defer done()
	answer, err := a.outside.Call(attempt, errand.Workspace, *work.Call, work.Item, ticket)
	if answer == nil {
		return protocol.Delegation{}, retry(err)
	}
	return protocol.Delegation{}, a.answer(ctx, errand.Workspace, *answer)
}

// untilShutdown lets an attempt run on when its activity is cancelled, so that the answer of an
// agent that has lost the item is still recorded.
func untilShutdown(ctx context.Context) (context.Context, context.CancelFunc) {
	attempt, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		if errors.Is(context.Cause(ctx), worker.ErrWorkerShutdown) {
			cancel()
		}
	})
	return attempt, cancel
}

// answerForAgent commits how a temporal agent ended.
func (a *activities) answerForAgent(ctx context.Context, errand protocol.Errand) error {
	defer beat(ctx)()
	call, err := strconv.ParseInt(errand.ID, 10, 64)
	if err != nil {
		return err
	}
	answer := engine.Answer{Ref: errand.Ref, Call: call, Output: errand.Output}
	if why := outbound.Excerpt(errand.Failure); errand.HandBack {
		answer.HandBack = why
	} else {
		answer.Failure = why
	}
	return a.answer(ctx, errand.Workspace, answer)
}

// answer commits an answer. One that the board refuses fails the call, which would otherwise hold
// the item until it timed out.
func (a *activities) answer(ctx context.Context, workspace string, answer engine.Answer) error {
	request := dispatch.Request{Command: answer, Sender: system, Key: "temporal\nanswer\n" + strconv.FormatInt(answer.Call, 10)}
	outcome, err := a.record(ctx, workspace, request)
	if refusal := errors.Join(err, outcome.Err); engine.CodeOf(refusal) != "" && engine.CodeOf(refusal) != engine.Unavailable && !outcome.Repeated {
		request.Command = engine.Answer{Ref: answer.Ref, Call: answer.Call, Failure: outbound.Excerpt("its answer was refused: " + refusal.Error())}
		_, err = a.record(ctx, workspace, request)
	}
	return err
}

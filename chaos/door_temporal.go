package main

import (
	"context"
	"errors"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	temporal "go.temporal.io/sdk/client"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// This door speaks the protocol as a client in any SDK would, without package starter, so that a
// signal counts as acknowledged as soon as Temporal has it.
var temporalMenu = []choice{
	{15, temporalCreate}, {25, temporalUpdate}, {10, temporalActivate}, {10, temporalEnd}, {8, temporalOverride},
	{50, temporalTransfer}, {8, temporalRespond}, {8, temporalPresence}, {3, temporalCapacity}, {2, temporalCancel},
}

func startOptions(ref engine.Ref) temporal.StartWorkflowOptions {
	return temporal.StartWorkflowOptions{
		ID: protocol.WorkflowID("", ref), TaskQueue: protocol.TaskQueue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}
}

func (d draw) start(input protocol.Start) sender {
	input.RequestID = d.mark
	return func(ctx context.Context, _ *client.Client) (engine.Item, error) {
		return noItem(d.temporal.ExecuteWorkflow(ctx, startOptions(input.Ref()), protocol.WorkflowType(input.Ref()), input))
	}
}

func (d draw) signal(ref engine.Ref, name string, payload any) sender {
	return func(ctx context.Context, _ *client.Client) (engine.Item, error) {
		options := startOptions(ref)
		return noItem(d.temporal.SignalWithStartWorkflow(ctx, options.ID, name, payload, options, protocol.WorkflowType(ref), protocol.Joining("", ref)))
	}
}

func (d draw) update(ref engine.Ref, name string, payload any) sender {
	return func(ctx context.Context, _ *client.Client) (item engine.Item, err error) {
		handle, err := d.temporal.UpdateWithStartWorkflow(ctx, temporal.UpdateWithStartWorkflowOptions{
			StartWorkflowOperation: d.temporal.NewWithStartWorkflowOperation(startOptions(ref), protocol.WorkflowType(ref), protocol.Joining("", ref)),
			UpdateOptions:          temporal.UpdateWorkflowOptions{UpdateName: name, Args: []any{payload}, WaitForStage: temporal.WorkflowUpdateStageCompleted},
		})
		if err == nil {
			err = handle.Get(ctx, &item)
		}
		return item, protocol.Refusal(err)
	}
}

// send sends a command through an item's workflow.
func (d draw) send(ok bool, ref engine.Ref, effect check.Effect, cmd engine.Command, actor string) *command {
	name, payload, err := protocol.WriteMessage(cmd, protocol.Envelope{Actor: actor, RequestID: d.mark})
	return d.message(ok && err == nil, ref, effect, name, payload)
}

// message sends a payload as a signal or as an update.
func (d draw) message(ok bool, ref engine.Ref, effect check.Effect, name string, payload any) *command {
	if d.IntN(3) == 0 {
		return on(ok, ref.Ticket, effect, d.update(ref, name, payload))
	}
	if effect == check.Sure {
		effect = check.SureOrRefused
	}
	return on(ok, ref.Ticket, effect, d.signal(ref, name, payload))
}

func temporalCreate(d draw) *command {
	t := d.newTicket()
	return on(!d.crowded(), t.ID, check.Sure, d.start(protocol.Start{Ticket: t}))
}

func temporalUpdate(d draw) *command {
	t, ok := d.change()
	return d.send(ok, engine.Ref{Ticket: t.ID}, check.Sure, engine.Update{Ticket: t}, "")
}

func temporalActivate(d draw) *command {
	ref, fields, ok := d.activation()
	return on(ok, ref.Ticket, check.Maybe, d.start(protocol.Start{Ticket: engine.Ticket{ID: ref.Ticket}, Stage: ref.Stage, Fields: fields}))
}

func temporalEnd(d draw) *command {
	target, ok := d.observer.any(d.Rand, &d.observer.stages)
	return d.send(ok, target.Ref(), check.Sure, engine.End{Ref: target.Ref(), Output: d.output()}, "")
}

func temporalOverride(d draw) *command {
	cmd, effect, ok := d.override()
	return d.send(ok, cmd.Ref, effect, cmd, "lead")
}

func temporalTransfer(d draw) *command {
	return d.transfer(func(cmd engine.Transfer) *command { return d.send(true, cmd.Ref, check.Sure, cmd, "lead") })
}

func temporalRespond(d draw) *command {
	offer, ok := d.observer.any(d.Rand, &d.observer.offers)
	return d.send(ok, offer.Ref(), check.Maybe, engine.Respond{Ref: offer.Ref(), Person: offer.Person, Accept: d.IntN(2) == 0, Note: d.mark}, "")
}

func temporalPresence(d draw) *command {
	target, ok := d.observer.any(d.Rand, &d.observer.tickets)
	return d.send(ok, target.Ref(), check.Maybe, engine.SetPresence{Person: d.person(), Presence: d.presence()}, "")
}

func temporalCapacity(d draw) *command {
	target, ok := d.observer.any(d.Rand, &d.observer.tickets)
	return d.message(ok, target.Ref(), check.Maybe, protocol.CapacityFreed, map[string]string{"person": d.person(), "request_id": d.mark})
}

func temporalCancel(d draw) *command {
	target, ok := d.observer.any(d.Rand, pick(d.Rand, &d.observer.tickets, &d.observer.stages))
	return on(ok, target.Ticket, check.Maybe, func(ctx context.Context, _ *client.Client) (engine.Item, error) {
		err := d.temporal.CancelWorkflow(ctx, protocol.WorkflowID("", target.Ref()), "")
		if _, none := errors.AsType[*serviceerror.NotFound](err); none {
			err = engine.Errorf(engine.NotFound, "", "it has no workflow")
		}
		return engine.Item{}, err
	})
}

func noItem[T any](_ T, err error) (engine.Item, error) { return engine.Item{}, err }

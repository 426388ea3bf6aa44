package scheduler

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

func (b *Board) activate(c engine.Activate) (answer, error) {
	before, bare := b.current(c.Ticket.ID), reflect.DeepEqual(c.Ticket, engine.Ticket{ID: c.Ticket.ID})
	if before.Deleted && (bare || before.supersedes(c.Ticket.Version)) {
		return nil, noTicket(c.Ticket.ID)
	}
	d, err := b.plan(before, c.Ticket)
	if err != nil {
		return nil, engine.Within("ticket", err)
	}
	if !d.Open {
		return nil, engine.Errorf(engine.Conflict, "", "ticket %q is %s; reopen it first", d.id, d.Status)
	}
	t := b.Types[engine.Fold(d.Type)]
	stage, err := t.Stage(c.Stage)
	if err != nil {
		return nil, err
	}
	fields := c.Fields
	if open, _ := b.findOpen(engine.Ref{Ticket: d.id, Stage: stage}); open == nil {
		if fields, err = b.withKeyField(t, stage, fields); err != nil {
			return nil, err
		}
	}
	body, err := stageBody(t, fields, c.Input)
	if err = cmp.Or(err, b.checkRoom(d.opens()+1)); err != nil {
		return nil, err
	}
	ticket := b.tickets[d.id]
	if !bare {
		ticket = b.write(&d)
	}
	return b.answerWith(b.openStage(ticket, stage, body)), nil
}

func stageBody(t *validate.Type, fields engine.Fields, input json.RawMessage) (*Body, error) {
	merged, _, err := t.MergeFields(nil, fields)
	if err != nil {
		return nil, err
	}
	size, err := validate.FieldsSize(merged)
	if size > engine.MaxTicketBytes {
		return nil, engine.Errorf(engine.TooLarge, "fields", "come to %d bytes; the limit is 64 KiB", size)
	}
	input, inputErr := validate.Payload("input", input)
	return &Body{Fields: merged, Input: input}, cmp.Or(err, inputErr)
}

func (b *Board) openStage(ticket *item, stage string, body *Body) *item {
	state, instance := State{Open: true, Status: engine.StageOpen, CreatedAt: b.now, Arrival: b.seq + 1}, 1
	if latest := ticket.instanceOf(stage, 0); latest != nil {
		if latest.Open {
			return latest
		}
		// The instances of a stage share a workflow id, and so the need to signal it.
		state.Attached, instance = latest.Attached, latest.instance+1
	}
	it := ticket.addStage(stage, instance)
	it.State, it.body, it.pending = state, body, pending{body: true, added: true}
	event := engine.Event{Kind: engine.EventActivated}
	if body.Fields != nil {
		event.Changes = &engine.Ticket{Fields: engine.Set(body.Fields)}
	}
	b.emit(it, event)
	b.changed(it)
	b.readValues(it)
	b.review(it)
	b.recount(ticket)
	return it
}

func (b *Board) end(c engine.End) (answer, error) {
	it, err := b.findOpen(c.Ref)
	if err != nil {
		return nil, err
	}
	event, declared := engine.Event{Kind: engine.EventCompleted}, b.outputsOf(it)
	if c.Cancel {
		event.Kind, declared = engine.EventCancelled, nil
	}
	if event.Output, err = validate.Output(declared, c.Output); err != nil {
		return nil, err
	}
	b.endStage(it, event)
	return b.answerWith(it), nil
}

// outputsOf returns the declared output of an open item, or nil if it takes any.
func (b *Board) outputsOf(it *item) []engine.Field {
	if !it.Open {
		return nil
	}
	return b.types[engine.Fold(it.ticket.Type)].OutputsOf(it.stage)
}

// endStage closes a stage, whose status is then the kind of the event.
func (b *Board) endStage(it *item, e engine.Event) {
	it.Status = string(e.Kind)
	b.setOutput(it, e.Output)
	b.close(it, e)
	b.recount(it.ticket)
}

func (b *Board) setOutput(it *item, output json.RawMessage) {
	if output != nil {
		body := *it.body
		body.Output = output
		it.body, it.pending.body = &body, true
		b.changed(it)
	}
}

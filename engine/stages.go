package engine

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"
)

func (c Activate) needs(*Board) Needs { return needsTicket(c.Ticket.ID) }

func (c Activate) run(b *Board) (func() Result, error) {
	before, bare := b.current(c.Ticket.ID), reflect.DeepEqual(c.Ticket, Ticket{ID: c.Ticket.ID})
	if before.Deleted && (bare || before.supersedes(c.Ticket.Version)) {
		return nil, noTicket(c.Ticket.ID)
	}
	d, err := b.plan(before, c.Ticket)
	if err != nil {
		return nil, within("ticket", err)
	}
	if !d.Open {
		return nil, Errorf(Conflict, "", "ticket %q is %s; reopen it first", d.id, d.Status)
	}
	t := b.types[Fold(d.Type)]
	stage, err := t.stage(c.Stage)
	if err != nil {
		return nil, err
	}
	body, err := t.stageBody(c.Fields, c.Input)
	if err = cmp.Or(err, b.checkRoom(d.opens()+1)); err != nil {
		return nil, err
	}
	ticket := b.tickets[d.id]
	if !bare {
		ticket = b.write(&d)
	}
	return b.answerWith(b.activate(ticket, stage, body)), nil
}

func (t *ticketType) stageBody(fields Fields, input json.RawMessage) (*Body, error) {
	merged, _, err := t.mergeFields(nil, fields)
	if err != nil {
		return nil, err
	}
	size, err := fieldsSize(merged)
	if size > MaxTicketBytes {
		return nil, Errorf(TooLarge, "fields", "come to %d bytes; the limit is 64 KiB", size)
	}
	input, inputErr := checkPayload("input", input)
	return &Body{Fields: nilIfEmpty(merged), Input: input}, cmp.Or(err, inputErr)
}

// checkPayload returns an input or output as it is stored: nil for none, and otherwise without spare
// white space or escapes, so that its size does not depend on how the sender writes JSON.
func checkPayload(field string, payload json.RawMessage) (json.RawMessage, error) {
	value := jsontext.Value(payload).Clone()
	switch {
	case len(value) == 0 || value.Kind() == 'n':
		return nil, nil
	case value.Format() != nil:
		return nil, invalid(field, "must be valid JSON")
	case len(value) > MaxPayloadBytes:
		return nil, Errorf(TooLarge, field, "is %d bytes long; the limit is 256 KiB", len(value))
	}
	return json.RawMessage(value), checkJSON(field, string(value))
}

func (b *Board) activate(ticket *item, stage string, body *Body) *item {
	state, instance := State{Open: true, Status: StageOpen, CreatedAt: b.now, Arrival: b.seq + 1}, 1
	if latest := ticket.instanceOf(stage, 0); latest != nil {
		if latest.Open {
			return latest
		}
		// The rounds of a stage share a workflow id, and so the need to signal it.
		state.Attached, instance = latest.Attached, latest.instance+1
	}
	it := ticket.addStage(stage, instance)
	it.State, it.body, it.pending = state, body, pending{body: true, added: true}
	event := Event{Kind: EventActivated}
	if body.Fields != nil {
		event.Changes = &Ticket{Fields: Set(body.Fields)}
	}
	b.emit(it, event)
	b.changed(it)
	b.readValues(it)
	b.review(it)
	return it
}

func (c End) needs(*Board) Needs { return needsTicket(c.Ref.Ticket) }

func (c End) run(b *Board) (func() Result, error) {
	if c.Ref.Stage == "" {
		return nil, invalid("stage", "the stage is missing")
	}
	it, err := b.findOpen(c.Ref)
	output, outputErr := checkPayload("output", c.Output)
	if err = cmp.Or(err, outputErr); err != nil {
		return nil, err
	}
	event := Event{Kind: EventCompleted, Output: output}
	if c.Cancel {
		event.Kind = EventCancelled
	}
	b.endStage(it, event)
	return b.answerWith(it), nil
}

// endStage closes a stage, whose status is then the kind of the event.
func (b *Board) endStage(it *item, e Event) {
	it.Status = string(e.Kind)
	b.setOutput(it, e.Output)
	b.close(it, e)
}

func (b *Board) setOutput(it *item, output json.RawMessage) {
	if output != nil {
		body := *it.body
		body.Output = output
		it.body, it.pending.body = &body, true
		b.changed(it)
	}
}

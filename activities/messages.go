package activities

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/protocol"
)

// pipeline is the actor of a message that names none.
const pipeline = "pipeline"

// reader turns the messages of one run into commands.
type reader struct {
	workflowID, workflowType string

	workspace string
	ref       engine.Ref
}

// reading is what a message asks for. Without a command, that is only a look.
type reading struct {
	command   engine.Command
	actor     string
	requestID string
}

var readers = map[string]func(reader, []byte) (reading, error){
	protocol.Open:            reader.open,
	protocol.StatusChanged:   reader.statusChanged,
	protocol.PresenceChanged: reader.presenceChanged,
	protocol.CapacityFreed:   reader.capacityFreed,
	protocol.Override:        reader.override,
	protocol.AcceptOffer:     func(r reader, payload []byte) (reading, error) { return r.respond(payload, true) },
	protocol.DeclineOffer:    func(r reader, payload []byte) (reading, error) { return r.respond(payload, false) },
	protocol.Cancel:          reader.cancel,
}

func (r reader) read(message protocol.Message) (reading, error) {
	read, known := readers[message.Name]
	if !known {
		return reading{}, invalid("", "unknown signal; did you mean %q?", engine.Nearest(message.Name, maps.Keys(readers)))
	}
	if message.Payload == nil {
		message.Payload = []byte("{}")
	}
	return read(r, message.Payload)
}

// request keys a command, since an activity can run twice and a sender can send twice.
func (r reader) request(message protocol.Message, read reading) dispatch.Request {
	key := []string{"temporal", r.workflowID, message.ID}
	if read.requestID != "" {
		key = []string{"temporal", protocol.WorkflowID(r.workspace, r.ref), message.Name, read.requestID}
	}
	return dispatch.Request{Command: read.command, Sender: r.sender(read.actor), Key: strings.Join(key, "\n")}
}

func (r reader) sender(actor string) engine.Sender {
	sender := engine.Sender{Actor: cmp.Or(actor, pipeline)}
	if r.workflowType != protocol.JoinWorkflow { // the stage's own run has to hear of what a join does
		sender.Workflow = engine.Ref{Ticket: r.ref.Ticket, Stage: r.ref.Stage}
	}
	return sender
}

// start reads a workflow's input.
func (r reader) start(payload []byte) (start protocol.Start, err error) {
	if payload == nil {
		return start, invalid("", `the input is missing; it looks like {"ticket": {"id": "t1"}}`)
	}
	if err := engine.Decode(payload, &start); err != nil {
		return start, err
	}
	id := protocol.WorkflowID(start.Workspace, start.Ref())
	switch ticket := r.workflowType == protocol.TicketWorkflow; {
	case start.Ticket.ID == "":
		err = invalid("ticket.id", "is missing")
	case ticket && (start.Stage != "" || start.Fields != nil || start.Input != nil || start.Instance != 0):
		err = invalid("", "stage, fields, input and instance are for the workflow %s; a ticket's fields go inside ticket", protocol.StageWorkflow)
	case !ticket && start.Stage == "":
		err = invalid("stage", "is missing")
	case r.workflowType != protocol.JoinWorkflow && id != r.workflowID:
		err = invalid("", "the workflow id of this item is %q, not %q", id, r.workflowID)
	case !start.Join && (start.Instance != 0 || start.Resumed):
		err = invalid("join", "must be true to name an instance")
	case start.Join && (start.Fields != nil || start.Input != nil || !reflect.DeepEqual(start.Ticket, engine.Ticket{ID: start.Ticket.ID})):
		err = invalid("join", "changes nothing, so it takes only the ticket's id and the stage")
	}
	return start, err
}

func opening(start protocol.Start) reading {
	read := reading{requestID: start.RequestID}
	switch {
	case start.Join:
	case start.Stage == "":
		read.command = engine.Put{Tickets: []engine.Ticket{start.Ticket}}
	default:
		read.command = engine.Activate{Ticket: start.Ticket, Stage: start.Stage, Fields: start.Fields, Input: start.Input}
	}
	return read
}

func (r reader) open(payload []byte) (reading, error) {
	start, err := r.start(payload)
	return opening(start), err
}

func (r reader) statusChanged(payload []byte) (reading, error) {
	if r.ref.Stage != "" {
		return r.endStage(payload)
	}
	var change protocol.TicketChange
	if err := engine.Decode(payload, &change); err != nil {
		return reading{}, err
	}
	if change.ID = cmp.Or(change.ID, r.ref.Ticket); change.ID != r.ref.Ticket {
		return reading{}, invalid("id", "this workflow is that of ticket %q", r.ref.Ticket)
	}
	return reading{command: engine.Update{Ticket: change.Ticket}, requestID: change.RequestID}, nil
}

func (r reader) endStage(payload []byte) (reading, error) {
	var end protocol.StageEnd
	if err := engine.Decode(payload, &end); err != nil {
		return reading{}, err
	}
	status := engine.Fold(end.Status)
	if !slices.Contains([]string{engine.StageCompleted, engine.StageCancelled}, status) {
		return reading{}, invalid("status", "must be completed or cancelled, not %.100q", end.Status)
	}
	r.ref.Instance = cmp.Or(end.Instance, r.ref.Instance)
	return reading{command: engine.End{Ref: r.ref, Cancel: status == engine.StageCancelled, Output: end.Output}, requestID: end.RequestID}, nil
}

func (reader) presenceChanged(payload []byte) (reading, error) {
	var change protocol.Presence
	err := engine.Decode(payload, &change)
	return reading{command: change.SetPresence, requestID: change.RequestID}, err
}

// capacityFreed has nothing to tell the board, which frees a slot when it commits the cause. An
// update that changes nothing is how an unknown person is refused.
func (reader) capacityFreed(payload []byte) (reading, error) {
	var freed protocol.Capacity
	if err := engine.Decode(payload, &freed); err != nil || freed.Person == "" {
		return reading{}, err
	}
	return reading{command: engine.SetPresence{Person: freed.Person}, requestID: freed.RequestID}, nil
}

func (r reader) override(payload []byte) (reading, error) {
	var to protocol.Assignment
	err := engine.Decode(payload, &to)
	switch to.Actor = strings.TrimSpace(to.Actor); {
	case err != nil:
	case !to.Assignee.Given || to.Assignee.Has() && engine.Fold(to.Assignee.Value) == "":
		err = invalid("assignee", "must name a person, or be null to return the item to the queue")
	case to.Actor == "" || len(to.Actor) > engine.MaxIDBytes || strings.ContainsFunc(to.Actor, unicode.IsControl):
		err = invalid("actor", "must say who overrides, in up to %d bytes of printable text", engine.MaxIDBytes)
	}
	return reading{command: engine.Override{Ref: r.ref, Assignee: to.Assignee.Value, Note: to.Note}, actor: to.Actor, requestID: to.RequestID}, err
}

func (r reader) respond(payload []byte, accept bool) (reading, error) {
	var response protocol.Response
	err := engine.Decode(payload, &response)
	respond := engine.Respond{Ref: r.ref, Person: response.Person, Accept: accept, Note: response.Note}
	return reading{command: respond, actor: strings.TrimSpace(response.Person), requestID: response.RequestID}, err
}

func (r reader) cancel(payload []byte) (reading, error) {
	var request protocol.Request
	err := engine.Decode(payload, &request)
	read := reading{command: engine.End{Ref: r.ref, Cancel: true}, requestID: request.RequestID}
	if r.ref.Stage == "" {
		read.command = engine.Delete{Ticket: r.ref.Ticket}
	}
	return read, err
}

func invalid(field, format string, args ...any) error {
	return engine.Errorf(engine.Invalid, field, format, args...)
}

package protocol

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// Envelope is what a message may carry beside the keys of its command.
type Envelope struct {
	// Actor is who sends it, for the timeline. An override needs one, and so does a transfer that names no person.
	Actor string `json:"actor,omitzero"`
	// RequestID makes a repeat of the message, to any run of the same workflow id, have no second effect.
	RequestID string `json:"request_id,omitzero"`
}

// messageNames holds the commands whose message has another name than their own.
var messageNames = map[string]string{
	"update": StatusChanged, "complete": StatusChanged, "cancel": StatusChanged, "delete": Cancel,
	"accept": AcceptOffer, "decline": DeclineOffer, "presence": PresenceChanged,
}

// messageOf returns the message that carries a command, or "" if none does.
func messageOf(command engine.Command) string {
	if _, aboutItem := command.(engine.ItemCommand); aboutItem {
		return cmp.Or(messageNames[command.Name()], command.Name())
	}
	return messageNames[command.Name()]
}

// Messages lists an item's messages in the order in which those that arrive together are taken: what
// can close the item goes last. Running workflows replay in this order, so the named ones keep theirs.
var Messages = func() []string {
	first, last := []string{Open, PresenceChanged, CapacityFreed, DeclineOffer, AcceptOffer, Override}, []string{StatusChanged, Cancel}
	for _, command := range engine.Commands {
		if name := messageOf(command); name != "" && !slices.Contains(first, name) && !slices.Contains(last, name) {
			first = append(first, name)
		}
	}
	return append(first, last...)
}()

// payload is a message's JSON object.
type payload map[string]jsontext.Value

// merge adds the keys of each value's JSON.
func (p payload) merge(values ...any) error {
	for _, value := range values {
		data, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(data, &p)
		}
		if err != nil {
			return engine.Errorf(engine.Invalid, "", "the command cannot be written as JSON: %v", err)
		}
	}
	return nil
}

// take decodes the named keys into a value, and removes them.
func (p payload) take(into any, keys ...string) error {
	taken := maps.Clone(p)
	maps.DeleteFunc(taken, func(key string, _ jsontext.Value) bool { return !slices.Contains(keys, key) })
	maps.DeleteFunc(p, func(key string, _ jsontext.Value) bool { return slices.Contains(keys, key) })
	return taken.decode(into)
}

func (p payload) decode(into any) error {
	data, _ := json.Marshal(p, json.Deterministic(true)) // its values were read as JSON
	return engine.Decode(data, into)
}

// stageStatus is how StatusChanged tells a stage's completion from its cancellation.
type stageStatus struct {
	Status string `json:"status"`
}

// WriteMessage returns the name and the payload of the message that carries a command.
func WriteMessage(command engine.Command, envelope Envelope) (name string, body any, err error) {
	if name = messageOf(command); name == "" {
		return "", nil, engine.Errorf(engine.Invalid, "", "no message carries the command %s; send it over HTTP", command.Name())
	}
	p, status := payload{}, any(struct{}{})
	if end, ok := command.(engine.End); ok {
		status = stageStatus{map[bool]string{false: engine.StageCompleted, true: engine.StageCancelled}[end.Cancel]}
	}
	return name, p, p.merge(command, envelope, status)
}

// ReadMessage returns the command in a message to an item's workflow. It is about that item unless
// it names another instance of the stage. [Open] and [CapacityFreed] carry none.
func ReadMessage(name string, item engine.Ref, data []byte) (command engine.Command, envelope Envelope, err error) {
	p := payload{}
	if err := cmp.Or(engine.Decode(data, &p), p.take(&envelope, "actor", "request_id")); err != nil {
		return nil, envelope, err
	}
	if command, err = blankCommand(name, item, p); err != nil {
		return nil, envelope, err
	}
	if err := setTarget(item, command, p); err != nil {
		return nil, envelope, err
	}
	if command, err = engine.ReadCommand(command, p.decode); err != nil {
		return nil, envelope, err
	}
	switch c := command.(type) {
	case engine.Respond:
		envelope.Actor = cmp.Or(envelope.Actor, c.Person)
	case engine.Transfer:
		envelope.Actor = cmp.Or(envelope.Actor, c.Person)
	}
	if envelope.Actor = strings.TrimSpace(envelope.Actor); envelope.Actor != "" || name == Override || name == Transfer {
		if validate.ID("actor", envelope.Actor, engine.MaxIDBytes) != nil {
			err = engine.Errorf(engine.Invalid, "actor", "must say who sends this, in up to %d bytes of printable text", engine.MaxIDBytes)
		}
	}
	return command, envelope, err
}

func blankCommand(name string, item engine.Ref, p payload) (engine.Command, error) {
	switch {
	case item.Stage != "" && name == Cancel:
		return engine.End{Cancel: true}, nil
	case item.Stage != "" && name == StatusChanged:
		var end stageStatus
		err := p.take(&end, "status")
		status := engine.Fold(end.Status)
		if err == nil && status != engine.StageCompleted && status != engine.StageCancelled {
			err = engine.Errorf(engine.Invalid, "status", "must be completed or cancelled, not %.100q", end.Status)
		}
		return engine.End{Cancel: status == engine.StageCancelled}, err
	}
	if i := slices.IndexFunc(engine.Commands, func(c engine.Command) bool { return messageOf(c) == name }); i >= 0 {
		return engine.Commands[i], nil
	}
	return nil, engine.Unknown("", "signal", name, slices.Values(Messages))
}

// setTarget makes the payload name the workflow's item, and refuses one that names another.
func setTarget(item engine.Ref, command engine.Command, p payload) error {
	var named struct {
		engine.Ref
		ID string `json:"id"`
	}
	var err error
	switch command.(type) {
	case engine.ItemCommand:
		err = p.take(&named, "ticket", "stage", "instance")
		item.Instance = cmp.Or(named.Instance, item.Instance)
		err = cmp.Or(err, p.merge(item))
	case engine.Update, engine.Delete:
		err = cmp.Or(p.take(&named, "id"), p.merge(engine.Ticket{ID: item.Ticket}))
	}
	if err == nil && (cmp.Or(named.ID, named.Ticket, item.Ticket) != item.Ticket || engine.FoldStage(cmp.Or(named.Stage, item.Stage)) != engine.FoldStage(item.Stage)) {
		err = engine.Errorf(engine.Invalid, "", "this workflow is that of ticket %q, and the message names another item", item)
	}
	return err
}

package dispatch

import (
	"crypto/sha256"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// fingerprint returns a hash that is the same for equal commands. It is stored, so it is made only
// of the command's name and its JSON.
func fingerprint(command engine.Command) ([]byte, error) { return hashOf(command.Name(), command) }

func hashOf(name string, body any) ([]byte, error) {
	hash := sha256.New()
	hash.Write([]byte(name))
	err := json.MarshalWrite(hash, body, json.Deterministic(true))
	return hash.Sum(nil), err
}

// version1Fingerprint returns what format version 1 stored for a command, or nil if it had no such command.
func version1Fingerprint(command engine.Command) []byte {
	name, body := version1Form(command)
	if sum, err := hashOf("engine."+name, body); err == nil && name != "" {
		return sum
	}
	return nil
}

// version1Form spells out the names and keys that format version 1 hashed. It never changes.
func version1Form(command engine.Command) (name string, body any) {
	switch c := command.(type) {
	case engine.Apply:
		r := c.Remove
		return "Apply", object{"File", c.File, "Prune", c.Prune, "Remove",
			object{"Groups", r.Groups, "Types", r.Types, "People", r.People, "Agents", r.Agents, "Rules", r.Rules, "Webhooks", r.Webhooks}}
	case engine.Create:
		return "Create", object{"Ticket", c.Ticket}
	case engine.Update:
		return "Update", object{"Ticket", c.Ticket}
	case engine.Put:
		return "Put", object{"Tickets", c.Tickets, "Partial", c.Partial}
	case engine.Delete:
		return "Delete", object{"Ticket", c.Ticket, "Version", c.Version}
	case engine.Activate:
		return "Activate", object{"Ticket", c.Ticket, "Stage", c.Stage, "Fields", c.Fields, "Input", c.Input}
	case engine.End:
		return "End", object{"Ref", c.Ref, "Cancel", c.Cancel, "Output", c.Output}
	case engine.Override:
		return "Override", object{"Ref", c.Ref, "Assignee", c.Assignee, "Note", c.Note}
	case engine.Respond:
		return "Respond", object{"Ref", c.Ref, "Person", c.Person, "Accept", c.Accept, "Note", c.Note}
	case engine.Answer:
		return "Answer", object{"Ref", c.Ref, "Call", c.Call, "Output", c.Output, "HandBack", c.HandBack, "Failure", c.Failure}
	case engine.UpdatePerson:
		return "UpdatePerson", object{"Person", c.Person}
	case engine.SetPresence:
		return "SetPresence", c
	case engine.Heartbeat:
		return "Heartbeat", object{"Person", c.Person}
	case engine.Release:
		return "Release", object{"Person", c.Person, "Note", c.Note}
	case scheduler.AsHolder:
		_, inner := version1Form(c.Command)
		return "AsHolder", object{"Person", c.Person, "Ref", c.Ref, "Command", inner}
	}
	return "", nil
}

// object is a JSON object whose keys keep their order: a key, its value, and so on.
type object []any

func (o object) MarshalJSONTo(enc *jsontext.Encoder) error {
	err := enc.WriteToken(jsontext.BeginObject)
	for i := 0; i < len(o) && err == nil; i++ {
		err = json.MarshalEncode(enc, o[i])
	}
	if err != nil {
		return err
	}
	return enc.WriteToken(jsontext.EndObject)
}

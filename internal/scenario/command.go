package scenario

import (
	"encoding/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// reader makes a command of a step's value.
type reader func(yamlfile.Node) (engine.Command, error)

// commands holds each step that changes the workspace.
var commands = map[string]reader{
	"apply":  command(func(s applyStep) engine.Command { return engine.Apply{File: s.Workspace, Prune: s.Prune} }),
	"create": orBatch(command(func(t engine.Ticket) engine.Command { return engine.Create{Ticket: t} })),
	"update": orBatch(command(func(t engine.Ticket) engine.Command { return engine.Update{Ticket: t} })),
	"delete": orID(
		command(func(s deleteStep) engine.Command { return engine.Delete{Ticket: s.ID, Version: s.Version} }),
		command(func(id string) engine.Command { return engine.Delete{Ticket: id} })),

	"person":    command(func(p engine.Person) engine.Command { return engine.UpdatePerson{Person: p} }),
	"heartbeat": command(func(id string) engine.Command { return engine.Heartbeat{Person: id} }),
	"release": orID(
		command(func(s releaseStep) engine.Command { return engine.Release(s) }),
		command(func(id string) engine.Command { return engine.Release{Person: id} })),

	"activate": command(func(s activateStep) engine.Command {
		return engine.Activate{Ticket: engine.Ticket{ID: s.Ticket}, Stage: s.Stage, Fields: s.Fields, Input: s.Input}
	}),
	"complete": command(func(s endStep) engine.Command { return engine.End{Ref: s.Ref, Output: s.Output} }),
	"cancel":   command(func(s endStep) engine.Command { return engine.End{Ref: s.Ref, Output: s.Output, Cancel: true} }),

	"override": readOverride,
	"accept": command(func(s respondStep) engine.Command {
		return engine.Respond{Ref: s.Ref, Person: s.Person, Note: s.Note, Accept: true}
	}),
	"decline": command(func(s respondStep) engine.Command { return engine.Respond{Ref: s.Ref, Person: s.Person, Note: s.Note} }),
	"answer": command(func(s answerStep) engine.Command {
		return engine.Answer{Ref: s.Ref, Output: s.Output, HandBack: s.HandBack, Failure: s.Failure}
	}),
}

type (
	applyStep struct {
		engine.Workspace
		Prune bool `json:"prune"`
	}
	deleteStep struct {
		ID      string             `json:"id"`
		Version engine.Opt[uint64] `json:"version"`
	}
	releaseStep struct {
		Person string `json:"person"`
		Note   string `json:"note"`
	}
	activateStep struct {
		Ticket string          `json:"ticket"`
		Stage  string          `json:"stage"`
		Fields engine.Fields   `json:"fields"`
		Input  json.RawMessage `json:"input"`
	}
	endStep struct {
		engine.Ref
		Output json.RawMessage `json:"output"`
	}
	overrideStep struct {
		engine.Ref
		Assignee engine.Opt[string] `json:"assignee"`
		Note     string             `json:"note"`
		// Actor is taken so that an override's Temporal payload can be pasted. Each door has its own.
		Actor string `json:"actor"`
	}
	respondStep struct {
		engine.Ref
		Person string `json:"person"`
		Note   string `json:"note"`
	}
	answerStep struct {
		engine.Ref
		Output   json.RawMessage `json:"output"`
		HandBack string          `json:"hand_back"`
		Failure  string          `json:"failure"`
	}
)

func command[T any](build func(T) engine.Command) reader {
	return func(node yamlfile.Node) (engine.Command, error) {
		var value T
		err := node.Decode(&value)
		return build(value), err
	}
}

func orBatch(one reader) reader {
	return func(node yamlfile.Node) (engine.Command, error) {
		if node.IsList() {
			return command(func(tickets []engine.Ticket) engine.Command { return engine.Put{Tickets: tickets} })(node)
		}
		return one(node)
	}
}

func orID(whole, id reader) reader {
	return func(node yamlfile.Node) (engine.Command, error) {
		if node.IsMap() {
			return whole(node)
		}
		return id(node)
	}
}

func readOverride(node yamlfile.Node) (engine.Command, error) {
	var s overrideStep
	err := node.Decode(&s)
	if err == nil && !s.Assignee.Given {
		err = node.Errorf("assignee is missing; name a person, or null for the queue")
	}
	return engine.Override{Ref: s.Ref, Assignee: s.Assignee.Value, Note: s.Note}, err
}

// named returns the items that a command would make, and their tickets.
func named(cmd engine.Command) []engine.Ref {
	var refs []engine.Ref
	switch cmd := cmd.(type) {
	case engine.Create:
		refs = append(refs, engine.Ref{Ticket: cmd.Ticket.ID})
	case engine.Update:
		refs = append(refs, engine.Ref{Ticket: cmd.Ticket.ID})
	case engine.Put:
		for _, ticket := range cmd.Tickets {
			refs = append(refs, engine.Ref{Ticket: ticket.ID})
		}
	case engine.Activate:
		refs = append(refs, engine.Ref{Ticket: cmd.Ticket.ID}, engine.Ref{Ticket: cmd.Ticket.ID, Stage: engine.Fold(cmd.Stage)})
	}
	return refs
}

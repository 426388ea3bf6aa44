package scenario

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// commands holds a blank command for each step that changes the workspace. A step's value is the
// command's JSON, unless readCommand knows a shorter form.
var commands = func() map[string]engine.Command {
	byName := map[string]engine.Command{"answer": engine.Answer{}}
	for _, command := range engine.Commands {
		byName[command.Name()] = command
	}
	return byName
}()

func readCommand(blank engine.Command, node yamlfile.Node) (engine.Command, error) {
	switch blank.(type) {
	case engine.Create, engine.Update:
		if node.IsList() {
			var batch engine.Put
			err := node.Decode(&batch.Tickets)
			return batch, err
		}
	case engine.Override:
		node = node.Without("actor") // so that a Temporal payload can be pasted
	}
	return engine.ReadCommand(blank, func(into any) error {
		switch c := into.(type) {
		case *engine.Apply:
			step := struct {
				*engine.Workspace
				Prune *bool `json:"prune"`
			}{&c.File, &c.Prune}
			return node.Decode(&step)
		case *engine.Activate:
			step := struct {
				*engine.Activate
				Ticket *string `json:"ticket"`
			}{c, &c.Ticket.ID}
			return node.Decode(&step)
		}
		if id := shortForm(into); id != nil && !node.IsMap() {
			return node.Decode(id)
		}
		return node.Decode(into)
	})
}

// shortForm returns the field of a command that a step may give alone, as in delete: t1.
func shortForm(command any) *string {
	switch c := command.(type) {
	case *engine.Delete:
		return &c.Ticket
	case *engine.Heartbeat:
		return &c.Person
	case *engine.Next:
		return &c.Person
	case *engine.Release:
		return &c.Person
	}
	return nil
}

// named returns the items that a command would make, and their tickets.
func named(cmd engine.Command) []engine.Ref {
	var refs []engine.Ref
	switch cmd := cmd.(type) {
	case engine.Create:
		refs = append(refs, engine.Ref{Ticket: cmd.ID})
	case engine.Update:
		refs = append(refs, engine.Ref{Ticket: cmd.ID})
	case engine.Put:
		for _, ticket := range cmd.Tickets {
			refs = append(refs, engine.Ref{Ticket: ticket.ID})
		}
	case engine.Activate:
		refs = append(refs, engine.Ref{Ticket: cmd.Ticket.ID}, engine.Ref{Ticket: cmd.Ticket.ID, Stage: engine.FoldStage(cmd.Stage)})
	}
	return refs
}

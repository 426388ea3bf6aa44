package simulate

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/allot/allot/engine"
)

// act does the next thing that is due.
func (r *run) act() {
	_, s, _ := r.upcoming()
	if s == nil {
		reply := *r.agenda.first()
		r.agenda.drop()
		r.apply(engine.Respond{Ref: reply.playback.ref, Person: reply.playback.offeredTo, Accept: reply.reply == accept})
		return
	}
	l := r.take(s)
	if s.action != put {
		r.apply(r.command(s, l))
		return
	}
	if s.cause != 0 && !l.done() && l.steps[l.next].cause == s.cause && l.steps[l.next].action == activate {
		// A pipeline's first stage brings its ticket with it, in one command.
		l.next++
		r.apply(r.activation(&l.steps[l.next-1], l, r.ticketOf(s, l)))
		return
	}
	// A batch settles once, so its tickets stay together where they still fall due together.
	r.batch = append(r.batch[:0], r.ticketOf(s, l))
	for cause := s.cause; cause != 0; {
		due, s, _ := r.upcoming()
		if s == nil || due > r.now || s.cause != cause || s.action != put {
			break
		}
		r.batch = append(r.batch, r.ticketOf(s, r.take(s)))
	}
	// The single commands cost the engine less than a batch of one.
	switch ticket := r.batch[0]; {
	case len(r.batch) == 1 && s.opens != nil:
		r.apply(engine.Create{Ticket: ticket})
	case len(r.batch) == 1 && !ticket.Type.Given:
		r.apply(engine.Update{Ticket: ticket})
	default:
		r.apply(engine.Put{Tickets: r.batch, Partial: true})
	}
}

func (r *run) ticketOf(s *step, l *playback) engine.Ticket {
	ticket := *s.changes
	retyped := ticket.Type.Given && l.typeID != ""
	ticket.ID, l.typeID = l.ref.Ticket, ticket.Type.Or(l.typeID)
	ticket.Fields.Value = r.fieldsOf(s, l)
	if retyped && r.values != nil { // the new type checks the values that the ticket already has, too
		stored, _ := r.board.Item(l.ref) // a deleted ticket has none
		fields := engine.Fields{}
		maps.Copy(fields, r.values(l.typeID, stored.Fields))
		given := slices.Collect(maps.Keys(ticket.Fields.Value))
		maps.DeleteFunc(fields, func(id string, _ any) bool { return has(given, id) })
		maps.Copy(fields, ticket.Fields.Value)
		ticket.Fields = engine.Set(fields)
	}
	return ticket
}

func (r *run) fieldsOf(s *step, l *playback) engine.Fields {
	if r.values == nil || len(s.changes.Fields.Value) == 0 {
		return s.changes.Fields.Value
	}
	return r.values(l.typeID, s.changes.Fields.Value)
}

func (r *run) activation(s *step, l *playback, ticket engine.Ticket) engine.Command {
	l.stages = append(l.stages, &playback{script: s.opens, ticket: l, last: l.last})
	return engine.Activate{Ticket: ticket, Stage: s.opens.ref.Stage, Fields: r.fieldsOf(s, l)}
}

// command returns a step's command, or nil if the step has lost its meaning in this run.
func (r *run) command(s *step, l *playback) engine.Command {
	if s.action == other {
		return s.command
	}
	if s.action == remove {
		return engine.Delete{Ticket: l.ref.Ticket}
	}
	if s.action == activate {
		return r.activation(s, l, engine.Ticket{ID: l.ref.Ticket})
	}
	switch {
	case !l.open:
		return nil
	case s.action == override:
		return engine.Override{Ref: l.ref, Assignee: s.assignee}
	case s.action == answer || s.action == handBack:
		return r.agentCommand(s, l)
	}
	return engine.End{Ref: l.ref, Cancel: s.action == cancel}
}

func (r *run) agentCommand(s *step, l *playback) engine.Command {
	work, err := r.board.Work(l.ref)
	if err != nil || work.Call == nil {
		return nil
	}
	if s.action == handBack {
		return engine.Answer{Ref: l.ref, Call: work.Call.ID, HandBack: "as recorded"}
	}
	return engine.Answer{Ref: l.ref, Call: work.Call.ID, Output: json.RawMessage(`"simulated"`)}
}

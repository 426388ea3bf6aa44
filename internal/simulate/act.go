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
	pb := r.take(s)
	if s.action == transfer {
		r.transfer(s, pb)
		return
	}
	if s.action != put {
		r.apply(r.command(s, pb))
		return
	}
	if s.cause != 0 && !pb.done() && pb.steps[pb.next].cause == s.cause && pb.steps[pb.next].action == activate {
		// A pipeline's first stage brings its ticket with it, in one command.
		pb.next++
		r.apply(r.activation(&pb.steps[pb.next-1], pb, r.ticketOf(s, pb)))
		return
	}
	// A batch settles once, so its tickets stay together where they still fall due together.
	r.batch = append(r.batch[:0], r.ticketOf(s, pb))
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

func (r *run) ticketOf(s *step, pb *playback) engine.Ticket {
	ticket := *s.changes
	retyped := ticket.Type.Given && pb.typeID != ""
	ticket.ID, pb.typeID, pb.status = pb.ref.Ticket, ticket.Type.Or(pb.typeID), ticket.Status.Or(pb.status)
	ticket.Fields.Value = r.fieldsOf(s, pb)
	if retyped && r.values != nil { // the run may have closed it with a status that only its old type has
		ticket.Status = engine.Set(pb.status)
	}
	if s.closed && ticket.Status.Has() && r.values != nil {
		ticket.Status.Value = closingStatus(typeOf(r.setup.Types, pb.typeID), ticket.Status.Value)
	}
	if retyped && r.values != nil { // the new type checks the values that the ticket already has, too
		stored, _ := r.board.Item(pb.ref) // a deleted ticket has none
		fields := engine.Fields{}
		maps.Copy(fields, r.values(pb.typeID, stored.Fields))
		given := slices.Collect(maps.Keys(ticket.Fields.Value))
		maps.DeleteFunc(fields, func(id string, _ any) bool { return has(given, id) })
		maps.Copy(fields, ticket.Fields.Value)
		ticket.Fields = engine.Set(fields)
	}
	return ticket
}

func (r *run) fieldsOf(s *step, pb *playback) engine.Fields {
	if r.values == nil || len(s.changes.Fields.Value) == 0 {
		return s.changes.Fields.Value
	}
	return r.values(pb.typeID, s.changes.Fields.Value)
}

func (r *run) activation(s *step, pb *playback, ticket engine.Ticket) engine.Command {
	pb.stages = append(pb.stages, &playback{script: s.opens, ticket: pb, last: pb.last})
	return engine.Activate{Ticket: ticket, Stage: s.opens.ref.Stage, Fields: r.fieldsOf(s, pb)}
}

// command returns a step's command, or nil if the step has lost its meaning in this run.
func (r *run) command(s *step, pb *playback) engine.Command {
	switch {
	case s.action == other:
		return s.command
	case s.action == remove:
		return engine.Delete{Ticket: pb.ref.Ticket}
	case s.action == activate:
		return r.activation(s, pb, engine.Ticket{ID: pb.ref.Ticket})
	case !pb.open:
		return nil
	case s.action == override && s.agent != "" && !r.hasAgent(s.agent):
		return nil // so the rules decide who does the work
	case s.action == override:
		return engine.Override{Ref: pb.ref, Assignee: s.assignee, Agent: s.agent}
	case s.action == answer || s.action == handBack:
		return r.agentCommand(s, pb)
	}
	return engine.End{Ref: pb.ref, Cancel: s.action == cancel}
}

func (r *run) hasAgent(id string) bool {
	return slices.ContainsFunc(r.board.Config().Agents, func(a engine.Agent) bool { return engine.Fold(a.ID) == engine.Fold(id) })
}

func (r *run) agentCommand(s *step, pb *playback) engine.Command {
	work, err := r.board.Work(pb.ref)
	if err != nil || work.Call == nil {
		return nil
	}
	if s.action == handBack {
		return engine.Answer{Ref: pb.ref, Call: work.Call.ID, HandBack: "as recorded"}
	}
	return engine.Answer{Ref: pb.ref, Call: work.Call.ID, Output: json.RawMessage(`"simulated"`)}
}

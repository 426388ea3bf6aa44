package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// Needs names the stored records that a command or a read uses beyond what a trimmed board holds. A ticket may have
// any number of stage instances, each with a large input and output, so there are several ways to ask for part of one.
type Needs struct {
	// Tickets are needed alone, Live with their open stages, and Whole with every stage instance.
	Tickets, Live, Whole []string
	// Outlines are needed with every stage instance, but not the bodies of those.
	Outlines []string
	// Stages are instances that are needed without their bodies, and Instances with. Their tickets must be asked for too.
	Stages, Instances []engine.Ref
	// Open asks for every open item.
	Open bool
	// Statuses asks for closed tickets.
	Statuses []ClosedStatus
}

// ClosedStatus names the closed tickets of one type that have one status.
type ClosedStatus struct {
	Type, Status string
	// Limit, unless it is 0, asks for only so many of them, in order of id. [Record.Unread] then counts the rest.
	Limit int
}

// Add makes n ask for all that another does, as well.
func (n *Needs) Add(more Needs) {
	n.Tickets, n.Live, n.Whole = append(n.Tickets, more.Tickets...), append(n.Live, more.Live...), append(n.Whole, more.Whole...)
	n.Outlines, n.Stages, n.Instances = append(n.Outlines, more.Outlines...), append(n.Stages, more.Stages...), append(n.Instances, more.Instances...)
	n.Open, n.Statuses = n.Open || more.Open, append(n.Statuses, more.Statuses...)
}

// TicketIDs returns the tickets of which anything is needed, but for Open and Statuses. It may repeat some.
func (n *Needs) TicketIDs() []string { return slices.Concat(n.Tickets, n.Live, n.Whole, n.Outlines) }

// Split divides the tickets that are needed into those that the board has, of which only the body has to be lent, and
// those that it lacks. Unless one of the latter is stored as closed, there is no more to lend. Otherwise ok is false.
func (b *Board) Split(needs Needs) (has, lacks []string, ok bool) {
	if needs.Open || len(needs.Statuses)+len(needs.Live)+len(needs.Whole)+len(needs.Outlines) > 0 ||
		slices.ContainsFunc(needs.Stages, func(ref engine.Ref) bool { return b.tickets[ref.Ticket] != nil }) {
		return nil, nil, false
	}
	for _, id := range needs.Tickets {
		if b.tickets[id] != nil {
			has = append(has, id)
		} else {
			lacks = append(lacks, id)
		}
	}
	return has, lacks, true
}

// ItemNeeds returns what it takes to have some items whole.
func ItemNeeds(refs ...engine.Ref) (needs Needs) {
	for _, ref := range refs {
		needs.Tickets = append(needs.Tickets, ref.Ticket)
		if ref.Stage != "" {
			needs.Stages, needs.Instances = append(needs.Stages, latestOf(ref)), append(needs.Instances, ref)
		}
	}
	return needs
}

func latestOf(ref engine.Ref) engine.Ref { return engine.Ref{Ticket: ref.Ticket, Stage: ref.Stage} }

// Needs names the stored records to Lend before the command is applied to a trimmed board. If the board is behind,
// the Restore that catches it up must bring the bodies of the open stages.
func (b *Board) Needs(command engine.Command) (needs Needs) {
	switch c := command.(type) {
	case Guarded:
		needs = b.Needs(c.Command)
		needs.Outlines = slices.Concat(needs.Tickets, needs.Live)
	case AsHolder:
		b.need(&needs, c.Ref)
		needs.Add(b.Needs(c.Command))
	case engine.Apply:
		return b.fileNeeds(c.File)
	case engine.Put:
		for _, ticket := range c.Tickets[:min(len(c.Tickets), engine.MaxBatch)] {
			b.need(&needs, engine.Ref{Ticket: ticket.ID})
		}
	case Sync:
		for _, issue := range c.Issues {
			b.need(&needs, engine.Ref{Ticket: issue.Ticket.ID})
		}
	case engine.Create:
		b.need(&needs, engine.Ref{Ticket: c.ID})
	case engine.Update:
		b.need(&needs, engine.Ref{Ticket: c.ID})
	case engine.Delete:
		b.need(&needs, engine.Ref{Ticket: c.Ticket})
	case engine.Activate:
		b.need(&needs, engine.Ref{Ticket: c.Ticket.ID, Stage: c.Stage})
	case engine.ItemCommand:
		b.need(&needs, c.Target())
		switch c.(type) {
		case engine.Answer, Mailed, Look: // these answer with an instance that may have ended
			needs.Instances = ItemNeeds(c.Target()).Instances
		}
	}
	return needs
}

// need adds an item that a command is about. It asks for a stage's latest instance too, since all share a workflow.
func (b *Board) need(needs *Needs, ref engine.Ref) {
	if ticket := b.tickets[ref.Ticket]; ticket != nil && ticket.hasOpenStage() {
		needs.Live = append(needs.Live, ref.Ticket)
	} else {
		needs.Tickets = append(needs.Tickets, ref.Ticket)
	}
	if ref.Stage != "" {
		needs.Stages = append(needs.Stages, latestOf(ref))
	}
	if ref.Stage != "" && ref.Instance != 0 {
		needs.Stages = append(needs.Stages, ref)
	}
}

package scheduler

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
)

// Stranded returns the open items whose holder has left, is away or is not in the ticket's group, oldest first.
// A holder is away if no rule that covers the item would now count them as at work.
func (b *Board) Stranded() []engine.Stranded {
	why := map[*item]string{}
	for _, p := range b.people {
		for it := range p.held {
			if says := b.awayFrom(it, p); says != "" {
				why[it] = says
			}
		}
	}
	stranded := make([]engine.Stranded, 0, len(why))
	for _, it := range slices.SortedFunc(maps.Keys(why), byArrival) {
		stranded = append(stranded, engine.Stranded{Ref: it.ref(), Person: it.Assignee, Why: why[it]})
	}
	return stranded
}

func (b *Board) awayFrom(it *item, p *person) (says string) {
	switch {
	case it.Assignee == "" || it.ticket.Test:
		return ""
	case !p.Active:
		return "has left"
	case p.duty.Off:
		return "is absent or on leave"
	case b.isOutsider(it, p):
		return "is not in " + it.Group
	}
	for _, r := range it.charge.rules {
		failed := b.plainLane(r).failed(p, "", availability)
		if failed == nil {
			return ""
		}
		says = failed.says(1)
	}
	return says
}

// isOutsider reports whether a ticket's holder is not in its group, and nothing put it there on purpose.
func (b *Board) isOutsider(it *item, p *person) bool {
	return !it.isStage() && it.Group != "" && !slices.Contains(p.Groups, it.Group) && it.peek().GuestIn != it.Group &&
		!b.broughtIn(it, p) && !slices.ContainsFunc(it.charge.rules, func(r *rule) bool { return b.drawsOn(r, it, p) })
}

// noteGuest is called when an override has given an item to a person, who may not be in its group.
func (b *Board) noteGuest(it *item, p *person) {
	if !it.isStage() && !slices.Contains(p.Groups, it.Group) {
		it.extra().GuestIn = it.Group
	}
}

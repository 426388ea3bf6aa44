package check

import (
	"cmp"
	"fmt"
	"slices"
)

func (w *workspace) changeHolder(it *item, e *Event) {
	holder, automatic := cmp.Or(e.Assignee, e.Agent), e.Kind == "assigned" && (e.How == "auto" || e.How == "fallback")
	switch {
	case e.Assignee != "" && e.Agent != "", it.holder != "" && (automatic || e.Previous == ""):
		w.found.add(Once, "event %d gives %v to %s, while %s holds it", e.Seq, it.Ref, holder, cmp.Or(it.holder, e.Agent))
	case e.Previous != it.holder:
		w.found.add(Recorded, "event %d takes %v from %s, and the last entry named %q", e.Seq, it.Ref, e.Previous, it.holder)
	case holder == it.holder:
		w.found.add(Recorded, "event %d changes the holder of %v from %q to the same", e.Seq, it.Ref, holder)
	case !automatic:
	case e.Agent != "":
		w.checkHandover(it, e)
	case it.offered == "":
		w.checkPick(it, e, w.person(holder))
	case it.offered != holder:
		w.found.add(Once, "event %d gives %v to %s, while it is on offer to %s", e.Seq, it.Ref, holder, it.offered)
	}

	// An agent never gets back what it has lost; a person may, once someone else has held it.
	it.lost = slices.DeleteFunc(it.lost, func(id string) bool { return w.agent(id) == nil })
	if e.Kind == "unassigned" && (e.How == "reclaimed" || e.How == "released" || e.How != "withdrawn" && w.agent(e.Previous) != nil) {
		it.lost = append(it.lost, e.Previous)
	}
	it.holder, it.offered, it.passed, it.holders = holder, "", nil, append(it.holders, holder)
	for _, r := range w.Rules {
		if like := r.likeWork(it); like != "" && it.open && e.Assignee != "" && (!it.ticket.Test || r.Prefer.Same == "stage") {
			w.lastHolder[like] = holder
		}
	}
}

// likeWork names the work that the rule's prefer takes to be like this item, if it has such a name.
func (r *rule) likeWork(it *item) string {
	stage, _ := it.stage()
	switch same := r.Prefer.Same; {
	case !r.hasType(it):
	case same == "stage":
		return fmt.Sprintln(it.Ticket, it.Stage)
	case same != "" && it.field(same) != nil:
		return fmt.Sprintln(stage, same, it.field(same))
	}
	return ""
}

// trackHold puts an item on the list of the person who holds it or is offered it, or takes it off.
func (w *workspace) trackHold(it *item, on bool) {
	id := cmp.Or(it.holder, it.offered)
	if id == "" || w.agent(id) != nil {
		return
	}
	p := w.person(id)
	if p.holds = slices.DeleteFunc(p.holds, func(held *item) bool { return held == it }); on && it.open {
		p.holds = append(p.holds, it)
	}
}

// load adds up the weight of the items that count.
func load(items []*item, counts func(*item) bool) (total int) {
	for _, it := range items {
		if !it.ticket.Test && counts(it) {
			total += it.weight()
		}
	}
	return total
}

package check

import (
	"cmp"
)

// checkTransfer judges the passing of an item to a colleague by the state just before it.
func (w *workspace) checkTransfer(it *item, e *Event, p *person) {
	rules := it.withASay()
	var filters []string
	for _, r := range rules {
		filter := w.unfit(r, it, p)
		if filter == "" {
			w.tellHolder(r, it, p)
			return
		}
		filters = append(filters, filter)
	}
	if len(rules) > 0 || !p.Active {
		w.found.add(Eligible, "event %d transfers %v to %s, who is inactive or fails the filters %q", e.Seq, it.Ref, p.ID, filters)
	}
}

// destination is where a transfer left an item.
type destination struct{ holder, group string }

// noteTransfer follows a transfer's events. One to a group has a second, without the note.
func (w *workspace) noteTransfer(it *item, e *Event) {
	w.lastTransfer = cmp.Or(e.Note, w.lastTransfer)
	w.transfers[w.lastTransfer] = destination{it.holder, it.ticket.Group}
}

// checkHandOvers checks that each transfer went where it was sent, and pairs each next with its pull.
func (w *workspace) checkHandOvers(e *Evidence, found *Violations) {
	unclaimed := map[Hold]int{}
	for _, pull := range w.pulls {
		unclaimed[pull]++
	}
	for _, ack := range e.Acks {
		if to, done := w.transfers[ack.Mark]; done && (to.holder != ack.Person || ack.Group != "" && to.group != ack.Group) {
			found.add(Durable, "%s sent %s to %q in %q, and it went to %q in %q", ack.Mark, ack.Ticket, ack.Person, ack.Group, to.holder, to.group)
		}
		if pull := (Hold{ack.Told.Item, ack.Person}); ack.Effect == Pulls && pull.Item.Ticket != "" {
			if unclaimed[pull]--; unclaimed[pull] < 0 {
				found.pend(Durable, "%s was told that %s pulled %v, which is not in the log", ack.Mark, pull.Holder, pull.Item)
			}
		}
	}
	for pull, extra := range unclaimed {
		if extra > 0 {
			found.add(Once, "%s pulled %v, and no next was answered with it", pull.Holder, pull.Item)
		}
	}
}

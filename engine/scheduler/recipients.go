package scheduler

import (
	"maps"
	"slices"
)

// indexMails lists the item under the digests that its mails name and the people whom the rest are to, and under no others.
func (b *Board) indexMails(it *item) {
	b.unindexMails(it)
	for _, mail := range it.peek().Mails {
		if mail.Digest != 0 {
			b.joinDigest(it, mail)
		} else {
			b.mailsTo.add(mail.To, it)
			it.rarely().mailsTo = append(it.rarely().mailsTo, mail.To)
		}
	}
}

func (b *Board) unindexMails(it *item) {
	if it.rare != nil {
		b.leaveDigests(it)
		b.mailsTo.remove(it.rare.mailsTo, it)
		it.rare.mailsTo = nil
	}
}

// noteRecipient is called when a person is activated, deactivated or removed.
func (b *Board) noteRecipient(p *person) { b.unsettled, b.recipients = true, append(b.recipients, p) }

// reviewRecipients drops the due mail of people who have left, and mails those who are back about what waits. No
// workflow is woken for a dropped mail, since each attempt at sending asks the board first.
func (b *Board) reviewRecipients() {
	if len(b.recipients) == 0 {
		return
	}
	var items []*item
	back := map[string]bool{}
	for _, p := range b.recipients {
		if back[p.ID] = p.Active; !p.Active {
			items = slices.AppendSeq(items, maps.Keys(b.mailsTo[p.ID]))
		}
	}
	for _, d := range b.digests {
		if !b.isActive(d.to) {
			items = slices.AppendSeq(items, maps.Keys(d.items))
		}
	}
	for _, it := range items {
		if b.dropMailToInactive(it) {
			b.save(it)
			b.placeAgain([]*item{it})
		}
	}
	for _, r := range b.rules {
		if slices.ContainsFunc(r.Notify, func(id string) bool { return back[id] }) {
			for _, it := range r.items.Values() {
				b.queueAnnouncement(it)
			}
		}
	}
}

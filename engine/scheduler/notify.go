package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// queueAnnouncement lists an item that may have to be announced after the settle.
func (b *Board) queueAnnouncement(it *item) {
	if it.WaitingSince == 0 {
		it.updated = false
	} else if !it.announcing {
		it.announcing, b.unsettled = true, true
		b.toAnnounce = append(b.toAnnounce, it)
	}
}

// announce logs why the items in toAnnounce wait, and adds the mails that are due. It runs after the settle, so
// that an item which is assigned at once is never said to have waited.
func (b *Board) announce() {
	b.toAnnounce = slices.DeleteFunc(b.toAnnounce, func(it *item) bool {
		it.announcing = false
		news := b.needsAnnouncing(it)
		it.updated = it.updated && news
		return !news
	})
	slices.SortFunc(b.toAnnounce, byArrival)
	for _, it := range b.toAnnounce {
		b.announceWait(it)
		it.updated = false
	}
}

func (b *Board) needsAnnouncing(it *item) bool {
	if it.WaitingSince == 0 || it.peek().Offered != "" {
		return false
	}
	return it.updated || it.Reason == "" || it.Reason == engine.ReasonNotYet || len(b.dueRecipients(it, false)) > 0 && !b.isMailHeld(it)
}

// isMailHeld reports whether an item with mail due is known to wait for its calendar. A review then has nothing to
// announce, or the timeline would depend on when a process that was behind came to an old timer.
func (b *Board) isMailHeld(it *item) bool {
	until := it.peek().MailHeldUntil
	return until > b.now && until == b.now.opens(b.escalation(it).notifier.hours)
}

// dueRecipients returns the active people who are due a mail. It leaves out those who were already mailed during this
// wait, unless again is set.
func (b *Board) dueRecipients(it *item, again bool) []string {
	r, x := b.escalation(it).notifier, it.peek()
	switch {
	case r == nil:
		return nil
	case x.Alarm != "":
	case !b.waited(it, r.hours, r.NotifyAfter):
		return nil
	case r.NotifyAfter == 0 && it.lastPlace().lane.rule.Pull && b.reason(it) == engine.ReasonAwaitingPull:
		return nil // people have had no time to pull it
	}
	again = again || it.updated && r.NotifyOn == engine.EachAttempt
	return filtered(r.Notify, func(id string) bool { return (again || !slices.Contains(x.Told, id)) && b.isActive(id) })
}

// holdMail reports whether mail about a waiting item has to wait for its rule's calendar to open. The recipients
// then count as not told, and the item is looked at again at the opening.
func (b *Board) holdMail(it *item, recipients []string) bool {
	if len(recipients) == 0 {
		return false
	}
	opens := b.now.opens(b.escalation(it).notifier.hours)
	if opens == b.now {
		return false
	}
	told := filtered(it.peek().Told, func(id string) bool { return !slices.Contains(recipients, id) })
	if x := it.extra(); len(told) < len(x.Told) || x.MailHeldUntil != opens {
		x.Told, x.MailHeldUntil = told, opens
		b.save(it)
		b.placeAgain([]*item{it})
	}
	return true
}

func heldMailDue(_ *Board, it *item) Instant { return it.peek().MailHeldUntil }

func releaseHeldMail(_ *Board, it *item) { it.Extra.MailHeldUntil = 0 }

func (b *Board) announceWait(it *item) {
	reason := b.reason(it)
	recipients := b.dueRecipients(it, it.updated && it.Reason != "" && reason != it.Reason)
	held := b.holdMail(it, recipients)
	if held {
		recipients = nil
	}
	if reason == it.Reason && len(recipients) == 0 {
		return
	}
	funnel := b.funnelOf(it)
	if reason != it.Reason {
		event := engine.Event{Kind: engine.EventWaiting, Actor: engine.System, Reason: reason, Funnel: funnel, Waited: b.waitSoFar(it)}
		if len(it.places) > 0 {
			event.Rule = it.lastPlace().lane.rule.ID
		}
		b.emit(it, event)
		it.Reason = reason
	}
	for _, id := range recipients {
		if !slices.Contains(it.peek().Told, id) {
			it.extra().Told = append(it.extra().Told, id)
		}
		b.addMail(it, b.people[engine.Fold(id)], Mail{To: id, Reason: reason, Funnel: funnel, Note: it.peek().Alarm})
	}
	if it.Extra != nil && !held {
		it.Extra.Alarm = ""
	}
	if len(recipients) > 0 && it.lastPlace().lane.untold != "" {
		b.placeAgain([]*item{it})
	}
	b.changed(it)
}

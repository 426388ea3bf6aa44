package scheduler

import (
	"fmt"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

const (
	mailsPerPeriod = 10
	mailPeriod     = engine.Duration(time.Minute)
	// maxDueMails bounds an item's record while the mail server is away. The oldest are dropped.
	maxDueMails = 100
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
	return it.updated || it.Reason == "" || it.Reason == engine.ReasonNotYet || len(b.dueRecipients(it, false)) > 0
}

// dueRecipients returns the active people who are due a mail. It leaves out those who were already mailed during this
// wait, unless again is set.
func (b *Board) dueRecipients(it *item, again bool) []string {
	r, x := b.escalation(it).notifier, it.peek()
	if r == nil || x.Alarm == "" && !b.waited(it, r.NotifyAfter) {
		return nil
	}
	again = again || it.updated && r.NotifyOn == engine.EachAttempt
	return slices.DeleteFunc(slices.Clone(r.Notify), func(id string) bool { return !again && slices.Contains(x.Told, id) || !b.isActive(id) })
}

// noteRecipient is called when a person is activated, deactivated or removed. Reviewing recipients reads every
// open item, so it asks for that only if the person has had mail or a rule notifies them.
func (b *Board) noteRecipient(p *person) {
	if p.MailCount > 0 || slices.ContainsFunc(b.rules, func(r *rule) bool { return slices.Contains(r.Notify, p.ID) }) {
		b.unsettled, b.recipientsChanged = true, true
	}
}

// reviewRecipients drops the due mail of people who have left, and mails those who are back about what waits. No
// workflow is woken for a dropped mail, since each attempt at sending asks the board first.
func (b *Board) reviewRecipients() {
	for it := range b.openItems {
		if b.dropMailToInactive(it) {
			b.save(it)
			b.leaveDigests(it)
			b.joinDigests(it)
		}
		b.queueAnnouncement(it)
	}
}

// dropMailToInactive reports whether the item had mail for someone inactive or removed. They then
// count as not told.
func (b *Board) dropMailToInactive(it *item) (dropped bool) {
	x := it.peek()
	var kept []Mail
	for _, mail := range x.Mails {
		if b.isActive(mail.To) {
			kept = append(kept, mail)
		} else {
			x.Told, dropped = slices.DeleteFunc(x.Told, func(id string) bool { return id == mail.To }), true
		}
	}
	if dropped {
		x.Mails = kept
	}
	return dropped
}

func (b *Board) announceWait(it *item) {
	reason := b.reason(it)
	recipients := b.dueRecipients(it, it.updated && it.Reason != "" && reason != it.Reason)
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
		b.addMail(it, b.people[engine.Fold(id)], Mail{To: id, Reason: reason, Funnel: funnel, Note: it.peek().Alarm})
	}
	if it.Extra != nil {
		it.Extra.Alarm = ""
	}
	b.changed(it)
}

// addMail adds a due mail to the item. Past mailsPerPeriod, the mail goes into the person's digest instead.
func (b *Board) addMail(it *item, p *person, mail Mail) {
	x := it.extra()
	if !slices.Contains(x.Told, p.ID) {
		x.Told = append(x.Told, p.ID)
	}
	if recent := since(p.Mailed, b.now.add(-mailPeriod)); len(recent) < mailsPerPeriod {
		p.Mailed = append(recent, b.now)
		mail.ID = b.mailID(p)
	} else {
		mail.ID, mail.Digest = b.digestFor(p)
		x.Mails = slices.DeleteFunc(x.Mails, func(m Mail) bool { return m.ID == mail.ID })
	}
	x.Mails = append(x.Mails[max(len(x.Mails)+1-maxDueMails, 0):], mail)
	b.leaveDigests(it)
	b.joinDigests(it)
}

// mailID returns a unique id. A person's MailCount only rises, and if they are removed and added again, seq has
// risen.
func (b *Board) mailID(p *person) string {
	p.MailCount++
	b.savePerson(p)
	return fmt.Sprintf("%d-%d-%x", b.seq, p.MailCount, hash(p.key)[:6])
}

// since returns a copy of the times after the given one.
func since(times []Instant, after Instant) []Instant {
	return slices.DeleteFunc(slices.Clone(times), func(t Instant) bool { return t <= after })
}

func (it *item) dueMails() []Mail {
	var due []Mail
	for _, mail := range it.peek().Mails {
		if mail.Digest == 0 {
			due = append(due, mail)
		}
	}
	return due
}

func (b *Board) mailed(c Mailed) (answer, error) {
	event := engine.Event{Kind: engine.EventNotified, Actor: engine.System}
	if c.Failure != "" {
		event.Kind, event.Note = engine.EventNotifyFailed, show.Note(c.Failure)
	}
	var items []*item
	if c.Ticket == "" {
		event.How, items = engine.HowDigest, b.digests[c.ID].inOrder()
	} else if it, err := b.lookUp(c.Ref); err == nil {
		items = []*item{it}
	}
	for _, it := range items {
		i := slices.IndexFunc(it.peek().Mails, func(m Mail) bool { return m.ID == c.ID })
		if i < 0 {
			continue
		}
		mail := it.Extra.Mails[i]
		if it.Extra.Mails = slices.Delete(it.Extra.Mails, i, i+1); len(it.Extra.Mails) == 0 {
			it.Extra.Mails = nil
		}
		event.Person, event.Reason, event.Funnel = mail.To, mail.Reason, mail.Funnel
		b.emit(it, event)
		b.save(it)
		b.leaveDigests(it)
		b.joinDigests(it)
	}
	return noAnswer, nil
}

// Mailed records that a mail was sent or, with a Failure, refused for good. Without a Ref, the
// mail is a digest. A repeat changes nothing.
type Mailed struct {
	engine.Ref
	ID      string
	Failure string
}

func (Mailed) Name() string { return "mailed" }
func (Mailed) Check() error { return nil }

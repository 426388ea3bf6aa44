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

// Mail is a due mail about one item.
type Mail struct {
	// ID is unique in the workspace, and the same on every attempt.
	ID string `json:"id"`
	To string `json:"to"`
	// About is the kind of event that it tells of: assigned, offered, sla_warning or sla_breached. It is blank
	// for an item that nobody can take.
	About engine.EventKind `json:"about,omitzero"`
	SLA   string           `json:"sla,omitzero"`
	DueAt Instant          `json:"due_at,omitzero"`

	Reason engine.Reason `json:"reason"`
	Funnel string        `json:"funnel,omitzero"`
	// Note says what an agent did, when that is the cause of the mail.
	Note string `json:"note,omitzero"`
	// Digest is when the digest that carries it is due, if it is not sent alone.
	Digest Instant `json:"digest,omitzero"`
}

const aboutWait engine.EventKind = ""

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

// mailIfReachable adds a mail for someone who is active and has an address.
func (b *Board) mailIfReachable(it *item, id string, mail Mail) {
	if p := b.people[engine.Fold(id)]; p != nil && p.Active && p.Email != "" {
		mail.To = p.ID
		b.addMail(it, p, mail)
	}
}

// tellHolder mails the person whom a rule has just given or offered an item, if the rule says so. An offer would
// not last until a closed calendar opens, so only the mail about an assignment waits for that.
func (b *Board) tellHolder(it *item, r *rule) {
	switch {
	case !r.NotifyHolder:
	case it.Assignee == "":
		b.mailIfReachable(it, it.Extra.Offered, Mail{About: engine.EventOffered})
	case b.now.opens(r.hours) > b.now:
		it.extra().MailRule = r.ID
	default:
		b.mailIfReachable(it, it.Assignee, Mail{About: engine.EventAssigned})
	}
}

func holderMailDue(b *Board, it *item) Instant {
	if it.peek().MailRule == "" {
		return 0
	}
	if r := b.ruleOf[engine.Fold(it.Extra.MailRule)]; r != nil && r.NotifyHolder {
		return b.now.opens(r.hours)
	}
	return b.now
}

func mailHolder(b *Board, it *item) {
	r := b.ruleOf[engine.Fold(it.Extra.MailRule)]
	if it.Extra.MailRule = ""; r != nil {
		b.tellHolder(it, r)
	}
}

// addMail adds a due mail to the item. Past mailsPerPeriod, the mail goes into the person's digest instead.
func (b *Board) addMail(it *item, p *person, mail Mail) {
	x := it.extra()
	if recent := since(p.Mailed, b.now.add(-mailPeriod)); len(recent) < mailsPerPeriod {
		p.Mailed = append(recent, b.now)
		mail.ID = b.mailID(p)
	} else {
		mail.ID, mail.Digest = b.digestFor(p)
		x.Mails = slices.DeleteFunc(x.Mails, func(m Mail) bool { return m.ID == mail.ID && m.About == mail.About && m.SLA == mail.SLA })
	}
	x.Mails = append(x.Mails[max(len(x.Mails)+1-maxDueMails, 0):], mail)
	b.indexMails(it)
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
		sent := filtered(it.peek().Mails, func(m Mail) bool { return m.ID == c.ID }) // a digest can stand for several
		if len(sent) == 0 {
			continue
		}
		it.Extra.Mails = filtered(it.Extra.Mails, func(m Mail) bool { return m.ID != c.ID })
		for _, mail := range sent {
			event.Person, event.Reason, event.Funnel, event.SLA = mail.To, mail.Reason, mail.Funnel, mail.SLA
			b.emit(it, event)
		}
		b.save(it)
		b.indexMails(it)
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

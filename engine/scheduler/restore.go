package scheduler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unique"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
	"github.com/allot/allot/engine/validate"
)

// ErrLoadAgain says that a board cannot take over another configuration, or not quickly. It is then of no further use.
var ErrLoadAgain = errors.New("the configuration has changed too much for the board to follow")

// maxFollowed is the most items that Restore places again for another configuration.
const maxFollowed = 20_000

// Restore brings the board up to stored state, without events. A snapshot may come in parts; only
// the first may carry Config.
func (b *Board) Restore(s Snapshot) error {
	b.seq, b.now = s.Seq, max(b.now, s.Now)
	items := make([]*item, 0, len(s.Items))
	if s.Config != nil {
		change := b.changeTo(validate.Repaired(*s.Config))
		if len(change.reread) > 0 || len(change.items) > maxFollowed {
			return ErrLoadAgain
		}
		b.reconfigure(change)
		items = append(items, change.items...)
	}
	before := len(b.everyone)
	for _, record := range s.People {
		if p := b.people[engine.Fold(record.ID)]; p != nil && p.AbsentSince != record.State.AbsentSince {
			items = append(items, p.items()...) // their deadlines follow their holder's absence
		}
		if err := b.restorePerson(record); err != nil {
			return err
		}
	}
	people, due := b.popDueTimers()
	items = append(items, due...)
	for _, p := range people {
		b.refresh(p)
	}
	items = append(items, b.naming(b.everyone[before:])...)
	for _, memo := range s.Memos {
		items = append(items, b.setMemo(memo)...)
	}
	for _, record := range s.Items {
		it := b.findOrAdd(record)
		if it == nil {
			return fmt.Errorf("stage %s is stored without its ticket", record.Ref)
		}
		b.unplace(it)
		it.State, it.body = interned(record.State), record.Body
		b.readValues(it)
		b.dropMailToInactive(it) // an earlier version may have left some due
		items = append(append(items, it), it.stages...)
	}
	b.placeAgain(items)
	for _, it := range items {
		b.recount(it.ticket)
	}
	b.assumeSettled()
	return nil
}

func (b *Board) restorePerson(record PersonRecord) error {
	p := b.people[engine.Fold(record.ID)]
	if record.Removed {
		if p != nil && p.ID == record.ID {
			b.removePerson(p)
		}
		return nil
	}
	if _, err := roster.Zone(record.Profile.Timezone); err != nil {
		return fmt.Errorf("person %s: %w", record.ID, err)
	}
	if p == nil {
		p = b.addPerson(record.ID)
	}
	profile := *record.Profile
	if p.PersonState = record.State; p.Status != (Status{}) {
		profile.Presence, profile.Ready = p.Status.Presence, p.Status.Ready
	}
	b.setProfile(p, profile)
	return nil
}

// Lend puts whole records on a trimmed board until the next Trim. They must be of the board's own revision.
func (b *Board) Lend(records []Record) {
	for _, record := range records {
		if it := b.findOrAdd(record); it != nil {
			it.body = cmp.Or(record.Body, it.body) // a stage may come twice, once without
		}
		if record.Unread > 0 {
			b.unread = append(b.unread, unread{record.State.Type, record.State.Status, record.Unread})
		}
	}
}

// unread is a number of closed tickets that the store counted in place of lending them.
type unread struct {
	typeID, status string
	count          int
}

// findOrAdd finds or adds the item of a record.
func (b *Board) findOrAdd(record Record) *item {
	ticket := b.tickets[record.Ticket]
	it := ticket
	switch {
	case record.Stage == "" && ticket == nil:
		it = b.addTicket(record.Ticket)
		it.State = record.State
	case ticket == nil:
		return nil
	case record.Stage != "":
		if it = ticket.instanceOf(record.Stage, record.Instance); it == nil {
			it = ticket.addStage(record.Stage, record.Instance)
			it.State = record.State
			if last := len(ticket.stages) - 1; last > 0 && ticket.stages[last-1].Arrival > it.Arrival {
				at, _ := slices.BinarySearchFunc(ticket.stages[:last], it, byArrival)
				ticket.stages = slices.Insert(ticket.stages[:last], at, it)
			}
		}
	}
	b.lent = append(b.lent, it)
	return it
}

func interned(s State) State {
	for _, name := range [...]*string{&s.Type, &s.Group, &s.Status, (*string)(&s.Reason)} {
		*name = unique.Make(*name).Value()
	}
	return s
}

// Trim drops the closed items and the bodies that were lent, restored or last flushed, so that
// memory grows only with the open items and the fields that rules use. Call it after every Flush.
func (b *Board) Trim() {
	for _, it := range slices.Concat(b.lent, b.flushed) {
		it.body = nil
		switch {
		case it.Open:
		case it.isStage():
			it.ticket.stages = slices.DeleteFunc(it.ticket.stages, func(s *item) bool { return s == it })
		default:
			delete(b.tickets, it.id)
		}
	}
	b.lent, b.flushed, b.unread = nil, nil, nil
}

// Forget drops a closed ticket from a board that is not trimmed.
func (b *Board) Forget(ticket string) {
	if it := b.tickets[ticket]; it != nil && !it.Open {
		delete(b.tickets, ticket)
	}
}

func byArrival(a, b *item) int { return cmp.Compare(a.Arrival, b.Arrival) }

package scheduler

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// journal collects what commands have done since the last Flush.
type journal struct {
	sender Sender
	cause  int64

	events         []engine.Event
	savedItems     []*item
	savedPeople    []*person
	savedMemos     map[string]bool
	savedConfig    bool
	wakeClock      bool
	wakeConnectors bool
	hadWebhooks    bool // before a change of configuration

	// flushed and lent are the items that Trim has to visit.
	flushed, lent []*item
	unread        []unread
}

// pending is what the journal has noted about an item.
type pending struct{ listed, added, state, body, wake bool }

// emit logs an event, by default as the sender's, and returns its seq. The item may be nil.
func (b *Board) emit(it *item, e engine.Event) int64 {
	b.seq++
	if b.cause == 0 {
		b.cause = b.seq
	}
	e.Seq, e.Cause, e.At = b.seq, b.cause, b.now.Time()
	if e.Actor == "" {
		e.Actor = b.sender.Actor
	}
	if it != nil {
		e.Ticket, e.Stage, e.Instance = it.id, it.stage, it.instance
		if !it.orphaned() {
			e.Audience = it.ticket.Subscribers
		}
	}
	b.events = append(b.events, e)
	return b.seq
}

func (b *Board) markPending(it *item) *pending {
	if !it.pending.listed {
		it.pending.listed = true
		b.savedItems = append(b.savedItems, it)
	}
	return &it.pending
}

// save marks the item to be stored, without waking its workflow.
func (b *Board) save(it *item) { b.markPending(it).state = true }

// changed marks the item to be stored, and wakes its workflow unless that workflow sent the command.
func (b *Board) changed(it *item) {
	b.save(it)
	own := b.sender.Workflow
	if own.Ticket != it.id || engine.FoldStage(own.Stage) != it.stage || own.Instance != 0 && own.Instance != it.instance {
		it.pending.wake = true
	}
}

func (b *Board) savePerson(p *person) {
	if !p.saved {
		p.saved = true
		b.savedPeople = append(b.savedPeople, p)
	}
}

// Flush returns all that commands have done since the last Flush. Its records share memory with
// the board, and are valid until the next Apply.
func (b *Board) Flush() Changes {
	c := Changes{
		Snapshot: Snapshot{Seq: b.seq, Now: b.now, Items: make([]Record, 0, len(b.savedItems))},
		Events:   b.events, Wakes: wakes(b.savedItems), Waiting: b.totals[totalWaiting],
		WakeClock: b.wakeClock, WakeConnectors: b.wakeConnectors, WakeWebhooks: b.hadWebhooks || len(b.events) > 0 && len(b.Spec.Webhooks) > 0,
	}
	if b.savedConfig {
		c.Config = new(b.Spec)
	}
	for _, p := range b.savedPeople {
		if current := b.people[p.key]; current == nil || current == p || current.ID != p.ID {
			c.People = append(c.People, p.record(current != p))
		}
	}
	for key := range b.savedMemos {
		c.Memos = append(c.Memos, cmp.Or(b.memos[key], Memo{Key: key}))
	}
	for _, it := range b.savedItems {
		if it.Extra != nil && reflect.ValueOf(it.Extra).Elem().IsZero() {
			it.Extra = nil
		}
		if it.pending.state {
			record := Record{Ref: it.ref(), State: it.State, New: it.pending.added}
			if it.pending.body {
				record.Body = it.body
			}
			c.Items = append(c.Items, record)
		}
	}
	b.markStored()
	b.journal = journal{flushed: b.savedItems, lent: b.lent}
	return c
}

func (b *Board) markStored() {
	for _, p := range b.savedPeople {
		p.saved, p.edited = false, false
	}
	for _, it := range b.savedItems {
		it.pending = pending{}
	}
}

// Drain is Flush for a board that nothing stores. It returns only the events, which are valid until
// the next Apply, and allocates nothing.
func (b *Board) Drain() []engine.Event {
	b.markStored()
	events := b.events
	b.journal = journal{events: events[:0], savedItems: b.savedItems[:0], savedPeople: b.savedPeople[:0]}
	return events
}

// wakes returns one Wake for each workflow. All the instances of a stage share one workflow id.
func wakes(items []*item) []Wake {
	all := make([]Wake, 0, len(items))
	stages := map[*item]int{}
	for _, it := range items {
		if !it.pending.wake {
			continue
		}
		latest, fresh := it, it.pending.added && it.instance <= 1
		if it.isStage() {
			latest = it.ticket.instanceOf(it.stage, 0)
			if i, seen := stages[latest]; seen {
				all[i].Fresh = all[i].Fresh || fresh
				continue
			}
			stages[latest] = len(all)
		}
		wake := Wake{Ticket: it.id, Stage: it.stage, Open: latest.Open, Fresh: fresh, Attached: latest.Attached, Due: len(latest.dueMails()) > 0}
		if latest.peek().Call != 0 {
			wake.Due, wake.Agent = true, latest.Agent
		}
		all = append(all, wake)
	}
	return slices.DeleteFunc(all, func(w Wake) bool { return w.Fresh && !w.Open && !w.Attached })
}

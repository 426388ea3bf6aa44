package scheduler

import (
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

const digestSample = 20

// digest indexes the items whose mails name it. It has no record of its own, so an item that gets
// a holder drops out of it, and one that loses all its items is never sent.
type digest struct {
	id, to string
	due    Instant
	items  map[*item]bool
}

// digestFor returns the person's digest that is not yet due, or a new one.
func (b *Board) digestFor(p *person) (id string, due Instant) {
	for _, d := range b.digests {
		if d.to == p.ID && d.due > b.now {
			return d.id, d.due
		}
	}
	return b.mailID(p), b.now.add(mailPeriod)
}

func (b *Board) joinDigests(it *item) {
	for _, mail := range it.peek().Mails {
		if mail.Digest == 0 {
			continue
		}
		if b.digests[mail.ID] == nil {
			b.digests[mail.ID] = &digest{id: mail.ID, to: mail.To, due: mail.Digest, items: map[*item]bool{}}
		}
		b.digests[mail.ID].items[it] = true
		it.digests = append(it.digests, b.digests[mail.ID])
	}
}

func (b *Board) leaveDigests(it *item) {
	for _, d := range it.digests {
		if delete(d.items, it); len(d.items) == 0 {
			delete(b.digests, d.id)
		}
	}
	it.digests = nil
}

func (d *digest) inOrder() []*item {
	if d == nil {
		return nil
	}
	return slices.SortedFunc(maps.Keys(d.items), byArrival)
}

// Digests returns the digests that are due.
func (b *Board) Digests() []Digest {
	var due []Digest
	for _, d := range b.digests {
		if d.due <= b.now {
			items := d.inOrder()
			due = append(due, Digest{ID: d.id, To: d.to, Count: len(items), Items: refs(items[:min(len(items), digestSample)])})
		}
	}
	slices.SortFunc(due, func(a, b Digest) int { return strings.Compare(a.ID, b.ID) })
	return due
}

// Digest is one due mail in place of many.
type Digest struct {
	ID string `json:"id"`
	To string `json:"to"`
	// Count is how many items it is about. Items holds the oldest 20 of them.
	Count int          `json:"count"`
	Items []engine.Ref `json:"items"`
}

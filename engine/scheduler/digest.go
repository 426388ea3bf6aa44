package scheduler

import (
	"cmp"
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
	items  map[*item]engine.EventKind // what is said of each: a breach, or else the latest news but its wait
}

// digestFor returns the person's digest that is not yet due, or a new one.
func (b *Board) digestFor(p *person) (id string, due Instant) {
	if d := b.latestDigests[p.ID]; d != nil && d.due > b.now {
		return d.id, d.due
	}
	return b.mailID(p), b.now.add(mailPeriod)
}

// joinDigest puts the item in the digest that one of its mails names.
func (b *Board) joinDigest(it *item, mail Mail) {
	d := b.digests[mail.ID]
	if d == nil {
		d = &digest{id: mail.ID, to: mail.To, due: mail.Digest, items: map[*item]engine.EventKind{}}
		b.digests[d.id] = d
		b.digestTimes.add(d.due, 1)
		if latest := b.latestDigests[d.to]; latest == nil || latest.due < d.due {
			b.latestDigests[d.to] = d
		}
	}
	about, joined := d.items[it]
	if !joined {
		rare := it.rarely()
		rare.digests = append(rare.digests, d)
	}
	if about != engine.EventSLABreached {
		d.items[it] = cmp.Or(mail.About, about)
	}
}

func (b *Board) leaveDigests(it *item) {
	for _, d := range it.rare.digests {
		if delete(d.items, it); len(d.items) == 0 {
			delete(b.digests, d.id)
			b.digestTimes.add(d.due, -1)
			if b.latestDigests[d.to] == d {
				delete(b.latestDigests, d.to)
			}
		}
	}
	it.rare.digests = nil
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
			due = append(due, d.sample())
		}
	}
	slices.SortFunc(due, func(a, b Digest) int { return strings.Compare(a.ID, b.ID) })
	return due
}

func (d *digest) sample() Digest {
	sample := Digest{ID: d.id, To: d.to, Count: len(d.items)}
	for _, it := range d.inOrder() {
		if sample.Mixed = sample.Mixed || d.items[it] != ""; len(sample.Items) < digestSample {
			sample.Items, sample.About = append(sample.Items, it.ref()), append(sample.About, d.items[it])
		}
	}
	return sample
}

// Digest is one due mail in place of many.
type Digest struct {
	ID string `json:"id"`
	To string `json:"to"`
	// Count is how many items it is about. Items holds the oldest 20 of them.
	Count int          `json:"count"`
	Items []engine.Ref `json:"items"`
	// About has the Mail.About of each of Items. Mixed is set if any item's mail is about more than its wait.
	About []engine.EventKind `json:"about"`
	Mixed bool               `json:"mixed,omitzero"`
}

package scheduler

import (
	"slices"

	"github.com/allot/allot/engine"
)

// review updates an item's offer, deadlines and wait after a change to it, its holder or the time, and then puts
// it back in the index.
func (b *Board) review(it *item) {
	b.unplace(it)
	if it.Open {
		b.checkOffer(it)
		b.checkHolder(it)
		b.updateClocks(it)
		b.fireDeadlines(it)
	}
	switch waits := !it.held() && b.exempt(it) == ""; {
	case waits && it.WaitingSince == 0:
		it.WaitingSince = b.now
		b.changed(it)
	case !waits && it.WaitingSince != 0:
		it.stopWaiting()
		b.changed(it)
	}
	b.place(it)
	b.queueAnnouncement(it)
}

// reviewEach reviews items in order of arrival, so that their events have the same order on every board.
func (b *Board) reviewEach(items []*item) {
	slices.SortFunc(items, byArrival)
	for _, it := range slices.Compact(items) {
		b.review(it)
	}
}

// reviewAll reviews a ticket and its open stages.
func (b *Board) reviewAll(ticket *item) {
	b.review(ticket)
	for _, stage := range ticket.stages {
		if stage.Open {
			b.review(stage)
		}
	}
}

// waitSoFar returns how long the item has been waiting.
func (b *Board) waitSoFar(it *item) engine.Duration {
	if it.WaitingSince == 0 {
		return 0
	}
	return engine.Duration(b.now.Time().Sub(it.WaitingSince.Time()))
}

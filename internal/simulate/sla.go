package simulate

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
)

// countSLAs counts the clocks that an event decides.
func (t *tally) countSLAs(now micros, e *engine.Event) {
	if now < t.from {
		return
	}
	if e.Kind == engine.EventSLABreached {
		entryOf(t.slas, e.SLA).Missed++
	}
	for _, id := range e.Met {
		entryOf(t.slas, id).Met++
	}
}

// countOpenClocks empties the board, so it comes last. Deleting a ticket names the clocks that it and
// its stages have not missed, at far less cost than explaining each item.
func (t *tally) countOpenClocks(playbacks []*playback) {
	slas := t.board.Config().SLAs
	if len(slas) == 0 {
		return
	}
	for _, sla := range slas {
		entryOf(t.slas, sla.ID)
	}
	for _, pb := range playbacks {
		if !pb.open || pb != pb.ticket {
			continue
		}
		_, _ = t.board.Apply(engine.Delete{Ticket: pb.ref.Ticket}, sender, t.board.Now()) // an open ticket is never refused
		for _, e := range t.board.Drain() {
			for _, id := range e.Met {
				entryOf(t.slas, id).Open++
			}
		}
	}
}

func (t *tally) attainment() (all Attainment, each []SLAAttainment) {
	for _, id := range slices.Sorted(maps.Keys(t.slas)) {
		a := t.slas[id]
		all.Met, all.Missed, all.Open = all.Met+a.Met, all.Missed+a.Missed, all.Open+a.Open
		each = append(each, SLAAttainment{id, a.withShare()})
	}
	return all.withShare(), each
}

func (a Attainment) withShare() Attainment {
	if decided := a.Met + a.Missed; decided > 0 {
		a.Share = new(float64(a.Met) / float64(decided))
	}
	return a
}

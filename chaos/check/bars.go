package check

import (
	"slices"
	"time"
)

// bars say who may not have an item again yet. They end when its holder changes.
type bars struct {
	released   []string
	takenFrom  string
	takenUntil time.Time
	deputyOf   string // whose deputy goes first
}

// rotation bars those who did not deal with an item, until it has waited for rest, is given by hand or closes.
type rotation struct {
	ignored []string
	rest    time.Duration
}

func (r *rotation) ignore(id string, rest time.Duration) {
	r.ignored, r.rest = append(r.ignored, id), rest
}

func (w *workspace) barred(it *item, p *person) bool {
	return slices.Contains(it.released, p.ID) || slices.Contains(it.ignored, p.ID) || it.takenFrom == p.ID && w.now.Before(it.takenUntil)
}

// endRests is called when time has passed.
func (w *workspace) endRests() {
	for _, it := range w.open {
		w.endRest(it)
	}
}

// endRest is also called on each review, since a change to what covers an item can end its rest.
func (w *workspace) endRest(it *item) {
	if len(it.ignored) > 0 && !it.since.IsZero() && w.now.Sub(it.since) >= it.rest && !slices.ContainsFunc(it.rules, func(r *rule) bool {
		return r.After.Duration > 0 && w.now.Sub(w.calendar(r.Calendar).add(it.since, r.After.Duration)) < time.Second
	}) {
		it.ignored = nil
	}
}

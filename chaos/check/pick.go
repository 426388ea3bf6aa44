package check

import "cmp"

// checkChoice judges whom a rule chose among those who could take the item. It follows deputies and least-loaded,
// and not whose turn it is.
func (w *workspace) checkChoice(r *rule, it *item, e *Event, p *person) {
	if deputy := w.deputy(it.deputyOf); deputy == p {
		w.count("pick of a deputy", true)
		return
	} else if deputy != nil && w.canTake(r, it, deputy) {
		w.found.add(Chosen, "event %d hands %v to %s, though the deputy %s goes first", e.Seq, it.Ref, p.ID, deputy.ID)
	}
	if p == w.preferred(r, it) || r.Pick != "least-loaded" && (r.Pick != "" || r.Stage != "") {
		return
	}
	busy := func(p *person) float64 { return float64(p.loadUnder(r)) / cmp.Or(p.Share, 1) }
	for _, other := range w.people {
		if other == p || !w.canTake(r, it, other) {
			continue
		}
		if busy(other) < busy(p) {
			w.found.add(Chosen, "event %d hands %v to %s, though %s has less for their share", e.Seq, it.Ref, p.ID, other.ID)
		}
		w.count("pick by share", other.Share != p.Share && other.loadUnder(r) > 0)
	}
}

// deputy returns a person's deputy, or nil.
func (w *workspace) deputy(id string) *person {
	if id == "" || w.person(id).Deputy == "" {
		return nil
	}
	return w.person(w.person(id).Deputy)
}

// preferred returns the last holder of like work, or their deputy while they are absent, or nil.
func (w *workspace) preferred(r *rule, it *item) *person {
	id := w.lastHolder[r.likeWork(it)]
	if id == "" {
		return nil
	}
	if deputy := w.deputy(id); deputy != nil && w.absent(w.person(id)) {
		return deputy
	}
	return w.person(id)
}

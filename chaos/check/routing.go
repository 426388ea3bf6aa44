package check

import "slices"

// decider returns the rule that an automatic decision names, if the item stands in its queue.
func (w *workspace) decider(it *item, e *Event) *rule {
	i := slices.IndexFunc(w.Rules, func(r *rule) bool { return r.ID == e.Rule && w.queued(r, it) })
	if i < 0 {
		w.found.add(Eligible, "event %d hands out %v under %q, in whose queue it does not stand", e.Seq, it.Ref, e.Rule)
		return nil
	}
	return w.Rules[i]
}

// checkPick judges an automatic assignment, an offer or a pull by the state just before it.
func (w *workspace) checkPick(it *item, e *Event, p *person) {
	r := w.decider(it, e)
	if r == nil {
		return
	}
	if filter := w.fails(r, it, p); filter != "" {
		w.found.add(Eligible, "event %d hands %v to %s, who fails the %s filter of %s", e.Seq, it.Ref, p.ID, filter, r.ID)
	}
	if offers := r.Offer.Duration > 0; offers != (e.Kind == "offered") {
		w.found.add(Eligible, "event %d is %s, and %s has an offer of %v", e.Seq, e.Kind, r.ID, r.Offer)
	}
	if r.Pull != (e.How == "pull") {
		w.found.add(Eligible, "event %d hands out %v by %s, and %s has pull: %v", e.Seq, it.Ref, e.How, r.ID, r.Pull)
	}
	for _, earlier := range w.Rules[:slices.Index(w.Rules, r)+1] {
		for _, other := range w.open {
			if earlier.Pull == r.Pull && w.queued(earlier, other) && (earlier != r || r.ahead(other, it)) && w.canTake(earlier, other, p) {
				w.found.add(InOrder, "event %d hands %v to %s under %s, though %v comes first under %s", e.Seq, it.Ref, p.ID, r.ID, other.Ref, earlier.ID)
			}
		}
	}
	if r.Pull {
		w.pulls = append(w.pulls, Hold{it.Ref, p.ID})
	} else {
		w.checkChoice(r, it, e, p)
	}
	if e.Kind == "assigned" {
		w.tellHolder(r, it, p)
	}
	w.countPick(r, it, p)
	p.given[r.ID] = append(p.given[r.ID], w.now)
}

// checkHandover judges an assignment to an agent.
func (w *workspace) checkHandover(it *item, e *Event) {
	r := w.decider(it, e)
	if r == nil {
		return
	}
	fallback := w.last(it, hasFallback).Fallback
	due := fallback.Agent == e.Agent && w.waited(it, fallback.After) && (len(fallback.Only) == 0 || slices.Contains(fallback.Only, e.Reason))
	if !w.agentCanTake(e.Agent, it, it.weight()) || e.How == "auto" && r.Agent != e.Agent || e.How == "fallback" && !due {
		w.found.add(Eligible, "event %d hands %v to the agent %s, which is full, has lost it before or is not due", e.Seq, it.Ref, e.Agent)
	}
	if taker, under := w.taker(it); e.How == "fallback" && taker != nil {
		w.found.add(InOrder, "event %d hands %v to an agent, though %s can take it under %s", e.Seq, it.Ref, taker.ID, under.ID)
	}
}

func hasFallback(r *rule) bool { return r.Fallback.Agent != "" }

func (w *workspace) taker(it *item) (*person, *rule) {
	for _, r := range it.rules {
		if r.Pull || !w.queued(r, it) {
			continue
		}
		for _, p := range w.people {
			if w.canTake(r, it, p) {
				return p, r
			}
		}
	}
	return nil, nil
}

// checkSettled judges the state that a commit leaves.
func (w *workspace) checkSettled() {
	heaviest := 0 // An agent may keep its room for that item.
	for _, it := range w.open {
		heaviest = max(heaviest, it.weight())
	}
	for _, it := range w.open {
		if !it.waits() {
			continue
		}
		if taker, under := w.taker(it); taker != nil {
			w.found.add(Settled, "after event %d, %v waits though %s can take it under %s", w.seq, it.Ref, taker.ID, under.ID)
		}
		first := func(r *rule) bool { return w.queued(r, it) && w.agentCanTake(r.Agent, it, heaviest) }
		last := w.last(it, hasFallback)
		due := len(last.Fallback.Only) == 0 && w.waited(it, last.Fallback.After) && w.waited(it, last.Prefer.Wait) &&
			(!last.Pull || last.Fallback.After.Duration > 0)
		if slices.ContainsFunc(it.rules, first) || due && w.agentCanTake(last.Fallback.Agent, it, heaviest) {
			w.found.add(Settled, "after event %d, %v waits though its agent can take it", w.seq, it.Ref)
		}
	}
}

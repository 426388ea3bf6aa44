package check

import (
	"cmp"
	"slices"
	"time"
)

// wrapUp is room that stays taken under a rule after an item has ended. own is how much of the person's own it takes.
type wrapUp struct {
	rule        string
	until       time.Time
	weight, own int
}

// load adds up the weight of the items that count.
func load(items []*item, counts func(*item) bool) (total int) {
	for _, it := range items {
		if !it.ticket.Test && counts(it) {
			total += it.weight()
		}
	}
	return total
}

func (p *person) loadUnder(r *rule) int {
	return load(p.holds, func(held *item) bool { return slices.Contains(held.rules, r) })
}

// full names the cap that leaves the person no room for the item, or returns "".
func (w *workspace) full(r *rule, it *item, p *person) string {
	limit := cmp.Or(p.Caps[r.ID], r.MaxActive)
	if r.Stage == "" {
		limit = cmp.Or(limit, 5)
	}
	underRule, own := p.loadUnder(r)+it.weight(), load(p.holds, func(held *item) bool { return !held.parked })+it.weight()
	over := func() bool {
		return limit > 0 && underRule > limit || p.MaxActive > 0 && !it.parked && own > p.MaxActive
	}
	switch {
	case p.Caps[r.ID] > 0 && underRule > limit:
		return "personal cap"
	case over():
		return "cap"
	}
	for _, wrap := range p.wrapUps {
		if !wrap.until.After(w.now) {
			continue
		}
		if own += wrap.own; wrap.rule == r.ID {
			underRule += wrap.weight
		}
	}
	if over() {
		return "wrap-up"
	}
	return ""
}

// startWrapUp is called with the rules that covered the item before it was done. The longest of its wrap-ups
// keeps the person's own slot.
func (w *workspace) startWrapUp(it *item) {
	p := it.person
	if p == nil || it.ticket.Test || len(it.rules) == 0 {
		return
	}
	p.wrapUps = slices.DeleteFunc(p.wrapUps, func(wrap wrapUp) bool { return !wrap.until.After(w.now) })
	longest := slices.MaxFunc(it.rules, func(a, b *rule) int { return cmp.Compare(a.WrapUp.Duration, b.WrapUp.Duration) })
	for _, r := range it.rules {
		wrap := wrapUp{rule: r.ID, until: w.now.Add(r.WrapUp.Duration), weight: it.weight()}
		if r == longest && !it.parked {
			wrap.own = it.weight()
		}
		p.wrapUps = append(p.wrapUps, wrap)
	}
}

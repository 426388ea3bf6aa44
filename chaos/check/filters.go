package check

import (
	"cmp"
	"slices"
	"time"
)

// fails names a filter that keeps the item from the person under the rule, or returns "".
func (w *workspace) fails(r *rule, it *item, p *person) string {
	if filter := unqualified(r, it, p); filter != "" {
		return filter
	}
	if !hasRoom(r, it, p) {
		return "cap"
	}
	if given := p.given[r.ID]; r.Pace.Count > 0 && len(given) >= r.Pace.Count && w.now.Sub(given[len(given)-r.Pace.Count]) < r.Pace.Per.Duration {
		return "pace"
	}
	if awaited := w.awaited(r, it); awaited != nil && awaited != p && !slices.Contains(it.lost, awaited.ID) && !slices.Contains(it.passed, awaited.ID) {
		return "prefer"
	}
	return unavailable(r, p, w.now)
}

func unqualified(r *rule, it *item, p *person) string {
	member := len(r.Groups) == 0 || slices.Contains(p.Groups, it.ticket.Group)
	if len(r.FromGroups) > 0 {
		member = slices.ContainsFunc(r.FromGroups, func(group string) bool { return slices.Contains(p.Groups, group) })
	}
	lacks := func(field string) bool { return !p.hasSkill(field, it.field(field), r.MinLevel) }
	heldEarlier := func(other *item) bool {
		stage, key := other.stage()
		_, ownKey := it.stage()
		return slices.Contains(r.NotHolderOf, stage) && key == ownKey && slices.Contains(other.holders, p.ID)
	}
	switch {
	case !member || !p.Active:
		return "group"
	case slices.Contains(r.Exclude, p.ID):
		return "exclusion"
	case r.Role != "" && !slices.Contains(p.Roles, r.Role):
		return "role"
	case slices.ContainsFunc(r.Skills, lacks):
		return "skill"
	case lacks(r.Language):
		return "language"
	case len(r.NotHolderOf) > 0 && slices.ContainsFunc(it.ticket.items, heldEarlier):
		return "four eyes"
	}
	return ""
}

func unavailable(r *rule, p *person, now time.Time) string {
	if r.RequireReady && !p.Ready {
		return "ready"
	}
	if r.RequireOnline && p.Presence != "online" {
		return "online"
	}
	if onShift, mark := p.duty(now); mark == "absent" || r.Roster != "" && !onShift || r.Roster == "present" && mark != "present" {
		return "roster"
	}
	return ""
}

func hasRoom(r *rule, it *item, p *person) bool {
	fits := func(limit int, counts func(*item) bool) bool {
		return limit == 0 || load(p.holds, counts)+it.weight() <= limit
	}
	limit := r.MaxActive
	if r.Stage == "" {
		limit = cmp.Or(limit, 5)
	}
	return fits(limit, func(held *item) bool { return slices.Contains(held.rules, r) }) && fits(p.MaxActive, func(*item) bool { return true })
}

// awaited returns the preferred person, while the item waits for them.
func (w *workspace) awaited(r *rule, it *item) *person {
	if w.waited(it, r.Prefer.Wait) {
		return nil
	}
	if id := w.lastHolder[r.likeWork(it)]; id != "" && unqualified(r, it, w.person(id)) == "" {
		return w.person(id)
	}
	return nil
}

// canTake reports whether the person can take the item beyond doubt. The log does not say when
// someone is asked again, may have back what they lost, or has their room kept for heavier work, so
// whoever might be held back in one of these ways counts as unable.
func (w *workspace) canTake(r *rule, it *item, p *person) bool {
	if w.fails(r, it, p) != "" || slices.Contains(it.lost, p.ID) || r.Offer.Duration > 0 && slices.Contains(it.passed, p.ID) {
		return false
	}
	if awaited := w.awaited(r, it); awaited != nil && awaited != p {
		return false
	}
	for _, theirs := range w.Rules[:slices.Index(w.Rules, r)+1] {
		for _, heavy := range w.open {
			if heavy.weight() > 1 && w.queued(theirs, heavy) && (theirs != r || r.ahead(heavy, it)) &&
				unqualified(theirs, heavy, p) == "" && !hasRoom(theirs, heavy, p) {
				return false
			}
		}
	}
	return true
}

// agentCanTake reports whether there is such an agent, with this much room, that has not lost the item before.
func (w *workspace) agentCanTake(id string, it *item, room int) bool {
	a := w.agent(id)
	return a != nil && !slices.Contains(it.lost, id) &&
		(a.MaxActive == 0 || load(w.open, func(held *item) bool { return held.holder == id })+room <= a.MaxActive)
}

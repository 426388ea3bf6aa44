package check

import (
	"slices"
	"strings"
)

// fails names a filter that keeps the item from the person under the rule, or returns "".
func (w *workspace) fails(r *rule, it *item, p *person) string {
	if filter := w.unfit(r, it, p); filter != "" {
		return filter
	}
	if given := p.given[r.ID]; r.Pace.Count > 0 && len(given) >= r.Pace.Count && w.now.Sub(given[len(given)-r.Pace.Count]) < r.Pace.Per.Duration {
		return "pace"
	}
	// Nobody waits for someone who is barred, or who has let the offer pass.
	if awaited := w.awaited(r, it); awaited != nil && awaited != p && !w.barred(it, awaited) &&
		!slices.Contains(it.passed, awaited.ID) && !slices.Contains(it.passed, w.lastHolder[r.likeWork(it)]) {
		return "prefer"
	}
	return ""
}

// unfit is fails for the filters that a transfer has to pass as well.
func (w *workspace) unfit(r *rule, it *item, p *person) string {
	if filter := unqualified(r, it, p); filter != "" {
		return filter
	}
	if w.barred(it, p) && !w.lifted[it.Ticket] {
		return "taken back"
	}
	if filter := w.unavailable(r, p); filter != "" {
		return filter
	}
	return w.full(r, it, p)
}

func unqualified(r *rule, it *item, p *person) string {
	names := func(field string) bool {
		return slices.ContainsFunc(values(it.field(field)), func(value any) bool {
			return slices.Contains(strings.Split(strings.ReplaceAll(lower(value), " ", ""), ","), p.ID)
		})
	}
	lacks := func(field string) bool { return !p.hasSkill(field, it.field(field), r.MinLevel) }
	heldEarlier := func(other *item) bool {
		stage, key := other.stage()
		_, ownKey := it.stage()
		return slices.Contains(r.NotHolderOf, stage) && key == ownKey && slices.Contains(other.holders, p.ID)
	}
	switch {
	case !r.drawsOn(it, p):
		return "group"
	case slices.Contains(r.Exclude, p.ID):
		return "exclusion"
	case slices.ContainsFunc(r.ExcludeFields, names):
		return "exclude_fields"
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

func (w *workspace) unavailable(r *rule, p *person) string {
	switch duty := w.duty(p); {
	case duty.away != "":
		return duty.away
	case r.Roster != "" && duty.offShift != "":
		return duty.offShift
	case r.Roster == "present" && !duty.present:
		return "roster"
	case r.RequireReady && !p.Ready:
		return "ready"
	case r.RequireOnline && p.Presence != "online":
		return "online"
	}
	return ""
}

// awaited returns the preferred person, while the item waits for them.
func (w *workspace) awaited(r *rule, it *item) *person {
	if w.waited(it, r.Prefer.Wait) {
		return nil
	}
	if p := w.preferred(r, it); p != nil && unqualified(r, it, p) == "" {
		return p
	}
	return nil
}

// canTake reports whether the person can take the item beyond doubt. The log does not say when
// someone is asked again, has a bar lifted, or has their room kept for heavier work, so
// whoever might be held back in one of these ways counts as unable.
func (w *workspace) canTake(r *rule, it *item, p *person) bool {
	if w.fails(r, it, p) != "" || w.barred(it, p) || r.Offer.Duration > 0 && slices.Contains(it.passed, p.ID) {
		return false
	}
	if awaited := w.awaited(r, it); awaited != nil && awaited != p {
		return false
	}
	for _, theirs := range w.Rules[:slices.Index(w.Rules, r)+1] {
		for _, heavy := range w.open {
			if heavy.weight() > 1 && !theirs.Pull && w.queued(theirs, heavy) && (theirs != r || r.ahead(heavy, it)) &&
				unqualified(theirs, heavy, p) == "" && w.full(theirs, heavy, p) != "" {
				return false
			}
		}
	}
	return true
}

// agentCanTake reports whether there is such an agent, with this much room, that has not lost the item before.
func (w *workspace) agentCanTake(id string, it *item, room int) bool {
	a := w.agent(id)
	return a != nil && !slices.Contains(it.failed, id) &&
		(a.MaxActive == 0 || load(w.open, func(held *item) bool { return held.holder == id })+room <= a.MaxActive)
}

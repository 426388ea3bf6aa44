package scheduler

import (
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// configChange is what another configuration would change on a board. The board keeps the rest of its index, so a
// change costs as much as it affects.
type configChange struct {
	old, next *config
	// retypes is set if a type stays and is more than extended. reread has those types, the ones that are removed, and
	// those of which another field is used.
	retypes bool
	reread  map[string]bool
	// rules has each present rule whose queue stays, with its next version. slas has the SLAs whose clocks stay.
	rules map[*rule]*rule
	slas  map[*sla]bool
	// touched has the folded ids of the rules that are added, removed or not quite the same. holding has those of them
	// that matter to items which are already held or on offer.
	touched, holding map[string]bool

	// covers are those that stay. items are the open ones to review, perhaps more than once, and people are to be refreshed.
	covers map[coverKey]*cover
	items  []*item
	people []*person
}

// changeTo works out a change, and does not make it.
func (b *Board) changeTo(spec engine.Workspace) *configChange {
	c := &configChange{
		old: b.config, next: newConfig(spec, b.types), reread: map[string]bool{},
		rules: map[*rule]*rule{}, slas: map[*sla]bool{}, touched: map[string]bool{}, holding: map[string]bool{},
		covers: map[coverKey]*cover{},
	}
	c.compareTypes()
	c.compareRules()
	c.compareSLAs()
	c.findCovered()
	c.findPeople(b.inOrder())
	if c.mayBeReferredTo(b.linked) {
		c.findReferring(b.openItems)
	}
	return c
}

func (c *configChange) compareTypes() {
	for key, old := range c.old.types {
		if now := c.next.types[key]; now == nil || !old.isExtendedBy(now.Type.Type) {
			c.retypes, c.reread[key] = c.retypes || now != nil, true
		} else if len(now.kept.used) > len(old.kept.used) {
			c.reread[key] = true
		}
	}
}

func (c *configChange) rereads(typeID string) bool { return c.reread[engine.Fold(typeID)] }

func (c *configChange) changesCalendar(id string) bool {
	return id != "" && !reflect.DeepEqual(c.old.Calendars[engine.Fold(id)], c.next.Calendars[engine.Fold(id)])
}

func (c *configChange) compareRules() {
	// These two give every rule a filter.
	refiltered := c.old.wrapsUp != c.next.wrapsUp || (len(c.old.Calendars) > 0) != (len(c.next.Calendars) > 0)
	for key := range c.old.ruleOf {
		if c.next.ruleOf[key] == nil {
			c.touched[key], c.holding[key] = true, true
		}
	}
	for key, now := range c.next.ruleOf {
		switch old := c.old.ruleOf[key]; {
		case old == nil || c.changesCalendar(now.Calendar) || slices.ContainsFunc(now.TypeIDs(), c.rereads):
			c.touched[key], c.holding[key] = true, true
		case !refiltered && old.parks == now.parks && reflect.DeepEqual(&old.Rule, &now.Rule):
			c.rules[old] = now
		case old.placesLike(now):
			c.rules[old], c.touched[key], c.holding[key] = now, true, !old.holdsLike(now)
		default:
			c.touched[key], c.holding[key] = true, true
		}
	}
}

func (c *configChange) touches(ruleID string) bool { return c.touched[engine.Fold(ruleID)] }

func (c *configChange) compareSLAs() {
	for _, old := range c.old.slas {
		now := c.next.slaOf[old.ID]
		c.slas[old] = now != nil && old.timesLike(now) && !c.changesCalendar(now.Calendar) && !c.rereads(now.Type)
	}
}

// findCovered finds the items that would not be covered as they are now, and the held ones whose rules change.
func (c *configChange) findCovered() {
	touched := filtered(c.next.rules, func(r *rule) bool { return c.touches(r.ID) })
	for key, cover := range c.old.covers {
		stays := !c.rereads(key.typ) && (key.group == "" || c.next.Groups[engine.Fold(key.group)] != "") &&
			c.keepsRules(key, cover, touched) && c.keepsSLAs(key, cover)
		if stays {
			c.covers[key] = cover
		} else {
			c.items = slices.AppendSeq(c.items, cover.placed.unheld.all)
		}
		allHeld := !stays || slices.ContainsFunc(cover.rules, func(r *rule) bool { return c.holding[engine.Fold(r.ID)] })
		for ruleID, held := range cover.placed.held {
			if allHeld || c.holding[engine.Fold(ruleID)] {
				c.items = slices.AppendSeq(c.items, held.all)
			}
		}
	}
}

func (c *configChange) keepsRules(key coverKey, cover *cover, touched []*rule) bool {
	for i, r := range cover.rules {
		if c.rules[r] == nil || i > 0 && c.rules[r].index < c.rules[cover.rules[i-1]].index {
			return false
		}
	}
	return !slices.ContainsFunc(touched, func(r *rule) bool {
		return r.covers(key) != slices.Contains(cover.rules, c.old.ruleOf[engine.Fold(r.ID)])
	})
}

func (c *configChange) keepsSLAs(key coverKey, cover *cover) bool {
	return slices.EqualFunc(cover.slas, filtered(c.next.slas, func(s *sla) bool { return s.covers(key) }), func(old, now *sla) bool {
		return c.slas[old] && old.ID == now.ID
	})
}

// findPeople finds those whose status could change, and what those hold whose calendar does.
func (c *configChange) findPeople(everyone []*person) {
	newTTL, calendars := c.old.Spec.PresenceTTL != c.next.Spec.PresenceTTL, map[string]bool{}
	for _, calendar := range c.old.Calendars {
		if c.changesCalendar(calendar.ID) {
			calendars[calendar.ID] = true
		}
	}
	if !newTTL && len(calendars)+len(c.touched) == 0 {
		return
	}
	for _, p := range everyone {
		if newTTL || calendars[p.Calendar] || c.touchesWorkOf(p) {
			c.people = append(c.people, p)
		}
		if calendars[p.Calendar] {
			c.items = slices.AppendSeq(c.items, maps.Keys(p.held))
		}
	}
}

// touchesWorkOf reports whether a rule is touched whose pace or wrap-up counts for a person.
func (c *configChange) touchesWorkOf(p *person) bool {
	for id := range p.Given {
		if c.touches(id) {
			return true
		}
	}
	return slices.ContainsFunc(p.WrapUps, func(w WrapUp) bool { return c.touches(w.Rule) })
}

// mayBeReferredTo reports whether findReferring could find anything.
func (c *configChange) mayBeReferredTo(linked map[linkedProject]bool) bool {
	for key, a := range c.old.agents {
		if a.items > 0 && c.next.agents[key] == nil {
			return true
		}
	}
	for p := range linked {
		if key := projectKey(p.connector, p.project); c.old.projects[key] != c.next.projects[key] {
			return true
		}
	}
	return losesKey(c.old.slaOf, c.next.slaOf)
}

// findReferring finds the items that name an agent or an SLA that goes, or a project that comes or goes. It looks at
// every item, since an index of those would take memory for each.
func (c *configChange) findReferring(open iter.Seq[*item]) {
	for it := range open {
		if it.Agent != "" && c.next.agents[engine.Fold(it.Agent)] == nil || c.old.followed(it.Link) != c.next.followed(it.Link) ||
			slices.ContainsFunc(it.Clocks, func(clock SLAState) bool { return c.next.slaOf[clock.SLA] == nil }) {
			c.items = append(c.items, it)
		}
	}
}

func losesKey[T any](old, next map[string]T) bool {
	for key := range old {
		if _, stays := next[key]; !stays {
			return true
		}
	}
	return false
}

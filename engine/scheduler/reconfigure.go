package scheduler

import (
	"reflect"

	"github.com/allot/allot/engine"
)

// reconfigure makes a change. The caller then places each of its items again.
func (b *Board) reconfigure(c *configChange) {
	next := c.next
	if b.heavyLanes > 0 && (len(c.touched) > 0 || !reflect.DeepEqual(b.Spec.Rules, next.Spec.Rules)) {
		b.everything = true // the room that one rule keeps may be free for another
	}
	// Items and lanes point to the agents, SLAs and rules that stay, so those take the place of their next versions.
	for key, a := range b.agents {
		if now := next.agents[key]; now != nil {
			b.agentFreed = b.agentFreed || !reflect.DeepEqual(a.MaxActive, now.MaxActive)
			a.Agent, next.agents[key] = now.Agent, a
		}
	}
	for i, now := range next.slas {
		if s := b.slaOf[now.ID]; c.slas[s] {
			*s, next.slas[i], next.slaOf[now.ID] = *now, s, s
		}
	}
	for _, r := range b.rules {
		if now := c.rules[r]; now != nil {
			now.Fallback = r.Fallback // lanes are told apart by its address
			r.ruleSettings, next.rules[now.index], next.ruleOf[engine.Fold(r.ID)] = now.ruleSettings, r, r
		} else {
			r.dropped, b.heavyLanes = true, b.heavyLanes-len(r.heavy)
		}
	}
	next.covers, b.config = c.covers, next
	b.unsettled, b.changes = true, b.changes+1

	for key := range c.touched {
		if r := b.ruleOf[key]; r != nil {
			b.renew(r)
		}
	}
	for _, it := range c.items {
		it.cover = nil
	}
	for _, p := range c.people {
		p.dutyUntil = 0
		b.refresh(p)
	}
}

// renew drops all that was worked out from whom a rule chooses, and has the next settle try its whole queue.
func (b *Board) renew(r *rule) {
	r.board, r.edition, r.plain, r.censuses = b, r.edition+1, nil, [purposes]*census{}
	if r.pool = (inAny{people: &b.personIndex, groups: r.FromGroups}); len(r.FromGroups) == 0 {
		r.pool.groups = r.Groups
	}
	r.excluded.ClearAll()
	for _, id := range r.Exclude {
		if p := b.people[engine.Fold(id)]; p != nil {
			r.excluded.Set(p.bit)
		}
	}
	for i := 0; len(r.load.sets) > 0 && i < len(b.everyone); i++ {
		r.load.recheck(b.everyone[i])
	}
	if b.renewed == nil {
		b.renewed = map[*rule]bool{}
	}
	b.renewed[r] = true
}

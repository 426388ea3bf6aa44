package scheduler

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// Totals counts the workspace's open items.
func (b *Board) Totals() engine.Totals { return b.totals }

// Queues sums up each rule's queue, in the order of the rules.
func (b *Board) Queues() []engine.Queue {
	queues := make([]engine.Queue, len(b.rules))
	for i, r := range b.rules {
		oldest, _, _ := r.began.Min()
		q := engine.Queue{Rule: r.ID, Space: r.Space, Waiting: r.length(), Oldest: oldest.Time(), Reasons: map[string]int{}}
		for _, l := range r.lanes {
			if key, _, _ := l.items.Max(); l.last {
				q.Reasons[string(b.whyWaiting(place{l, key}))] += l.items.Len()
			}
		}
		queues[i] = q
	}
	return queues
}

// SumUp returns several queues as one, without a rule.
func SumUp(queues []engine.Queue) engine.Queue {
	all := engine.Queue{Reasons: map[string]int{}}
	for _, queue := range queues {
		for reason, count := range queue.Reasons {
			all.Waiting, all.Reasons[reason] = all.Waiting+count, all.Reasons[reason]+count
		}
		if !queue.Oldest.IsZero() && (all.Oldest.IsZero() || queue.Oldest.Before(all.Oldest)) {
			all.Oldest = queue.Oldest
		}
	}
	return all
}

// Waiting returns a page of a rule's queue, in the order in which it will be served.
func (b *Board) Waiting(rule string, offset, limit int) ([]engine.Ref, error) {
	r := b.ruleOf[engine.Fold(rule)]
	if r == nil {
		return nil, engine.Errorf(engine.NotFound, "", "%v", engine.Unknown("", "rule", rule, maps.Keys(b.ruleOf)))
	}
	var walk laneMerge
	for _, l := range r.lanes {
		walk.add(l)
	}
	var page []engine.Ref
	for it, _ := walk.next(); it != nil && len(page) < limit; it, _ = walk.next() {
		if offset--; offset < 0 {
			page = append(page, it.ref())
		}
		walk.skip()
	}
	return page, nil
}

// Unrouted returns the open items without a holder that no rule will assign, oldest first.
func (b *Board) Unrouted() []engine.Ref { return refs(b.unrouted.Values()) }

// Held returns the open items that a person holds or is offered, oldest first.
func (b *Board) Held(person string) []engine.Ref {
	if p := b.people[engine.Fold(person)]; p != nil {
		return refs(p.items())
	}
	return nil
}

// Loads returns a person's load under each rule that draws on them or under which they hold work.
func (b *Board) Loads(person string) []RuleLoad {
	p := b.people[engine.Fold(person)]
	if p == nil {
		return nil
	}
	var loads []RuleLoad
	for _, r := range b.rules {
		_, hasRole := validate.Spelling(r.Role, p.Roles)
		drawnOn := (hasRole || r.Role == "") && !r.excluded.Test(p.bit) && r.pool.passes(p, "")
		if load := r.load.of(p); drawnOn || load > 0 {
			loads = append(loads, RuleLoad{Rule: r.ID, Load: load, Cap: r.limit})
		}
	}
	return loads
}

// Stranded returns the open items whose holder has left or is away, oldest first. A holder is away
// if no rule that covers the item would now count them as at work.
func (b *Board) Stranded() []engine.Stranded {
	why := map[*item]string{}
	for _, p := range b.people {
		for it := range p.held {
			if says := b.awayFrom(it, p); says != "" {
				why[it] = says
			}
		}
	}
	stranded := make([]engine.Stranded, 0, len(why))
	for _, it := range slices.SortedFunc(maps.Keys(why), byArrival) {
		stranded = append(stranded, engine.Stranded{Ref: it.ref(), Person: it.Assignee, Why: why[it]})
	}
	return stranded
}

func (b *Board) awayFrom(it *item, p *person) (says string) {
	switch {
	case it.Assignee == "" || it.ticket.Test:
		return ""
	case !p.Active:
		return "has left"
	case p.duty.Off:
		return "is absent or on leave"
	}
	for _, r := range it.charge.rules {
		failed := b.plainLane(r).failed(p, "", availability)
		if failed == nil {
			return ""
		}
		says = failed.says(1)
	}
	return says
}

func refs(items []*item) []engine.Ref {
	all := make([]engine.Ref, len(items))
	for i, it := range items {
		all[i] = it.ref()
	}
	return all
}

// Export returns the workspace as a file that any workspace can load. It leaves out presence,
// readiness and retired skills.
func (b *Board) Export() engine.Workspace {
	file := b.Spec
	for _, p := range b.inOrder() {
		patch := validate.Patch(p.Profile)
		patch.Presence, patch.Ready = engine.Opt[engine.Presence]{}, engine.Opt[bool]{}
		file.People = append(file.People, patch)
	}
	return validate.WithoutRetiredSkills(file)
}

// RuleLoad is a person's load under one rule.
type RuleLoad struct {
	Rule string `json:"rule"`
	Load int    `json:"load"`
	Cap  int    `json:"cap,omitzero"`
}

package scheduler

import (
	"maps"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// Queues sums up each rule's queue, in the order of the rules.
func (b *Board) Queues() []engine.Queue {
	queues := make([]engine.Queue, len(b.rules))
	for i, r := range b.rules {
		oldest, _, _ := r.began.Min()
		queues[i] = engine.Queue{Rule: r.ID, Space: r.Space, Waiting: r.items.Len(), Oldest: oldest.Time(), Reasons: map[string]int{}}
		if r.heads.Len() == 0 {
			continue
		}
		for _, cohort := range b.censusOf(r, forSums, everyCohort).cohorts {
			queues[i].Reasons[string(cohort.reason)] += cohort.items
		}
	}
	return queues
}

func everyCohort(*cohort) bool { return true }

// PrepareQueues does a short part of the work of Queues, and reports whether none is left. That work follows the number
// of items whose reason may have changed, so a caller can do it in parts, with commands in between.
func (b *Board) PrepareQueues() (done bool) {
	left := b.lanesAtOnce
	for _, r := range b.rules {
		if r.heads.Len() == 0 {
			continue
		}
		if left -= b.settleDoubts(b.raiseDoubts(r, forSums, everyCohort), left); left == 0 {
			return false
		}
	}
	return true
}

// sumUp returns several queues as one, without a rule.
func sumUp(queues []engine.Queue) engine.Queue {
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

// Waiting returns a page of a rule's queue, in the order in which it will be served, and the queue's length.
func (b *Board) Waiting(rule string, offset, limit int) (page []engine.Ref, total int, err error) {
	r := b.ruleOf[engine.Fold(rule)]
	if r == nil {
		return nil, 0, engine.Errorf(engine.NotFound, "", "%v", engine.Unknown("", "rule", rule, maps.Keys(b.ruleOf)))
	}
	if first, _, ok := r.items.GetAt(offset); ok && limit > 0 {
		r.items.Ascend(first, func(_ string, it *item) bool {
			page = append(page, it.ref())
			return len(page) < limit
		})
	}
	return page, r.items.Len(), nil
}

// Unrouted returns the open items without a holder that no rule will assign, oldest first. It leaves out a
// ticket with an open stage, since that stage is its work.
func (b *Board) Unrouted() []engine.Ref { return refs(b.unrouted.Values()) }

// UnroutedPage returns a page of Unrouted, at a cost that does not follow its length.
func (b *Board) UnroutedPage(offset, limit int) (page []engine.Ref) {
	for i := offset; i < b.unrouted.Len() && len(page) < limit; i++ {
		_, it, _ := b.unrouted.GetAt(i)
		page = append(page, it.ref())
	}
	return page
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
	return validate.Exportable(file)
}

// NameOf returns a person's name, which is blank if they have none or there is no such person.
func (b *Board) NameOf(person string) string {
	if p := b.people[engine.Fold(person)]; p != nil {
		return p.Name
	}
	return ""
}

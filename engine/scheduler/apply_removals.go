package scheduler

import (
	"cmp"
	"iter"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// checkUnused refuses to take away what a person or an open item still has.
func (b *Board) checkUnused(p *validate.Proposal, change *configChange) error {
	for _, key := range p.Removed {
		person := b.people[key]
		if items := person.items(); len(items) > 0 {
			return engine.Errorf(engine.Conflict, "people", "cannot remove %s, who holds %s; release their work first", person.ID, items[0].ref())
		}
	}
	if !slices.ContainsFunc(p.Changes, func(c engine.Change) bool { return c.Action == "removed" || c.Action == "changed" && c.Kind == "type" }) {
		return nil
	}
	return cmp.Or(b.checkMembers(p), b.checkReopened(p, b.reopenedBy(change)),
		firstRefusal(slices.Values(change.items), func(it *item) error { return b.checkKeeps(p.Config, it) }), b.checkFilters(p))
}

func (b *Board) checkMembers(p *validate.Proposal) error {
	if !losesKey(b.Groups, p.Groups) {
		return nil
	}
	for _, person := range b.inOrder() {
		if profile, stays := p.Profile(person.ID); stays {
			for _, group := range profile.Groups {
				if p.Groups[engine.Fold(group)] == "" {
					return engine.Errorf(engine.Conflict, "groups", "cannot remove group %q, since %s is a member", group, person.ID)
				}
			}
		}
	}
	return nil
}

// firstRefusal returns the refusal of the oldest item that has one, so that every board gives the same.
func firstRefusal(items iter.Seq[*item], check func(*item) error) (refusal error) {
	var first *item
	for it := range items {
		if first == nil || it.Arrival < first.Arrival {
			if err := check(it); err != nil {
				first, refusal = it, err
			}
		}
	}
	return refusal
}

// checkReopened refuses a change of done statuses that reopens what an update could not.
func (b *Board) checkReopened(p *validate.Proposal, reopened []*item) error {
	lost := filtered(reopened, func(it *item) bool { return it.Group != "" && p.Groups[engine.Fold(it.Group)] == "" })
	if len(lost) == 0 {
		return b.checkRoom(len(reopened))
	}
	first := slices.MinFunc(lost, byArrival)
	return engine.Errorf(engine.Conflict, "types", "this would reopen %s in a group that is gone, such as %s in %q; add that group again, or keep %q a done status",
		counted(len(lost), "1 ticket", "%s tickets"), first.id, first.Group, first.Status)
}

// checkKeeps passes a ticket whose group is gone already, as an earlier version could leave one.
func (b *Board) checkKeeps(c *validate.Config, it *item) error {
	refuse := func(field, what, name string) error {
		return engine.Errorf(engine.Conflict, field, "cannot remove %s %q, since the open item %s uses it", what, name, it.ref())
	}
	switch t := c.Types[engine.Fold(it.ticket.Type)]; {
	case t == nil:
		return refuse("types", "type", it.ticket.Type)
	case it.Agent != "" && c.Agents[engine.Fold(it.Agent)] == nil:
		return refuse("agents", "agent", it.Agent)
	case it.isStage():
		if _, kept := validate.Spelling(it.stageName(), t.Stages); !kept {
			return refuse("types", "stage", it.stageName())
		}
	case !slices.Contains(t.Statuses, it.Status):
		return refuse("types", "status", it.Status)
	case it.Group != "" && c.Groups[engine.Fold(it.Group)] == "" && b.Groups[engine.Fold(it.Group)] != "":
		return refuse("groups", "group", it.Group)
	}
	return nil
}

func (b *Board) openItems(yield func(*item) bool) {
	for _, ticket := range b.tickets {
		if ticket.Open && !yield(ticket) {
			return
		}
		for _, stage := range ticket.stages {
			if stage.Open && !yield(stage) {
				return
			}
		}
	}
}

package scheduler

import (
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// checkUnused refuses to remove what a person or an open item still has.
func (b *Board) checkUnused(p *validate.Proposal) error {
	for _, key := range p.Removed {
		person := b.people[key]
		if items := person.items(); len(items) > 0 {
			return engine.Errorf(engine.Conflict, "people", "cannot remove %s, who holds %s; release their work first", person.ID, items[0].ref())
		}
	}
	if reflect.DeepEqual(b.Spec, p.Spec) {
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
	var first *item
	var refusal error
	for it := range b.openItems {
		if first == nil || it.Arrival < first.Arrival {
			if err := checkKeeps(p.Config, it); err != nil {
				first, refusal = it, err
			}
		}
	}
	return refusal
}

func checkKeeps(c *validate.Config, it *item) error {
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
	case it.Group != "" && c.Groups[engine.Fold(it.Group)] == "":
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

package engine

import (
	"reflect"
	"slices"
)

// checkUnused refuses to remove what a person or an open item still has.
func (b *Board) checkUnused(p *proposal) error {
	for _, person := range p.removed {
		if items := person.items(); len(items) > 0 {
			return Errorf(Conflict, "people", "cannot remove %s, who holds %s; release their work first", person.ID, items[0].ref())
		}
	}
	if reflect.DeepEqual(b.spec, p.spec) {
		return nil
	}
	for _, person := range b.inOrder() {
		if profile, stays := p.profile(person.ID); stays {
			for _, group := range profile.Groups {
				if p.groups[Fold(group)] == "" {
					return Errorf(Conflict, "groups", "cannot remove group %q, since %s is a member", group, person.ID)
				}
			}
		}
	}
	var first *item
	var refusal error
	for it := range b.openItems {
		if first == nil || it.Arrival < first.Arrival {
			if err := p.checkKeeps(it); err != nil {
				first, refusal = it, err
			}
		}
	}
	return refusal
}

func (c *config) checkKeeps(it *item) error {
	refuse := func(field, what, name string) error {
		return Errorf(Conflict, field, "cannot remove %s %q, since the open item %s uses it", what, name, it.ref())
	}
	switch t := c.types[Fold(it.ticket.Type)]; {
	case t == nil:
		return refuse("types", "type", it.ticket.Type)
	case it.Agent != "" && c.agents[Fold(it.Agent)] == nil:
		return refuse("agents", "agent", it.Agent)
	case it.isStage():
		if _, kept := spelling(it.stageName(), t.Stages); !kept {
			return refuse("types", "stage", it.stageName())
		}
	case !slices.Contains(t.Statuses, it.Status):
		return refuse("types", "status", it.Status)
	case it.Group != "" && c.groups[Fold(it.Group)] == "":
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

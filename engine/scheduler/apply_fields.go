package scheduler

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
	"github.com/allot/allot/engine/validate"
)

// fieldChange is a field before and after a workspace file that changes which values it takes.
type fieldChange struct{ old, now *engine.Field }

// changedFields returns the changes by the folded id of their type.
func (b *Board) changedFields(p *validate.Proposal) map[string][]fieldChange {
	changes := map[string][]fieldChange{}
	for key, old := range b.Types {
		for i := 0; p.Types[key] != nil && i < len(old.Fields); i++ {
			was := &old.Fields[i]
			if now := p.Types[key].Field(was.ID); now != nil && (now.Kind != was.Kind || !slices.Equal(now.Options, was.Options)) {
				changes[key] = append(changes[key], fieldChange{was, now})
			}
		}
	}
	return changes
}

// loses reports whether the field took a value, and no longer does.
func (c fieldChange) loses(value any) bool {
	return !validate.Accepts(c.now, value) && validate.Accepts(c.old, value)
}

// outdates returns those of a ticket and its open stages whose value the field loses.
func (c fieldChange) outdates(ticket *item) []*item {
	return filtered(append([]*item{ticket}, ticket.stages...), func(it *item) bool {
		return (it == ticket || it.Open) && c.loses(it.storedValue(c.old.ID))
	})
}

// storedValue returns a field's value as the item's body has it.
func (it *item) storedValue(id string) any {
	if it.body != nil {
		for key, value := range it.body.Fields {
			if engine.Fold(key) == engine.Fold(id) {
				return value
			}
		}
	}
	return nil
}

// checkFilters refuses a change of a field after which a rule could no longer tell by it who may have an item.
// An option that is removed does no such harm, since it still asks for its skill.
func (b *Board) checkFilters(p *validate.Proposal) error {
	checked := map[*engine.Field]bool{}
	for _, r := range p.Spec.Rules {
		for _, typeID := range r.TypeIDs() {
			old, t := b.Types[engine.Fold(typeID)], p.Types[engine.Fold(typeID)]
			for _, id := range slices.Concat(r.SkillIDs(), r.ExcludeFields) {
				if old == nil || old.Field(id) == nil || checked[old.Field(id)] {
					continue
				}
				checked[old.Field(id)] = true
				if err := b.checkFilter(p, r.ID, t, fieldChange{old.Field(id), t.Field(id)}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// checkFilter also takes the change that removes a field, which a rule allows if another of its types keeps it.
func (b *Board) checkFilter(p *validate.Proposal, rule string, t *validate.Type, c fieldChange) error {
	if c.now != nil && (c.now.Kind == c.old.Kind || c.now.Kind.HasOptions()) {
		return nil
	}
	refuse := func(owner string, value any) error {
		change := "be removed"
		if c.now != nil {
			change = "become a " + string(c.now.Kind) + " field"
		}
		return engine.Errorf(engine.Conflict, "types", "%q cannot %s, since rule %q chooses people by it and %s has %s; take the field out of that rule first",
			c.old.ID, change, rule, owner, show.Clip(show.JSON(value)))
	}
	err := firstRefusal(b.openItems, func(it *item) error {
		if engine.Fold(it.ticket.Type) != engine.Fold(t.ID) {
			return nil
		}
		if value := it.storedValue(c.old.ID); value != nil && (c.now == nil || c.loses(value)) {
			return refuse("the open item "+it.ref().String(), value)
		}
		return nil
	})
	if err != nil || c.now == nil {
		return err
	}
	for _, person := range b.inOrder() {
		profile, _ := p.Profile(person.ID)
		id, _ := validate.Spelling(c.old.ID, slices.Sorted(maps.Keys(profile.Skills)))
		for _, skill := range profile.Skills[id] {
			if profile.Active && c.loses(skill) {
				return refuse(person.ID, skill)
			}
		}
	}
	return nil
}

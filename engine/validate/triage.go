package validate

import (
	"reflect"

	"github.com/allot/allot/engine"
)

const maxTriage = 1000 // entries of one type

// checkTypeAndTriage needs the proposal's groups and the ids of its people.
func (p *Proposal) checkTypeAndTriage(t, old engine.Type) (_ engine.Type, err error) {
	if t, err = CheckType(t, old); err != nil {
		return t, err
	}
	if len(t.Triage) > maxTriage {
		return t, engine.Errorf(engine.TooLarge, "triage", "has %d entries; the limit is %d", len(t.Triage), maxTriage)
	}
	indexed := NewType(t)
	t.Triage, err = checkEach("triage", t.Triage, func(entry engine.Triage) (engine.Triage, error) {
		c := &checker{Proposal: p, covered: []*Type{indexed}}
		c.checkConditions(&entry.When, &entry.Unless, false)
		c.checkDefaults(&entry.Set)
		return entry, c.err
	})
	return t, err
}

func (c *checker) checkDefaults(set *engine.Defaults) {
	t := c.covered[0]
	resolveKey(c, "set.group", &set.Group, c.Group)
	resolveKey(c, "set.priority", &set.Priority, among("priority", engine.Priorities))
	resolveKey(c, "set.assignee", &set.Assignee, c.personID)
	c.refuseIf(set.Weight < 0 || set.Weight > engine.MaxWeight, "set.weight", "must be from 1 to %d", engine.MaxWeight)
	for id := range set.Fields {
		if t.Field(id) == nil {
			resolveKey(c, "set.fields."+id, &id, c.field())
			c.refuseIf(true, "set.fields", "has a field without an id")
		}
	}
	if c.err == nil {
		fields, _, err := t.MergeFields(nil, set.Fields)
		if err == nil {
			_, err = FieldsSize(fields)
		}
		set.Fields, c.err = fields, engine.Within("set", err)
	}
	c.refuseIf(reflect.ValueOf(*set).IsZero(), "set", "needs a group, a priority, an assignee, a weight or fields")
}

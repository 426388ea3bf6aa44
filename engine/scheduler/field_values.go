package scheduler

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// readValues takes from an item's body the values that rules use.
func (b *Board) readValues(it *item) {
	it.values = nil
	t := b.types[engine.Fold(it.ticket.Type)]
	if t == nil || !it.Open || len(it.body.Fields) == 0 || len(t.used) == 0 {
		return
	}
	it.values = make([]any, len(t.used))
	for key, raw := range it.body.Fields {
		slot, used := t.slots[engine.Fold(key)]
		if !used {
			continue
		}
		_, value, err := validate.Value(t.used[slot], raw)
		if err != nil {
			value = validate.Outdated(t.used[slot], raw)
		}
		it.values[slot] = value
	}
}

// value returns an item's value of a field that rules use, or nil. A stage's own value stands in for its ticket's.
func (b *Board) value(it *item, id string) (*engine.Field, any) {
	t := b.types[engine.Fold(it.ticket.Type)]
	slot, used := t.slots[engine.Fold(id)]
	if !used {
		return nil, nil
	}
	for _, values := range [...][]any{it.values, it.ticket.values} {
		if slot < len(values) && values[slot] != nil {
			return t.used[slot], values[slot]
		}
	}
	return t.used[slot], nil
}

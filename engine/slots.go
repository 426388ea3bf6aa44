package engine

// readValues takes from an item's body the values that rules use.
func (b *Board) readValues(it *item) {
	it.values = nil
	t := b.types[Fold(it.ticket.Type)]
	if t == nil || !it.Open || len(it.body.Fields) == 0 || len(t.used) == 0 {
		return
	}
	it.values = make([]any, len(t.used))
	for key, raw := range it.body.Fields {
		slot, used := t.slots[Fold(key)]
		if !used {
			continue
		}
		_, value, err := t.used[slot].parse(raw)
		if err != nil {
			value = outdated(t.used[slot], raw)
		}
		it.values[slot] = value
	}
}

// outdated returns what becomes of a value that its field no longer takes. An option still asks
// for its skill, and anything else is blank.
func outdated(field *Field, raw any) any {
	if !field.Kind.HasOptions() {
		return nil
	}
	if names, ok := listText(raw); ok {
		return names
	}
	if name, ok := scalarText(raw); ok {
		return name
	}
	return nil
}

// value returns an item's value of a field that rules use, or nil. A stage's own value stands in for its ticket's.
func (b *Board) value(it *item, id string) (*Field, any) {
	t := b.types[Fold(it.ticket.Type)]
	slot, used := t.slots[Fold(id)]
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

package engine

import (
	"maps"
	"reflect"
	"slices"
)

// section is a list in the file whose entries replace the stored ones by id.
type section[T any] struct {
	key, kind string
	id        func(*T) *string
	// check returns an entry's stored form. The old entry is zero for a new one.
	check func(entry, old T) (T, error)
}

func (s section[T]) merge(p *proposal, stored, listed []T, remove []string, prune bool) ([]T, error) {
	merged, position, inFile := slices.Clone(stored), map[string]int{}, map[string]bool{}
	for i := range stored {
		position[Fold(*s.id(&stored[i]))] = i
	}
	for i, entry := range listed {
		id, err := claimID(*s.id(&entry), inFile)
		if err != nil {
			return nil, within(at(s.key, i), err)
		}
		var old T
		index, exists := position[Fold(id)]
		if *s.id(&entry) = id; exists {
			old = stored[index]
			*s.id(&entry) = *s.id(&old)
		}
		if entry, err = s.check(entry, old); err != nil {
			return nil, within(at(s.key, i), err)
		}
		if !exists {
			merged = append(merged, entry)
			p.note("added", s.kind, id)
		} else if !reflect.DeepEqual(entry, old) {
			merged[index] = entry
			p.note("changed", s.kind, *s.id(&old))
		}
	}
	doomed, err := removals(s.kind, remove, position)
	merged = slices.DeleteFunc(merged, func(entry T) bool {
		id := *s.id(&entry)
		removed := doomed[Fold(id)] || prune && !inFile[Fold(id)]
		if removed {
			p.note("removed", s.kind, id)
		}
		return removed
	})
	if len(merged) == 0 {
		merged = nil
	} else if len(merged) > max(MaxPeople, len(stored)) { // or its export would be refused
		return nil, Errorf(TooLarge, s.key, "would come to %d; the limit is 50,000 in a workspace", len(merged))
	}
	return merged, err
}

// claimID checks an id that the file defines, and refuses one that it has defined before.
func claimID(id string, claimed map[string]bool) (string, error) {
	id, err := newName("id", id)
	if err == nil && claimed[Fold(id)] {
		err = invalid("id", "%q is listed twice", id)
	}
	claimed[Fold(id)] = true
	return id, err
}

func removals[V any](kind string, ids []string, known map[string]V) (map[string]bool, error) {
	doomed := map[string]bool{}
	for _, id := range ids {
		if _, ok := known[Fold(id)]; !ok {
			return nil, Errorf(NotFound, "", "%v", unknown("", kind, id, maps.Keys(known)))
		}
		doomed[Fold(id)] = true
	}
	return doomed, nil
}

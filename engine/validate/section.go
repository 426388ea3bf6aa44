package validate

import (
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// section is a list in the file whose entries replace the stored ones by id.
type section[T any] struct {
	key, kind string
	id        func(*T) *string
	// check returns an entry's stored form. The old entry is zero for a new one.
	check func(entry, old T) (T, error)
}

func (s section[T]) merge(p *Proposal, stored, listed []T, remove []string, prune bool) ([]T, error) {
	merged, position, inFile := slices.Clone(stored), map[string]int{}, map[string]bool{}
	for i := range stored {
		position[engine.Fold(*s.id(&stored[i]))] = i
	}
	for i, entry := range listed {
		id, err := claimID(*s.id(&entry), inFile)
		if err != nil {
			return nil, engine.Within(at(s.key, i), err)
		}
		var old T
		index, exists := position[engine.Fold(id)]
		if *s.id(&entry) = id; exists {
			old = stored[index]
			*s.id(&entry) = *s.id(&old)
		}
		if entry, err = s.check(entry, old); err != nil {
			return nil, engine.Within(at(s.key, i), err)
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
		removed := doomed[engine.Fold(id)] || prune && !inFile[engine.Fold(id)]
		if removed {
			p.note("removed", s.kind, id)
		}
		return removed
	})
	if len(merged) == 0 {
		merged = nil
	} else if len(merged) > max(engine.MaxPeople, len(stored)) { // or its export would be refused
		return nil, engine.Errorf(engine.TooLarge, s.key, "would come to %d; the limit is 50,000 in a workspace", len(merged))
	}
	return merged, err
}

// recheck holds the entries to the new workspace, since those that the file does not list may name what it removes.
func (s section[T]) recheck(p *Proposal, entries []T) (err error) {
	for i, old := range entries {
		id := *s.id(&old)
		if entries[i], err = s.check(old, old); err != nil {
			return engine.Errorf(engine.Conflict, "", "this would break %s %q, so change or remove that %[1]s first or in the same file: %[3]v", s.kind, id, err)
		}
		if !reflect.DeepEqual(entries[i], old) {
			p.note("changed", s.kind, id)
		}
	}
	return nil
}

// claimID checks an id that the file defines, and refuses one that it has defined before.
func claimID(id string, claimed map[string]bool) (string, error) {
	id, err := NewName("id", id)
	if err == nil && claimed[engine.Fold(id)] {
		err = invalid("id", "%q is listed twice", id)
	}
	claimed[engine.Fold(id)] = true
	return id, err
}

func removals[V any](kind string, ids []string, known map[string]V) (map[string]bool, error) {
	doomed := map[string]bool{}
	for _, id := range ids {
		if _, ok := known[engine.Fold(id)]; !ok {
			return nil, engine.Errorf(engine.NotFound, "", "%v", engine.Unknown("", kind, id, maps.Keys(known)))
		}
		doomed[engine.Fold(id)] = true
	}
	return doomed, nil
}

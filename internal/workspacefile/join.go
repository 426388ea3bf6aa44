package workspacefile

import (
	"maps"
	"reflect"
	"slices"

	"github.com/allot/allot/engine"
)

// Join returns the parts as one workspace file, of any size. A person's entries become one, and the
// other lists are put end to end.
func (f File) Join() engine.Workspace {
	if len(f) == 1 {
		return f[0].Workspace
	}
	var whole engine.Workspace
	for _, part := range f {
		overlay(&whole, part.Workspace)
	}
	entries, position := whole.People, map[string]int{}
	whole.People = nil
	for _, entry := range entries {
		if i, ok := position[engine.Fold(entry.ID)]; ok {
			mergePerson(&whole.People[i], entry)
		} else {
			position[engine.Fold(entry.ID)] = len(whole.People)
			whole.People = append(whole.People, entry)
		}
	}
	return whole
}

// Listing returns a file that lists all that the parts do, with only the ids of the people. It fits one
// request, so applying it with prune removes whatever no part lists.
func (f File) Listing() engine.Workspace {
	listing := f.Join()
	listing.People = slices.Clone(listing.People)
	for i, person := range listing.People {
		listing.People[i] = engine.Person{ID: person.ID}
	}
	return listing
}

func mergePerson(person *engine.Person, update engine.Person) {
	if person.Attendance.Has() && update.Attendance.Has() {
		marks := maps.Clone(person.Attendance.Value)
		maps.Copy(marks, update.Attendance.Value)
		update.Attendance.Value = marks
	}
	overlay(person, update)
}

// overlay adds top's slices to those of the struct base, and sets each other field that top gives.
func overlay[T any](base *T, top T) {
	for field, value := range reflect.ValueOf(top).Fields() {
		into := reflect.ValueOf(base).Elem().FieldByIndex(field.Index)
		if value.Kind() == reflect.Slice {
			into.Set(reflect.AppendSlice(into, value))
		} else if !value.IsZero() {
			into.Set(value)
		}
	}
}

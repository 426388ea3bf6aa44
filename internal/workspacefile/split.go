package workspacefile

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
)

// markBytes is the most that one day's attendance takes as JSON.
const markBytes = len(`"2027-03-01":"present",`)

// split cuts a whole workspace into parts of about size bytes as JSON. Their order lets anything name
// anything else: first everyone's id and email, then all but the people, then the people in full.
//
// The workspace without its people, and a person without their attendance, are never cut. The engine
// keeps each of them small enough for a part.
func split(whole engine.Workspace, size int) []engine.Workspace {
	var names, details []engine.Person
	for _, person := range whole.People {
		// A rule notifies only someone with an email, and must give nothing to someone who has left.
		names = append(names, engine.Person{ID: person.ID, Email: person.Email, Active: person.Active})
		details = append(details, splitPerson(person, size)...)
	}
	whole.People = nil
	return slices.Concat(pack(names, size), []engine.Workspace{whole}, pack(details, size))
}

// splitPerson returns updates that add up to the person, since attendance merges by date.
func splitPerson(person engine.Person, size int) []engine.Person {
	if jsonSize(person) <= size {
		return []engine.Person{person}
	}
	attendance := person.Attendance.Value
	person.Attendance = engine.Opt[map[string]engine.Mark]{}
	updates := []engine.Person{person}
	for dates := range slices.Chunk(slices.Sorted(maps.Keys(attendance)), size/markBytes) {
		marks := make(map[string]engine.Mark, len(dates))
		for _, date := range dates {
			marks[date] = attendance[date]
		}
		updates = append(updates, engine.Person{ID: person.ID, Attendance: engine.Set(marks)})
	}
	return updates
}

// pack fills parts with people, in order. No part may list a person twice.
func pack(people []engine.Person, size int) (parts []engine.Workspace) {
	room := 0
	for i, person := range people {
		needs := jsonSize(person) + len(",")
		if needs > room || person.ID == people[i-1].ID {
			parts, room = append(parts, engine.Workspace{}), size
		}
		last := &parts[len(parts)-1]
		last.People, room = append(last.People, person), room-needs
	}
	return parts
}

func jsonSize(person engine.Person) int {
	data, _ := json.Marshal(person) // writing the part reports any failure
	return len(data)
}

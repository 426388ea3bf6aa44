package scheduler_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/simulate"
)

// editAtRandom changes every part of the workspace while tickets come and go. The reference knows
// only one type, so here the trimmed boards must match the whole one, and the workspace has to
// export, load and simulate.
func (w *world) editAtRandom() {
	for range 40 {
		command := w.dice.edit(w.whole.Export(), w.reference)
		w.t.Logf("%T%s", command, asJSON(command))
		result, err := w.whole.Apply(command, scheduler.Sender{}, w.reference.now)
		changes := w.whole.Flush()
		if err != nil {
			require.NotEmpty(w.t, engine.CodeOf(err), err)
			require.True(w.t, changes.Empty(), "a refused edit changes nothing")
			continue
		}
		w.checkStored(command, result, changes)
		requireExportLoads(w.t, w.whole)
		if result.Applied != nil && len(result.Applied.Changes) == 0 {
			require.Empty(w.t, result.Applied.Consequences, "a file that changes nothing is harmless")
		}
	}
	export := w.whole.Export()
	require.Equal(w.t, asJSON(export), asJSON(w.stored.load().Export()))

	for _, ofTheTime := range []bool{false, true} {
		recording, err := simulate.Record(w.stored.events, simulate.RecordOptions{RulesOfTheTime: ofTheTime})
		require.NoError(w.t, err)
		report, err := simulate.Run(w.t.Context(), simulate.Input{Today: export, Draft: &export, Traffic: recording})
		if outdated, ok := errors.AsType[simulate.OutdatedError](err); ok {
			require.False(w.t, outdated.Until.After(w.reference.now))
			if !ofTheTime {
				continue
			}
			// The draft is today's setup, which the record does not fit. The rules of the time always do.
			report, err = simulate.Run(w.t.Context(), simulate.Input{Today: export, Traffic: recording})
			report.Draft = &simulate.Outcome{}
		}
		require.NoError(w.t, err)
		for _, note := range slices.Concat(report.Today.Notes, report.Draft.Notes) {
			require.NotRegexp(w.t, `refused: .*(unknown|must be|is required|would break|cannot remove)`, note, "a replay takes whatever the workspace once took")
		}
	}
}

// anyOf returns a random part of the names, in any order and either letter case.
func (d dice) anyOf(names ...string) (some []string) {
	for _, i := range d.Perm(len(names)) {
		if d.chance(0.8) {
			some = append(some, oneOf(d, names[i], names[i], strings.ToUpper(names[i])))
		}
	}
	return some
}

func (d dice) ticketType(id string) engine.Type {
	t := engine.Type{ID: id, Statuses: d.anyOf("new", "open", "done", "parked"), Stages: d.anyOf("draft", "review")}
	for _, status := range t.Statuses {
		if d.chance(map[string]float64{"done": 0.8, "parked": 0.5}[engine.Fold(status)]) {
			t.Done = append(t.Done, status)
		}
	}
	for _, id := range d.anyOf("amount", "customer", "language") {
		field := engine.Field{ID: id, Kind: oneOf(d, engine.FieldText, engine.FieldDropdown, oneOf(d, engine.FieldKinds...)), Required: d.chance(0.05)}
		if field.Kind.HasOptions() {
			field.Options = d.anyOf("english", "hindi", "acme")
		}
		t.Fields = append(t.Fields, field)
	}
	if d.chance(0.9) {
		t.Fields = append(t.Fields, baseWorkspace().Types[0].Fields[3:]...)
	}
	return t
}

// edit returns a random change to a workspace or a ticket. Many are refused.
func (d dice) edit(export engine.Workspace, m *reference) engine.Command {
	people := m.people
	typeID, ruleID, personID := oneOf(d, "job", "job", "task"), fmt.Sprint("r", d.IntN(5)), oneOf(d, people...).id
	var edit engine.Apply
	switch d.IntN(12) {
	case 0, 1, 2:
		edit.File.Types = []engine.Type{d.ticketType(typeID)}
		edit.File.Types[0].Triage, edit.File.Types[0].Parked = d.triage(people), maybe(d, 0.3, []string{"open"})
	case 3:
		r := d.rule(ruleID, people)
		r.Space, r.Type, r.Types = oneOf(d, "", "day", "Day", "night"), "", someOf(d, []string{"task", "job"})
		edit.File = baseWorkspace()
		edit.File.Types, edit.File.Rules = nil, []engine.Rule{r}
	case 4, 5:
		field, skills := oneOf(d, "language", "language", "customer"), d.anyOf("english", "hindi", "acme")
		levels := map[string]int{}
		for _, skill := range skills {
			levels[skill] = 1 + d.IntN(3)
		}
		edit.File.People = []engine.Person{{
			ID: personID, Active: engine.Set(d.chance(0.7)), Groups: engine.Set(d.anyOf(groups...)), Roles: engine.Set(d.anyOf("senior")),
			Skills: engine.Set(map[string][]string{field: skills}), Levels: engine.Set(map[string]map[string]int{field: levels}),
		}}
	case 6:
		edit.Remove = oneOf(d,
			engine.Removal{Rules: []string{ruleID}}, engine.Removal{Rules: []string{ruleID}}, engine.Removal{Types: []string{typeID}},
			engine.Removal{Groups: d.anyOf(groups...)}, engine.Removal{People: []string{personID}}, engine.Removal{Agents: []string{oneOf(d, "first", "backup")}})
	case 7:
		export.Rules = slices.DeleteFunc(slices.Clone(export.Rules), func(engine.Rule) bool { return d.chance(0.5) })
		export.People = slices.DeleteFunc(export.People, func(engine.Person) bool { return d.chance(0.1) })
		export.Groups = d.anyOf(groups...)
		edit = engine.Apply{File: export, Prune: true}
	case 8:
		edit.File.SLAs, edit.File.Calendars = []engine.SLA{d.sla(fmt.Sprint("s", d.IntN(3)), people)}, d.office(m)
		edit.File.SLAs[0].Type, edit.File.People = typeID, []engine.Person{d.person(m, m.person(personID), 0.7)}
	case 9:
		edit.Remove = oneOf(d, engine.Removal{SLAs: []string{fmt.Sprint("s", d.IntN(3))}}, engine.Removal{Calendars: []string{"office"}})
		edit.File.PresenceTTL = maybe(d, 0.5, engine.Set(d.minutes()))
	default:
		ticket := d.ticket(&refTicket{id: fmt.Sprint("e", d.IntN(3))}, m.now, 0.3)
		ticket.Type, ticket.Status = engine.Set(typeID), engine.Set(oneOf(d, "new", "done", "parked"))
		return engine.Put{Tickets: []engine.Ticket{ticket}}
	}
	return edit
}

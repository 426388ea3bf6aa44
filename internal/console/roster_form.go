package console

import (
	"fmt"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/console/ui"
)

// shiftsForm is a person's roster for one week. Shifts on other weeks' dates are not shown, and
// saving keeps them.
type shiftsForm struct {
	Shifts     []engine.Shift `json:"shifts"`
	Dated      []engine.Shift `json:"dated"`
	Leave      []leaveRow     `json:"leave"`
	Attendance []markRow      `json:"attendance"`
}

type markRow struct {
	Date string      `json:"date"`
	Mark engine.Mark `json:"mark"`
	// Was is the mark that the form first showed, so that saving undoes nobody else's.
	Was engine.Mark `json:"was"`
}

func formOfShifts(person engine.Profile, days []time.Time) (form shiftsForm, otherWeeks []engine.Shift) {
	form.Leave = rowsOfLeave(person.Leave)
	for _, shift := range person.Shifts {
		switch {
		case shift.Date == "":
			form.Shifts = append(form.Shifts, shift)
		case date(days[0]) <= shift.Date && shift.Date <= date(days[len(days)-1]):
			form.Dated = append(form.Dated, shift)
		default:
			otherWeeks = append(otherWeeks, shift)
		}
	}
	for _, day := range days {
		mark := person.Attendance[date(day)]
		form.Attendance = append(form.Attendance, markRow{date(day), mark, mark})
	}
	return form, otherWeeks
}

func (v *visit) editRoster() error {
	person, _, err := v.lookUp(v.param("id"))
	if err != nil {
		return err
	}
	days := v.week()
	shown, otherWeeks := formOfShifts(person.Profile, days)
	d := &draft{Form: ui.FormOf(shown)}
	back := v.url("/roster", "week", v.param("week"), "group", v.param("group"), "q", v.param("q"), "page", v.param("page"))
	if !v.posted() {
		return v.render(v.shiftsPage(d, person, days, shown, back))
	}
	d.Form = ui.Posted(v.r.PostForm)
	var form shiftsForm
	d.Decode(&form)
	return v.submit(d, v.shiftsPage(d, person, days, form, back), back, func() (engine.Command, string) {
		marks := map[string]engine.Mark{}
		for _, row := range form.Attendance {
			if row.Mark != row.Was {
				marks[row.Date] = row.Mark
			}
		}
		return engine.UpdatePerson{Person: engine.Person{
			ID: person.ID, Shifts: engine.Set(slices.Concat(form.Shifts, form.Dated, otherWeeks)),
			Leave: engine.Set(leaveOfRows(form.Leave)), Attendance: engine.Set(marks),
		}}, "Saved the roster of " + v.name(person.ID) + "."
	})
}

// placeRefusals words refusals as the form does, and moves that of a dated shift to its own list. The engine saw
// both lists of shifts as one.
func (f shiftsForm) placeRefusals(d *draft) {
	for i := range f.Dated {
		d.Move(fmt.Sprintf("shifts[%d]", len(f.Shifts)+i), fmt.Sprintf("dated[%d]", i))
	}
	const start, end = "say when it starts", "say when it ends"
	d.RephraseRows("shifts", map[string]string{
		"days": "choose its days", "from": start, "to": end, "until": "Until must not be before Starting",
		"every": "Every takes 1 to 52 weeks, and needs a Starting date to count from",
	})
	d.RephraseRows("dated", map[string]string{"days": "choose its date", "from": start, "to": end})
	d.RephraseRows("leave", leaveRefusals)
}

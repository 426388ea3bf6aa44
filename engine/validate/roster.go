package validate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

func checkShift(shift engine.Shift) (checked engine.Shift, err error) {
	switch {
	case len(shift.Days) > 0 && shift.Date != "":
		return checked, invalid("date", "a shift has either days or a date, not both")
	case shift.Date != "":
		checked.Date, err = checkDate("date", shift.Date)
	case len(shift.Days) > 0:
		checked.Days, err = resolveAll("days", shift.Days, checkWeekday)
	default:
		return checked, invalid("days", "a shift needs days or a date")
	}
	if err != nil {
		return checked, err
	}
	if checked.From, err = checkClock("from", shift.From); err != nil {
		return checked, err
	}
	if strings.TrimSpace(shift.To) == "24:00" {
		shift.To = "00:00"
	}
	checked.To, err = checkClock("to", shift.To)
	return checked, err
}

func checkWeekday(field, day string) (string, error) {
	for i, short := range engine.Weekdays {
		if typed := engine.Fold(day); len(typed) >= 3 && strings.HasPrefix(engine.Fold(time.Weekday(i).String()), typed) {
			return short, nil
		}
	}
	return OneOf(field, "day", day, engine.Weekdays)
}

func checkClock(field, text string) (string, error) {
	clock, ok := timeOfDay(text)
	if !ok || clock.SinceMidnight%time.Minute != 0 {
		return "", invalid(field, "%q is not a time of day such as 09:00 or 22:30", show.Clip(text))
	}
	return clock.String(), nil
}

func checkDate(field, text string) (string, error) {
	date, err := time.Parse("2006-1-2", strings.TrimSpace(text))
	if err != nil {
		return "", invalid(field, "%q is not a date such as 2027-03-01", show.Clip(text))
	}
	return date.Format(time.DateOnly), nil
}

func checkLeave(leave engine.Leave) (checked engine.Leave, err error) {
	if checked.From, err = checkDate("from", leave.From); err != nil {
		return checked, err
	}
	if checked.To, err = checkDate("to", cmp.Or(leave.To, leave.From)); err == nil && checked.To < checked.From {
		err = invalid("to", "%s is before the first day, %s", checked.To, checked.From)
	}
	return checked, err
}

func mergeAttendance(stored map[string]engine.Mark, patch engine.Opt[map[string]engine.Mark]) (map[string]engine.Mark, error) {
	merged := map[string]engine.Mark{}
	if !patch.Null {
		maps.Copy(merged, stored)
	}
	for _, typed := range slices.Sorted(maps.Keys(patch.Value)) {
		place := "attendance." + show.Clip(typed)
		date, err := checkDate(place, typed)
		if err != nil {
			return nil, err
		}
		if mark := patch.Value[typed]; mark == "" {
			delete(merged, date)
		} else if merged[date], err = OneOf(place, "mark", mark, []engine.Mark{engine.Present, engine.Absent}); err != nil {
			return nil, err
		}
	}
	return nilIfEmpty(merged), nil
}

func nilIfEmpty[K comparable, V any](m map[K]V) map[K]V {
	if len(m) == 0 {
		return nil
	}
	return m
}

// checkEach checks every entry of a list, and returns their stored forms.
func checkEach[T any](field string, list []T, check func(T) (T, error)) ([]T, error) {
	var checked []T
	for i, entry := range list {
		entry, err := check(entry)
		if err != nil {
			return nil, engine.Within(at(field, i), err)
		}
		checked = append(checked, entry)
	}
	return checked, nil
}

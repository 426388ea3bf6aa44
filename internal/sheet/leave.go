package sheet

import (
	"cmp"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

const leaveLayout = "2006-01-02T15:04"

// readLeave reads leave from a date to until. A time under from is on its first day, and one under to on its last.
// Without until, the two are read as a shift's are.
func readLeave(r row, date, until string, timed bool) engine.Leave {
	at := func(date string, sinceMidnight time.Duration) string {
		day, _ := time.Parse(time.DateOnly, date) // parseDate wrote it
		return day.Add(sinceMidnight).Format(leaveLayout)
	}
	leave := engine.Leave{From: date, To: cmp.Or(until, date)}
	if !timed {
		return leave
	}
	if until == "" && !r.blank("from") && !r.blank("to") {
		from, to := readHours(r)
		if to.SinceMidnight <= from.SinceMidnight {
			to.SinceMidnight += oneDay
		}
		return engine.Leave{From: at(date, from.SinceMidnight), To: at(date, to.SinceMidnight)}
	}
	if from := optional(r, "from", parseShiftTime); from.Has() {
		leave.From = at(date, from.Value.SinceMidnight)
	}
	if to := optional(r, "to", parseShiftTime); to.Has() {
		if leave.To = at(leave.To, to.Value.SinceMidnight); leave.To <= max(leave.From, at(date, 0)) {
			r.fail("to", "the leave ends at %s, which is not after it begins", leave.To)
		}
	}
	return leave
}

// leaveCells returns the cells date, from, to and until.
func leaveCells(leave engine.Leave) (date, from, to, until string) {
	date, from, _ = strings.Cut(leave.From, "T")
	until, to, _ = strings.Cut(leave.To, "T")
	return date, from, to, until
}

func leaveKey(l engine.Leave) string { return l.From + " " + cmp.Or(l.To, l.From) }

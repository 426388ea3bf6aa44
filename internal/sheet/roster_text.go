package sheet

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/allot/allot/engine"
)

// ShiftText returns a shift as in "mon,tue 09:00-17:00 every 2 weeks from 2027-03-01".
func ShiftText(s engine.Shift) string {
	text := fmt.Sprintf("%s %s-%s", cmp.Or(s.Date, strings.Join(s.Days, ",")), s.From, s.To)
	if s.Every > 1 {
		text += fmt.Sprintf(" every %d weeks", s.Every)
	}
	if s.Starting != "" {
		text += " from " + s.Starting
	}
	if s.Until != "" {
		text += " until " + s.Until
	}
	return text
}

// LeaveText returns leave or a holiday as in "2027-03-01 to 2027-03-05".
func LeaveText(l engine.Leave) string {
	if l.To == "" || l.To == l.From {
		return l.From
	}
	return l.From + " to " + l.To
}

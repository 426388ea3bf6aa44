package check

import (
	"slices"
	"time"
)

// duty is where a person's roster puts them during one minute.
type duty struct {
	minute int64
	// away names what keeps them from all work: absence, leave or a holiday. offShift says why they are not on shift.
	away, offShift string
	present        bool
}

func (w *workspace) duty(p *person) duty {
	if minute := w.now.Unix() / 60; p.duty.minute != minute {
		p.duty = p.dutyAt(w.now, w.calendar(p.Calendar))
		p.duty.minute = minute
	}
	return p.duty
}

// dutyAt judges a shift by the date on which it began, and someone who is not on shift by today's.
func (p *person) dutyAt(now time.Time, c *calendar) duty {
	local, d := p.Timezone.local(now), duty{offShift: "roster"}
	dates := underWay(p.Shifts, local)
	if len(p.Shifts) == 0 && c != nil {
		local, dates, d.offShift = c.Timezone.local(now), c.underWay(now), "opening hours"
	}
	if slices.ContainsFunc(p.Shifts, func(s shift) bool { _, on := s.began(local); return on }) {
		d.offShift = "rota"
	}
	if len(dates) == 0 {
		d.away = p.awayOn(local.Format(time.DateOnly), now, c)
		return d
	}
	d.offShift = ""
	for i, date := range dates {
		away := p.awayOn(date, now, c)
		if i == 0 || away == "" || away == "holiday" && d.away != "" {
			d.away = away
		}
		d.present = d.present || away == "" && p.Attendance[date] == "present"
	}
	return d
}

func (p *person) awayOn(date string, now time.Time, c *calendar) string {
	clock := p.Timezone.local(now).Format("2006-01-02T15:04")
	timed := func(end string) bool { return len(end) > len(date) }
	onLeave := func(l leave) bool {
		return (timed(l.From) && l.From <= clock || !timed(l.From) && l.From <= date) && (timed(l.To) && clock < l.To || !timed(l.To) && date <= l.To)
	}
	switch {
	case p.Attendance[date] == "absent":
		return "roster"
	case slices.ContainsFunc(p.Leave, onLeave):
		return "leave"
	case c.holiday(date):
		return "holiday"
	}
	return ""
}

func (w *workspace) absent(p *person) bool {
	away := w.duty(p).away
	return !p.Active || away != "" && away != "holiday"
}

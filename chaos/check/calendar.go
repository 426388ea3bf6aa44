package check

import (
	"slices"
	"strings"
	"time"
)

// calendar says when a desk is open. A nil calendar always is.
type calendar struct {
	ID       string  `json:"id"`
	Timezone zone    `json:"timezone"`
	Hours    []shift `json:"hours"`
	Holidays []leave `json:"holidays"`

	openIn map[int64]bool // by minute, as far as anyone has asked
}

type shift struct {
	Days     []string `json:"days"`
	Date     string   `json:"date"`
	From     string   `json:"from"`
	To       string   `json:"to"`
	Starting string   `json:"starting"`
	Until    string   `json:"until"`
	Every    int      `json:"every"`
}

// leave has ends that are dates, or dates with a time.
type leave struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// zone is UTC until it is read.
type zone struct{ location *time.Location }

func (z *zone) UnmarshalText(text []byte) (err error) {
	z.location, err = time.LoadLocation(string(text))
	return err
}

func (z zone) local(t time.Time) time.Time {
	if z.location == nil {
		return t.UTC()
	}
	return t.In(z.location)
}

// began returns the day on which the shift began, if its weekday and hours put it under way at a local time.
func (s shift) began(local time.Time) (day time.Time, underWay bool) {
	clock, overnight := local.Format("15:04"), s.To <= s.From
	if day = local; overnight && clock < s.To {
		day = local.AddDate(0, 0, -1)
	} else if clock < s.From || !overnight && clock >= s.To {
		return day, false
	}
	return day, s.Date == day.Format(time.DateOnly) || slices.Contains(s.Days, strings.ToLower(day.Format("Mon")))
}

// inRota reports whether starting, until and every let the shift begin on a day.
func (s shift) inRota(day time.Time) bool {
	date, weeks := day.Format(time.DateOnly), 0
	for ; s.Every > 1 && day.Format(time.DateOnly) > s.Starting; day = day.AddDate(0, 0, -1) {
		if day.Weekday() == time.Monday {
			weeks++
		}
	}
	return date >= s.Starting && (s.Until == "" || date <= s.Until) && weeks%max(1, s.Every) == 0
}

// underWay returns the dates on which the shifts that are under way at a local time began.
func underWay(shifts []shift, local time.Time) (dates []string) {
	for _, s := range shifts {
		if day, on := s.began(local); on && s.inRota(day) {
			dates = append(dates, day.Format(time.DateOnly))
		}
	}
	return dates
}

// underWay is the same for the calendar's hours, whether or not it is a holiday.
func (c *calendar) underWay(t time.Time) []string {
	if len(c.Hours) == 0 {
		return []string{c.Timezone.local(t).Format(time.DateOnly)}
	}
	return underWay(c.Hours, c.Timezone.local(t))
}

func (c *calendar) holiday(date string) bool {
	return c != nil && slices.ContainsFunc(c.Holidays, func(run leave) bool { return run.From <= date && date <= run.To })
}

func (c *calendar) open(t time.Time) bool {
	if c == nil {
		return true
	}
	open, known := c.openIn[t.Unix()/60]
	if !known {
		if c.openIn == nil {
			c.openIn = map[int64]bool{}
		}
		open = slices.ContainsFunc(c.underWay(t), func(date string) bool { return !c.holiday(date) })
		c.openIn[t.Unix()/60] = open
	}
	return open
}

func restOfMinute(t time.Time) time.Duration { return t.Truncate(time.Minute).Add(time.Minute).Sub(t) }

// add returns when this much open time has passed. It goes minute by minute.
func (c *calendar) add(t time.Time, left time.Duration) time.Time {
	for ; c != nil && left > 0; t = t.Add(restOfMinute(t)) {
		if !c.open(t) {
			continue
		}
		if left <= restOfMinute(t) {
			break
		}
		left -= restOfMinute(t)
	}
	return t.Add(left)
}

// between returns the open time from one instant to a later one.
func (c *calendar) between(t, to time.Time) (total time.Duration) {
	for ; t.Before(to); t = t.Add(restOfMinute(t)) {
		if c.open(t) {
			total += min(restOfMinute(t), to.Sub(t))
		}
	}
	return total
}

package icalendar

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

const (
	// maxSearchedDays is how many days all the rules of a file may be followed through. The library takes time
	// for each day, whether or not the rule falls on it.
	maxSearchedDays = 50_000_000
	maxOccurrences  = 100_000 // of one event
)

// Series is the starts of an event's occurrences.
type Series struct {
	// Regular holds those of its rule, in order, and Extra the others. An event that does not repeat has one Extra.
	Regular []Occurrence
	Extra   []time.Time
	// Weeks is above 0 if the rule is no more than some weekdays in every so many weeks.
	Weeks int
	// Unfinished is set if the rule goes on after Regular: to Until, or for ever if that is zero.
	Unfinished bool
	Until      time.Time
	// LastYear is the last that Regular covers in full, if it is Unfinished.
	LastYear int
}

// Occurrence is a start that a rule gives. It is Skipped if it was deleted, or has an event of its own.
type Occurrence struct {
	Start   time.Time
	Skipped bool
}

// Starts returns all that take place.
func (s Series) Starts() []time.Time {
	starts := slices.Clone(s.Extra)
	for _, o := range s.Regular {
		if !o.Skipped && (!s.Unfinished || o.Start.Year() <= s.LastYear) {
			starts = append(starts, o.Start)
		}
	}
	return starts
}

// Series follows an event to its end, or to the end of the year that is so many years after now or its start.
// An error with the code TooLarge is about the whole file.
func (f *File) Series(e *Event, now time.Time, years int) (s Series, err error) {
	for _, p := range e.source.GetProperties("RDATE") {
		starts, err := f.starts(e, p)
		if err != nil {
			return s, err
		}
		s.Extra = append(s.Extra, starts...)
	}
	switch rules := e.source.GetProperties("RRULE"); {
	case len(rules) > 1 || e.source.HasProperty("EXRULE"):
		return s, errors.New("it has several rules for repeating; make an event for each")
	case len(rules) == 0 || e.source.HasProperty("RECURRENCE-ID"):
		s.Extra = append(s.Extra, e.Start)
	default:
		s.LastYear = max(now.Year(), e.Start.Year()) + years
		err = f.follow(e, rules[0].Value, &s)
	}
	s.Extra = slices.DeleteFunc(s.Extra, func(start time.Time) bool { return e.skipped[start.Truncate(day)] })
	return s, err
}

func (f *File) follow(e *Event, text string, s *Series) error {
	rule, err := e.readRule(text)
	if err != nil {
		return err
	}
	// The end is watched here, to tell it from a search that found nothing more before the year 10000.
	count := rule.Count
	s.Until, s.Weeks = rule.Until, weeksOf(rule)
	rule.Count, rule.Until = 0, time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
	recurrence, err := rrule.NewRRule(rule)
	if err != nil {
		return fmt.Errorf("its rule %.80q is wrong: %w", text, err)
	}
	horizon, next, previous := e.horizon(s), recurrence.Iterator(), e.Start
	for taken := 0; ; taken++ {
		start, found := next()
		if !found {
			start = rule.Until
		}
		if f.searched += (start.Unix() - previous.Unix()) / int64(day.Seconds()); f.searched > maxSearchedDays {
			return tooLarge("with %s, the repeating events span more than the limit of %d days in all; import fewer at once, or for fewer years", e, maxSearchedDays)
		}
		if previous = start; len(s.Regular) == 0 && !start.Equal(e.Start) {
			s.Extra, taken = append(s.Extra, e.Start), 1 // the start counts even if the rule does not give it
		}
		switch {
		case !found && len(s.Regular) == 0:
			return fmt.Errorf("its rule %.80q falls on no date", text)
		case !found, count > 0 && taken >= count, !s.Until.IsZero() && start.After(s.Until):
			return nil
		case count == 0 && start.After(horizon):
			s.Unfinished = true
			return nil
		case taken == maxOccurrences:
			return fmt.Errorf("it repeats more than the limit of %d times; give it a later start or an earlier end", maxOccurrences)
		}
		s.Regular = append(s.Regular, Occurrence{start, e.skipped[start.Truncate(day)]})
	}
}

// horizon leaves a weekly rule a whole round after the last date that it skips, from which the rest follows.
func (e *Event) horizon(s *Series) time.Time {
	last := time.Date(s.LastYear, 12, 31, 0, 0, 0, 0, time.UTC)
	for date := range e.skipped {
		if s.Weeks > 0 && date.After(last) {
			last = date
		}
	}
	return last.AddDate(0, 0, 1+7*s.Weeks).Add(-time.Second)
}

// readRule refuses rules that repeat within a day, and those that would make the library hang or panic.
func (e *Event) readRule(text string) (rrule.ROption, error) {
	const maxRuleBytes, maxInterval = 300, 1000
	text = strings.ToUpper(strings.TrimRight(text, ";"))
	rule, err := rrule.StrToROption(text)
	if err != nil {
		return rrule.ROption{}, fmt.Errorf("its rule %.80q cannot be read: %.80w", text, err)
	}
	other := func(list []int, own int) bool { return len(list) > 0 && !slices.Equal(list, []int{own}) }
	pastMonth := func(d rrule.Weekday) bool {
		return (rule.Freq == rrule.MONTHLY || len(rule.Bymonth) > 0) && max(d.N(), -d.N()) > 5
	}
	switch {
	case rule.Freq > rrule.DAILY, other(rule.Byhour, e.Start.Hour()), other(rule.Byminute, e.Start.Minute()), other(rule.Bysecond, e.Start.Second()):
		return *rule, fmt.Errorf("its rule %.80q repeats within a day; daily is the most often, so make an event for each time of day", text)
	case len(text) > maxRuleBytes, rule.Interval > maxInterval:
		return *rule, fmt.Errorf("its rule %.80q is over the limit of %d bytes or an INTERVAL of %d", text, maxRuleBytes, maxInterval)
	case len(rule.Byeaster) > 0, rule.Count < 0, slices.ContainsFunc(rule.Byweekday, pastMonth):
		return *rule, fmt.Errorf("its rule %.80q is not one that iCalendar allows", text)
	}
	_, until, _ := strings.Cut(text, "UNTIL=")
	switch until, _, _ = strings.Cut(until, ";"); {
	case len(until) == len("20270301"):
		rule.Until = rule.Until.Add(day - time.Second)
	case !strings.HasSuffix(until, "Z"):
	case e.AllDay && (e.Zone == nil || e.Zone == time.UTC):
		// It is the first second of the last day in some zone, or the last.
		short := time.Duration(rule.Until.Second()/59) * time.Second
		rule.Until = e.own(stamp{at: rule.Until, zone: time.UTC}).Add(-short)
	default:
		rule.Until = convert(rule.Until, time.UTC, e.Zone)
	}
	rule.Dtstart = e.Start
	return *rule, nil
}

func weeksOf(rule rrule.ROption) int {
	const most = 52 // of a weekly shift
	interval := max(rule.Interval, 1)
	switch {
	case len(rule.Bysetpos)+len(rule.Bymonth)+len(rule.Bymonthday)+len(rule.Byyearday)+len(rule.Byweekno) > 0, interval > most:
		return 0
	case rule.Freq == rrule.WEEKLY:
		return interval
	case rule.Freq == rrule.DAILY && interval%7 == 0:
		return interval / 7
	case rule.Freq == rrule.DAILY: // every third day comes round in three weeks
		return interval
	}
	return 0
}

package icalendar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
)

// Event is an entry of a calendar, which may repeat.
type Event struct {
	// Number is its place among the file's events, from 1.
	Number int
	// Description is only the first line, and Categories a list with commas.
	Summary, Description, Categories string
	// Organizer and Attendees are mail addresses. Rooms and those who declined are not among them.
	Organizer string
	Attendees []string
	// Declined is set if some attendee has declined.
	Declined bool

	Cancelled, Tentative, OutOfOffice bool

	AllDay bool
	Start  time.Time
	// Length is by the wall clock. That of an all-day event is whole days.
	Length time.Duration
	// Zone is nil for times that hold on anyone's own clock.
	Zone *time.Location

	// Err says why the event cannot be used.
	Err error

	uid      string
	sequence int
	source   *ics.VEvent
	// skipped holds the dates on which it does not repeat.
	skipped map[time.Time]bool
}

// String names the event so that it can be found in a calendar program, or in the file.
func (e *Event) String() string {
	if e.Start.IsZero() {
		return fmt.Sprintf("event %d, %.60q", e.Number, e.Summary)
	}
	return fmt.Sprintf("event %d, %.60q on %s", e.Number, e.Summary, e.Start.Format(time.DateOnly))
}

func (f *File) readEvent(source *ics.VEvent) *Event {
	e := &Event{Number: len(f.Events) + 1, source: source, skipped: map[time.Time]bool{}}
	e.Summary, e.Description, e.uid = e.text("SUMMARY"), e.text("DESCRIPTION"), e.text("UID")
	e.sequence, _ = strconv.Atoi(e.text("SEQUENCE")) // 0 unless given
	e.Organizer = address(e.text("ORGANIZER"))
	e.Cancelled, e.Tentative = e.is("STATUS", "CANCELLED"), e.is("STATUS", "TENTATIVE")
	e.OutOfOffice = e.is("X-MICROSOFT-CDO-BUSYSTATUS", "OOF")
	for _, p := range source.GetProperties("CATEGORIES") {
		e.Categories += p.Value + ","
	}
	for _, p := range source.GetProperties("ATTENDEE") {
		kind, answer := strings.ToUpper(parameter(p, "CUTYPE")), strings.ToUpper(parameter(p, "PARTSTAT"))
		e.Declined = e.Declined || answer == "DECLINED"
		if kind != "ROOM" && kind != "RESOURCE" && answer != "DECLINED" {
			// Apple puts an id of its own in the value, and the address in a parameter.
			e.Attendees = append(e.Attendees, address(cmp.Or(parameter(p, "EMAIL"), p.Value)))
		}
	}
	e.Attendees = slices.Compact(slices.Sorted(slices.Values(e.Attendees)))
	e.Err = f.readTimes(e)
	return e
}

func (e *Event) text(name ics.ComponentProperty) string {
	if p := e.source.GetProperty(name); p != nil {
		return p.Value
	}
	return ""
}

func (e *Event) is(name ics.ComponentProperty, value string) bool {
	return strings.EqualFold(e.text(name), value)
}

func parameter(p *ics.IANAProperty, name string) string {
	return strings.Join(p.ICalParameters[name], ",")
}

func address(uri string) string { return strings.TrimPrefix(strings.ToLower(uri), "mailto:") }

// joinSeries drops the earlier versions of events, and takes each occurrence that has an event of its
// own out of its series.
func (f *File) joinSeries() {
	type identity struct{ uid, occurrence string }
	latest := map[identity]*Event{}
	of := func(e *Event) identity { return identity{e.uid, e.text("RECURRENCE-ID")} }
	for _, e := range f.Events {
		if other := latest[of(e)]; e.uid != "" && (other == nil || other.sequence < e.sequence) {
			latest[of(e)] = e
		}
	}
	all := f.Events
	f.Events = nil
	for _, e := range all {
		if last := latest[of(e)]; last != nil && last.sequence > e.sequence {
			f.Replaced++
			continue
		}
		f.Events = append(f.Events, e)
		if id, series := e.source.GetProperty("RECURRENCE-ID"), latest[identity{uid: e.uid}]; id != nil && series != nil {
			f.detach(e, series, id)
		}
	}
}

func (f *File) detach(e, series *Event, id *ics.IANAProperty) {
	err := f.skip(series, id)
	if parameter(id, "RANGE") != "" {
		err = fmt.Errorf("it changes all later occurrences (RANGE=%.20s); end the series there and begin another", parameter(id, "RANGE"))
	}
	e.Err = cmp.Or(err, e.Err)
	// Outlook writes only what differs from the series.
	e.Cancelled = e.Cancelled || series.Cancelled
	e.Summary, e.Categories = cmp.Or(e.Summary, series.Summary), cmp.Or(e.Categories, series.Categories)
	e.Organizer = cmp.Or(e.Organizer, series.Organizer)
	if !e.source.HasProperty("ATTENDEE") {
		e.Attendees = series.Attendees
	}
	if !e.source.HasProperty("X-MICROSOFT-CDO-BUSYSTATUS") {
		e.OutOfOffice = series.OutOfOffice
	}
}

// Package icalendar reads the events of an iCalendar file, and says when each of them takes place.
//
// Its times are readings of a wall clock, held as UTC, so that adding a day never meets a clock change.
// [Event.On] turns them into readings of another zone's clock.
package icalendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/allot/allot/engine"
)

// The limits of a file.
const (
	MaxEvents    = 50_000
	maxLines     = 2_000_000
	maxLineBytes = 64 << 10
	// maxParameters bounds the parser, which copies the whole line for each one.
	maxParameters = 100
)

// File is an iCalendar file that has been read.
type File struct {
	// Events leaves out those that a later version in the file replaces.
	Events []*Event
	// Others counts the to-dos, journal entries and free/busy lists, and Replaced the earlier versions of events.
	Others, Replaced int

	// fallback stands in for a zone that is not named or not known. It may be nil.
	fallback *time.Location
	zones    map[string]*time.Location
	// searched counts the days through which repeating events have been followed.
	searched int64
}

var (
	beginning = regexp.MustCompile(`(?i)^\s*BEGIN:VCALENDAR`)
	// unread matches properties that are large, or that programs are known to write wrongly.
	unread = regexp.MustCompile(`(?i)^(X-APPLE-|X-ALT-DESC|ATTACH|LOCATION|\s*$)`)
)

// Is reports whether a text is an iCalendar file.
func Is(text string) bool { return beginning.MatchString(text) }

// Read reads a file. What is wrong with a single event is left in its Err.
func Read(text string, fallback *time.Location) (*File, error) {
	var lines lineReader
	calendar, err := ics.ParseCalendarWithOptions(strings.NewReader(strings.TrimSpace(text)),
		ics.WithPropertyParser(lines.read), ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		return nil, refusal
	}
	switch {
	case lines.ended && err != nil:
		return nil, invalid("the file goes on after END:VCALENDAR; import one calendar at a time")
	case errors.Is(err, ics.ErrOutOfLines), err == nil && !lines.ended:
		return nil, invalid("the file ends before END:VCALENDAR, so some of it is missing; export it again")
	case err != nil:
		return nil, invalid("the file is not valid iCalendar near event %d: %v", lines.events, cmp.Or(errors.Unwrap(err), err))
	}
	f := &File{fallback: fallback, zones: map[string]*time.Location{}}
	for _, component := range calendar.Components {
		switch component := component.(type) {
		case *ics.VEvent:
			event := f.readEvent(component)
			event.Cancelled = event.Cancelled || lines.cancels
			f.Events = append(f.Events, event)
		case *ics.VTodo, *ics.VJournal, *ics.VBusy:
			f.Others++
		}
	}
	if len(f.Events) < lines.events {
		return nil, invalid("the file has an event inside another entry, so an END line is missing; export it again")
	}
	f.joinSeries()
	return f, nil
}

// lineReader sees each unfolded line before the library does, and so holds the limits as the file is read.
type lineReader struct {
	lines, events  int
	ended, cancels bool
}

func (r *lineReader) read(line ics.ContentLine) (*ics.BaseProperty, error) {
	text := string(line)
	if r.lines++; r.lines > maxLines {
		return nil, tooLarge("the file has more than the limit of %d lines", maxLines)
	}
	if unread.MatchString(text) {
		return nil, ics.ErrPropertySkipped
	}
	if strings.HasPrefix(text, "DESCRIPTION") { // only its first line is of use
		text, _, _ = strings.Cut(text[:min(len(text), 1000)], `\n`)
	}
	if len(text) > maxLineBytes || strings.Count(text, "=") > maxParameters {
		return nil, tooLarge("the line %.40q is over the limit of %d KiB or %d parameters", text, maxLineBytes>>10, maxParameters)
	}
	property, err := ics.ParseProperty(ics.ContentLine(text))
	if err != nil || property == nil {
		return nil, invalid("the line %.60q, near event %d, is not of the form NAME:value; a line that is continued must begin with a space", text, r.events)
	}
	// The library compares names as they are written, though their letter case means nothing.
	property.IANAToken, property.Value = strings.ToUpper(property.IANAToken), strings.TrimSpace(property.Value)
	for name, values := range property.ICalParameters {
		property.ICalParameters[strings.ToUpper(name)] = values
	}
	if name := property.IANAToken; name == "BEGIN" || name == "END" || name == "METHOD" {
		property.Value = strings.ToUpper(property.Value)
		switch name + ":" + property.Value {
		case "BEGIN:VEVENT":
			r.events++
		case "END:VCALENDAR":
			r.ended = true
		case "METHOD:CANCEL":
			r.cancels = true
		}
	}
	if r.events > MaxEvents {
		return nil, tooLarge("the file has more than the limit of %d events", MaxEvents)
	}
	return property, nil
}

func invalid(format string, args ...any) error {
	return engine.Errorf(engine.Invalid, "", format, args...)
}

func tooLarge(format string, args ...any) error {
	return engine.Errorf(engine.TooLarge, "", format, args...)
}

func unreadable(p *ics.IANAProperty, example string) error {
	return fmt.Errorf("its %s is %.40q, and not like %s", p.IANAToken, p.Value, example)
}

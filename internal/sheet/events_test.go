package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/sheet"
)

// calendarOf makes an iCalendar file of events, whose lines have bars between them.
func calendarOf(events ...string) string {
	var file strings.Builder
	for _, event := range events {
		file.WriteString("BEGIN:VEVENT|" + event + "|END:VEVENT|")
	}
	return strings.ReplaceAll("BEGIN:VCALENDAR|VERSION:2.0|"+file.String()+"END:VCALENDAR|", "|", "\r\n")
}

const (
	team = `{"people": [{"id": "asha", "timezone": "Europe/London"}, {"id": "ben", "name": "Zoë Ben", "email": "ben@example.com", "timezone": "Asia/Kolkata"},
		{"id": "s1", "name": "Sam Roy", "email": "lead@example.com"}, {"id": "s2", "name": "Sam Lee"}]}`
	nineToFive = "|DTSTART:20270301T090000|DTEND:20270301T170000"
)

// rosterFrom returns everyone's shifts and leave after an import, or its refusal.
func rosterFrom(t *testing.T, file string, options ...sheet.Options) string {
	w := newWorkspace(t).with(team)
	if _, err := w.read(sheet.Roster, file, options...); err != nil {
		return err.Error()
	}
	w.load(sheet.Roster, file, options...)
	var lines []string
	for _, p := range w.board.Export().People {
		for _, shift := range p.Shifts.Value {
			lines = append(lines, p.ID+" "+sheet.ShiftText(shift))
		}
		for _, leave := range p.Leave.Value {
			lines = append(lines, p.ID+" leave "+sheet.LeaveText(leave))
		}
	}
	return strings.Join(lines, "; ")
}

func TestWhatAnEventBecomes(t *testing.T) {
	for event, want := range map[string]string{
		"SUMMARY:Asha" + nineToFive:                                                            "asha 2027-03-01 09:00-17:00",
		"SUMMARY:Ben|DTSTART:20270301T200000Z|DURATION:PT8H30M":                                "ben 2027-03-02 01:30-10:00",
		`SUMMARY:Asha|DTSTART;TZID="Eastern Standard Time":20270315T090000|DURATION:PT8H`:      "asha 2027-03-15 13:00-21:00",
		"SUMMARY:Asha|DTSTART;TZID=/mozilla.org/1/Europe/Berlin:20270315T090000|DURATION:PT1H": "asha 2027-03-15 08:00-09:00",
		"SUMMARY:Asha|DTSTART;TZID=Europe/London:20270327T220000|DURATION:PT8H":                "asha 2027-03-27 22:00-07:00",
		"SUMMARY:On call: Asha|DTSTART:20270305T180000|DTEND:20270307T090000":                  "asha 2027-03-05 18:00-18:00; asha 2027-03-06 18:00-09:00",

		"SUMMARY:Asha's vacation|DTSTART;VALUE=DATE:20270602|DTEND;VALUE=DATE:20270605":              "asha leave 2027-06-02 to 2027-06-04",
		"SUMMARY:Asha off|DTSTART;VALUE=DATE:20270602|DURATION:P1W":                                  "asha leave 2027-06-02 to 2027-06-08",
		"SUMMARY:Ben dentist|CATEGORIES:Personal,Sick|DTSTART:20270317T073000Z|DURATION:PT4H":        "ben leave 2027-03-17T13:00 to 2027-03-17T17:00",
		"SUMMARY:Asha|X-MICROSOFT-CDO-BUSYSTATUS:OOF" + nineToFive:                                   "asha leave 2027-03-01T09:00 to 2027-03-01T17:00",
		"SUMMARY:Asha PTO|DTSTART;VALUE=DATE:20270602|RRULE:FREQ=WEEKLY;UNTIL=20270608T230000Z":      "asha leave 2027-06-02; asha leave 2027-06-09",
		"SUMMARY:Asha PTO|DTSTART;VALUE=DATE:20270602|RRULE:FREQ=WEEKLY;UNTIL=20270609T035959Z":      "asha leave 2027-06-02",
		"SUMMARY:Asha leave|ORGANIZER:mailto:asha@example.com|ATTENDEE:ben@example.com" + nineToFive: "asha leave 2027-03-01T09:00 to 2027-03-01T17:00",

		"SUMMARY:Early|ORGANIZER:mailto:lead@example.com|ATTENDEE:mailto:lead@example.com|ATTENDEE;CN=B:MAILTO:Ben@example.com" + nineToFive: "ben 2027-03-01 09:00-17:00",
		"SUMMARY:Early|ORGANIZER:mailto:lead@example.com|ATTENDEE;CUTYPE=ROOM:mailto:desk@example.com" + nineToFive:                          "s1 2027-03-01 09:00-17:00",
		"SUMMARY:[Sam Lee] early" + nineToFive:            "s2 2027-03-01 09:00-17:00",
		"SUMMARY:Asha|STATUS:CANCELLED" + nineToFive:      "",
		"SUMMARY:Asha|RDATE:20270304T100000" + nineToFive: "asha 2027-03-01 09:00-17:00; asha 2027-03-04 10:00-18:00",

		"SUMMARY:Asha|RRULE:FREQ=WEEKLY;BYDAY=MO,WE" + nineToFive:                                        "asha mon,wed 09:00-17:00 from 2027-03-01",
		"SUMMARY:Asha|RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3" + nineToFive:                                 "asha mon 09:00-17:00 every 2 weeks from 2027-03-01 until 2027-03-29",
		"SUMMARY:Asha|RRULE:FREQ=WEEKLY;UNTIL=20990101T080000Z" + nineToFive:                             "asha mon 09:00-17:00 from 2027-03-01 until 2098-12-31",
		"SUMMARY:Asha|RRULE:FREQ=WEEKLY|EXDATE:20400102T090000" + nineToFive:                             "asha mon 09:00-17:00 from 2027-03-01 until 2039-12-26; asha mon 09:00-17:00 from 2040-01-09",
		"SUMMARY:Asha|RRULE:FREQ=WEEKLY;BYDAY=TU;COUNT=3" + nineToFive:                                   "asha tue 09:00-17:00 from 2027-03-02 until 2027-03-09; asha 2027-03-01 09:00-17:00",
		"SUMMARY:Asha|RRULE:FREQ=MONTHLY;BYDAY=1MO;UNTIL=20270405" + nineToFive:                          "asha 2027-03-01 09:00-17:00; asha 2027-04-05 09:00-17:00",
		"SUMMARY:Ben|DTSTART;TZID=Europe/London:20270322T090000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=2": "ben 2027-03-22 14:30-15:30; ben 2027-03-29 13:30-14:30",
	} {
		assert.Equal(t, want, rosterFrom(t, calendarOf(event)), event)
	}
}

func TestAnEventThatIsUnclearIsRefused(t *testing.T) {
	for event, want := range map[string]string{
		"SUMMARY:Early" + nineToFive:                                                   `event 1, "Early" on 2027-03-01: it names no known person`,
		"SUMMARY:Sam" + nineToFive:                                                     "could mean s1 or s2",
		"SUMMARY:Asha|ATTENDEE:mailto:ben@example.com" + nineToFive:                    "names asha, but its attendee is ben",
		"SUMMARY:Asha: holiday cover" + nineToFive:                                     "could be a shift or leave",
		"SUMMARY:Asha kick-off" + nineToFive:                                           "could be a shift or leave",
		"SUMMARY:Asha|DTSTART;VALUE=DATE:20270301":                                     "lasts a day or more",
		"SUMMARY:Asha|DTSTART:20270301T090000":                                         "has no length",
		"SUMMARY:Asha|DTSTART:2027-03-01":                                              `its DTSTART is "2027-03-01"`,
		"SUMMARY:Asha|DTSTART:20270301T090000|DURATION:P1M":                            `its DURATION is "P1M"`,
		"SUMMARY:Asha|DTSTART:20270301T090000|DTEND:20270301T080000":                   "ends before it starts",
		"SUMMARY:Asha|DTSTART;TZID=Customized Time Zone:20270301T090000|DURATION:PT1H": `zone "Customized Time Zone" is not known`,
		"SUMMARY:Zo\xeb" + nineToFive:                                                  "not UTF-8",

		"ORGANIZER:mailto:lead@example.com|ATTENDEE:mailto:new@example.com" + nineToFive:                   `nobody has its attendee's address, "new@example.com"`,
		"ORGANIZER:mailto:lead@example.com|ATTENDEE;PARTSTAT=DECLINED:mailto:ben@example.com" + nineToFive: "names no known person",
		"SUMMARY:OOO|ORGANIZER:mailto:lead@example.com|ATTENDEE:mailto:ben@example.com" + nineToFive:       "could be the leave of s1 or ben",

		"SUMMARY:Asha|RRULE:FREQ=SECONDLY" + nineToFive:                       "repeats within a day",
		"SUMMARY:Asha|RRULE:FREQ=DAILY;BYHOUR=9,10" + nineToFive:              "repeats within a day",
		"SUMMARY:Asha|RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30" + nineToFive: "falls on no date",
		"SUMMARY:Asha|RRULE:FREQ=MONTHLY;BYDAY=53MO" + nineToFive:             "not one that iCalendar allows",
		"SUMMARY:Asha|RRULE:FREQ=DAILY;COUNT=999999999" + nineToFive:          "more than the limit of 100000 times",
		"SUMMARY:Asha|RRULE:FREQ=WEEKLY;BY|DAY=MO" + nineToFive:               `the line "DAY=MO", near event 1, is not of the form`,
	} {
		assert.Contains(t, rosterFrom(t, calendarOf(event)), want, event)
	}
}

func TestOptionsSettleEvents(t *testing.T) {
	file := calendarOf("SUMMARY:Dentist|DTSTART;TZID=Custom:20270301T090000|DURATION:PT1H", "SUMMARY:Team lunch"+nineToFive)
	assert.Equal(t, "asha leave 2027-03-01T08:00 to 2027-03-01T09:00",
		rosterFrom(t, file, sheet.Options{Person: "Asha Rao", As: sheet.AsLeave, Skip: []string{"LUNCH"}, Zone: "Europe/Berlin"}))
}

func TestASeriesWithChangedOccurrencesHoweverItIsSaved(t *testing.T) {
	file := calendarOf(
		"UID:a|RECURRENCE-ID:20270405T080000Z|DTSTART;TZID=GMT Standard Time:20270406T120000|DURATION:PT4H",
		"UID:a|SEQUENCE:1|SUMMARY:Asha|DTSTART;TZID=GMT Standard Time:20270301T090000|DURATION:PT8H|RRULE:FREQ=WEEKLY",
		"UID:a|SEQUENCE:0|SUMMARY:Asha|DTSTART:20270302T090000|DURATION:PT8H",
		"UID:a|RECURRENCE-ID;TZID=GMT Standard Time:20270412T090000|STATUS:CANCELLED",
		`SUMMARY:Zoë|X-APPLE-STRUCTURED-LOCATION;X-TITLE=The "Hub":geo:0,0|BEGIN:VALARM|ATTENDEE:mailto:lead@example.com|END:VALARM`+nineToFive)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	require.NoError(t, err)
	for name, saved := range map[string]string{
		"plain": file, "UTF-16": utf16, "BOM": "\ufeff" + file, "LF": strings.ReplaceAll(file, "\r", ""),
		"folded":     strings.NewReplacer("ë", "\xc3\r\n \xab", "FREQ", "FR\r\n\tEQ").Replace(file),
		"lower case": strings.NewReplacer("BEGIN:VEVENT", "begin:vevent", "DTSTART;TZID", "dtstart;tzid").Replace(file),
	} {
		assert.Equal(t, "asha mon 09:00-17:00 from 2027-03-01 until 2027-03-29; asha mon 09:00-17:00 from 2027-04-19; "+
			"asha 2027-04-06 12:00-16:00; ben 2027-03-01 09:00-17:00", rosterFrom(t, saved), name)
	}
	assert.Contains(t, rosterFrom(t, strings.TrimSuffix(file, "END:VCALENDAR\r\n")), "some of it is missing")
	assert.Contains(t, rosterFrom(t, file+file), "one calendar at a time")
	assert.Contains(t, rosterFrom(t, strings.Replace(file, "RECURRENCE-ID:", "RECURRENCE-ID;RANGE=THISANDFUTURE:", 1)), "all later occurrences")
}

func TestTheLimitsOfACalendarFile(t *testing.T) {
	for _, c := range []struct {
		event  string
		copies int
		want   string
	}{
		{"SUMMARY:Asha", 50_001, "50000 events"},
		{"SUMMARY:Asha leave|RRULE:FREQ=DAILY" + nineToFive, 1000, "250000 dates"},
		{"SUMMARY:Asha|RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30" + nineToFive, 1000, "50000000 days"},
		{"SUMMARY:" + strings.Repeat("a", 1<<16), 1, "64 KiB"},
	} {
		_, err := newWorkspace(t).read(sheet.Roster, calendarOf(slices.Repeat([]string{c.event}, c.copies)...))
		assert.Equal(t, engine.TooLarge, engine.CodeOf(err), c.want)
		assert.Contains(t, fmt.Sprint(err), c.want)
	}
}

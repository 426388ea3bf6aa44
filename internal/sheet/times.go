package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const oneDay = 24 * time.Hour

// clock is a time of day, up to and including 24:00.
type clock struct {
	since time.Duration // midnight
	// meridiem is whether it was written with AM or PM. Without that or a leading zero, an hour
	// before noon is loose: its writer may have meant the afternoon.
	meridiem, loose bool
}

// String returns 09:00, or 09:00:30 if there are seconds.
func (c clock) String() string {
	text := time.Time{}.Add(c.since).Format(time.TimeOnly)
	return strings.TrimSuffix(text, ":00")
}

var clockShape = regexp.MustCompile(`^(\d\d?)(?:([:.h]?)(\d\d)(?::(\d\d(?:[.,]\d{1,9})?))?|h)? ?(?:([ap])\.?(?: ?m\.?)?|hrs?|h)?$`)

// parseClock reads 21:00, 9:00 PM, 9pm, 21.00, 21h00, 2100 and the like.
func parseClock(text string) (clock, error) {
	bad := fmt.Errorf("%s is not a time such as 21:00 or 9:00 PM", quote(text))
	text = plainly(text)
	match := clockShape.FindStringSubmatch(cmp.Or(map[string]string{"noon": "12:00", "midnight": "00:00"}[text], text))
	if match == nil {
		return clock{}, bad
	}
	// The shape leaves each of these a number or empty.
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi(match[3])
	second, _ := time.ParseDuration(strings.Replace(match[4], ",", ".", 1) + "s")

	c := clock{meridiem: match[5] != ""}
	c.loose = !c.meridiem && match[1][0] != '0' && hour < 12
	if c.meridiem {
		if hour < 1 || hour > 12 {
			return clock{}, bad
		}
		hour = hour%12 + map[string]int{"a": 0, "p": 12}[match[5]]
	}
	c.since = time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + second
	// 9.25 and 0.50 could as well be hours, or a share of the day.
	decimal := match[2] == "." && !c.meridiem && (minute == 25 || minute == 50)
	if minute > 59 || second >= time.Minute || c.since > oneDay || decimal {
		return clock{}, bad
	}
	return c, nil
}

var timestampShape = regexp.MustCompile(
	`^(.+?)(?:t|,? (?:at )?)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m) ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?)?$`)

// splitTimestamp returns text as the date if it has no time of day.
func splitTimestamp(text string) (date, clock, offset string) {
	if len(text) <= maxDateBytes {
		if match := timestampShape.FindStringSubmatch(strings.Join(strings.Fields(plainly(text)), " ")); match != nil {
			return match[1], match[2], match[3]
		}
	}
	return text, "", ""
}

func (t *table) parseTimestamp(text string) (time.Time, error) {
	day, timeOfDay, offset := splitTimestamp(text)
	wall, err := t.parseDay(day)
	if err != nil {
		return wall, err
	}
	at, err := parseClock(cmp.Or(timeOfDay, "00:00"))
	if err != nil {
		return wall, err
	}
	wall = wall.Add(at.since)
	if offset != "" {
		east, ok := parseOffset(offset)
		if !ok {
			return wall, fmt.Errorf("%s does not end in an offset such as +05:30", quote(text))
		}
		return wall.Add(-east).In(time.FixedZone("", int(east.Seconds()))), nil
	}
	if t.zone == nil {
		t.note("Times without a zone were read as UTC; name another with --zone.")
		return wall, nil
	}
	return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), t.zone).UTC(), nil
}

func parseOffset(text string) (time.Duration, bool) {
	text = strings.TrimLeft(text, "zutcgm")
	if text == "" {
		return 0, true
	}
	offset, err := parseClock(text[1:])
	if text[0] == '-' {
		offset.since = -offset.since
	}
	return offset.since, err == nil && offset.since.Abs() <= 14*time.Hour
}

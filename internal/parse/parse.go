// Package parse reads booleans, times of day and timestamps as people type them. Workspace files,
// sheets, fields, flags and query parameters all use it, so each takes the same spellings.
package parse

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func lower(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// Bool reads true, yes, on, 1 and the like, and their opposites.
func Bool(text string) (value, ok bool) {
	switch lower(text) {
	case "true", "yes", "y", "t", "1", "on", "x", "✓":
		return true, true
	case "false", "no", "n", "f", "0", "off":
		return false, true
	}
	return false, false
}

// Clock is a time of day, up to and including 24:00.
type Clock struct {
	SinceMidnight time.Duration
	// Meridiem is whether it was written with AM or PM.
	Meridiem bool
	// Loose is set for an hour before noon without AM or a leading zero, which may mean the afternoon.
	Loose bool
	// Exact is set if it has a colon or a meridiem, and so cannot be a number or a duration.
	Exact bool
}

// String returns 09:00, or 09:00:30 if there are seconds.
func (c Clock) String() string {
	return strings.TrimSuffix(time.Time{}.Add(c.SinceMidnight).Format(time.TimeOnly), ":00")
}

var clockShape = regexp.MustCompile(`^(\d\d?)(?: ?([:.h]) ?(\d\d)(?::(\d\d(?:[.,]\d{1,9})?))?|(\d\d)|h)? *(?:([ap])\.?(?: ?m\.?)?|hrs?|h)?$`)

// TimeOfDay reads 21:00, 9:00 PM, 9pm, 21.00, 21h00, 2100, noon and the like.
func TimeOfDay(text string) (c Clock, ok bool) {
	text = strings.Join(strings.Fields(lower(text)), " ")
	match := clockShape.FindStringSubmatch(cmp.Or(namedTimes[text], text))
	if match == nil {
		return c, false
	}
	// The shape leaves each of these a number or empty.
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi(match[3] + match[5])
	second, _ := time.ParseDuration(strings.Replace(match[4], ",", ".", 1) + "s")

	c.Meridiem = match[6] != ""
	c.Loose, c.Exact = !c.Meridiem && match[1][0] != '0' && hour < 12, c.Meridiem || match[2] == ":"
	if c.Meridiem && hour > 12 || match[6] == "p" && hour == 0 {
		return c, false
	} else if c.Meridiem {
		hour = hour%12 + map[string]int{"a": 0, "p": 12}[match[6]]
	}
	c.SinceMidnight = time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + second
	// 9.25 and 0.50 could as well be hours, or a share of the day.
	decimal := match[2] == "." && !c.Meridiem && (minute == 25 || minute == 50)
	return c, minute < 60 && second < time.Minute && c.SinceMidnight <= 24*time.Hour && !decimal
}

var (
	namedTimes   = map[string]string{"noon": "12:00", "midnight": "00:00"}
	zonedLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00"}
	localLayouts = []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}
)

// Timestamp reads RFC 3339, with a space for the T or without the seconds too. One that has no
// offset is in the given zone, or is refused if that is nil.
func Timestamp(text string, zone *time.Location) (time.Time, bool) {
	text = strings.ReplaceAll(strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1), " ", "")
	for _, layout := range zonedLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	for i := 0; zone != nil && i < len(localLayouts); i++ {
		if at, err := time.ParseInLocation(localLayouts[i], text, zone); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

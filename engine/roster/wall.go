package roster

import "time"

// minutes reads a stored time of day.
func minutes(clock string) int {
	digit := func(i int) int { return int(clock[i] - '0') }
	return (digit(0)*10+digit(1))*60 + digit(3)*10 + digit(4)
}

func dayAfter(day time.Time, days int) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day()+days, 12, 0, 0, 0, time.UTC)
}

// wall returns the first instant at which the clocks of a zone reach this many minutes past the midnight
// of the date that day shows. time.Date would not do: it picks either of a repeated time, and may place a
// skipped one before the jump.
func wall(day time.Time, minutes int, zone *time.Location) time.Time {
	reading := time.Date(day.Year(), day.Month(), day.Day(), 0, minutes, 0, 0, time.UTC)
	at := reading.Add(-24 * time.Hour).In(zone)
	for {
		_, offset := at.Zone()
		_, end := at.ZoneBounds()
		reached := reading.Add(-time.Duration(offset) * time.Second).In(zone)
		switch {
		case reached.Before(at): // the clocks jumped over it
			return at
		case !end.After(at) || reached.Before(end):
			return reached
		}
		at = end
	}
}

func location(name string) *time.Location {
	location, _ := zone(name) // checked before it was stored
	return location
}

package roster_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

func TestShiftsFollowTheWallClock(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, zone, date, from, to, start, end string }{
		{"a night of 7 hours", "America/Chicago", "2027-03-13", "22:00", "06:00", "2027-03-14T04:00:00Z", "2027-03-14T11:00:00Z"},
		{"a night of 9 hours", "America/Chicago", "2027-11-06", "22:00", "06:00", "2027-11-07T03:00:00Z", "2027-11-07T12:00:00Z"},
		{"a skipped start is the jump", "America/Chicago", "2027-03-14", "02:30", "04:00", "2027-03-14T08:00:00Z", "2027-03-14T09:00:00Z"},
		{"a repeated start is the first", "Europe/Berlin", "2027-10-31", "02:30", "04:00", "2027-10-31T00:30:00Z", "2027-10-31T03:00:00Z"},
		{"a skipped midnight", "America/Santiago", "2027-09-05", "00:00", "08:00", "2027-09-05T04:00:00Z", "2027-09-05T11:00:00Z"},
		{"a whole day", "Pacific/Kiritimati", "2040-12-31", "09:00", "09:00", "2040-12-30T19:00:00Z", "2040-12-31T19:00:00Z"},
	} {
		day, err := time.Parse(time.DateOnly, c.date)
		require.NoError(t, err)
		spans := roster.Roster{Profile: engine.Profile{Timezone: c.zone, Shifts: []engine.Shift{{Date: c.date, From: c.from, To: c.to}}}}.Spans(day)
		require.Len(t, spans, 1, c.name)
		assert.Equal(t, c.start+" "+c.end, spans[0].From.UTC().Format(time.RFC3339)+" "+spans[0].To.UTC().Format(time.RFC3339), c.name)
	}
}

package sheet_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/teambition/rrule-go"

	"github.com/allot/allot/engine/roster"
	"github.com/allot/allot/internal/sheet"
)

// The reference expands each rule in its real zone, where the import goes by the wall clock and makes weekly shifts.
func TestImportedShiftsStartExactlyWhenTheirRuleSays(t *testing.T) {
	const layout = "20060102T150405"
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	zones := []string{"UTC", "Europe/London", "Europe/Berlin", "Asia/Tokyo", "America/Los_Angeles", "Pacific/Kiritimati"}
	end := now.AddDate(2, 0, 0)
	for range 300 {
		zone, err := roster.Zone(pick(zones...))
		require.NoError(t, err)
		rule := fmt.Sprintf("FREQ=%s;INTERVAL=%d;WKST=%s%s", pick("DAILY", "WEEKLY", "WEEKLY;BYDAY=SU,MO", "WEEKLY;BYDAY=TU,SA,SU", "DAILY;BYDAY=MO,FR", "MONTHLY;BYDAY=-1FR"),
			1+random.IntN(4), pick("SU", "MO", "TH"), pick("", ";COUNT=12", ";UNTIL=20280301T120000Z"))
		option, err := rrule.StrToROption(rule)
		require.NoError(t, err)
		option.Dtstart = time.Date(2027, 3, 2+random.IntN(60), 4+random.IntN(20), 30, 0, 0, zone)
		recurrence, err := rrule.NewRRule(*option)
		require.NoError(t, err)
		starts := recurrence.Between(now, end, true)

		event := fmt.Sprintf("SUMMARY:ben|DTSTART;TZID=%s:%s|DURATION:PT15M|RRULE:%s", zone, starts[0].Format(layout), rule)
		own, err := roster.Zone(pick(zones...))
		require.NoError(t, err)
		var want, got []string // by the person's clock, which cannot tell the two halves of a repeated hour apart
		for _, start := range starts {
			if random.IntN(15) == 0 {
				event += "|EXDATE:" + start.UTC().Format(layout) + "Z"
			} else {
				want = append(want, start.In(own).Format(layout))
			}
		}
		w := newWorkspace(t).with(fmt.Sprintf(`{"people": [{"id": "ben", "timezone": %q}]}`, own))
		w.load(sheet.Roster, calendarOf(event))
		ben := roster.Roster{Profile: w.person("ben")}
		for day := now.AddDate(0, 0, -2); day.Before(end.AddDate(0, 0, 2)); day = day.AddDate(0, 0, 1) {
			for _, span := range ben.Spans(day) {
				if !span.From.After(end) {
					got = append(got, span.From.In(own).Format(layout))
				}
			}
		}
		require.Equal(t, strings.Join(want, " "), strings.Join(got, " "), "%s in %s", event, own)
	}
}

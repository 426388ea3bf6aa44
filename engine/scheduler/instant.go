package scheduler

import (
	"cmp"
	"math"
	"time"

	"github.com/tidwall/btree"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/roster"
)

// Instant is a point in time as records keep it: microseconds since 1970, or 0 for none.
type Instant int64

const never = Instant(math.MaxInt64)

func instant(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time returns the instant in UTC, or the zero time for none.
func (i Instant) Time() time.Time {
	if i == 0 || i == never {
		return time.Time{}
	}
	return time.UnixMicro(int64(i)).UTC()
}

func (i Instant) add(d engine.Duration) Instant { return i + Instant(time.Duration(d).Microseconds()) }

// addOpen counts only the time in which a calendar is open, or all time without one.
func (i Instant) addOpen(hours *roster.Hours, d engine.Duration) Instant {
	return deadlineAt(hours.Add(time.UnixMicro(int64(i)), time.Duration(d)))
}

// opens returns the first instant from i on at which a calendar is open.
func (i Instant) opens(hours *roster.Hours) Instant { return deadlineAt(hours.Opens(i.Time())) }

// The first and the last instant that JSON can carry.
var firstInstant, lastInstant = instant(time.Time{}.Add(time.Second)), instant(time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC))

// deadlineAt returns never for the zero time.
func deadlineAt(t time.Time) Instant {
	if t.IsZero() {
		return never
	}
	return cmp.Or(min(max(instant(t), firstInstant), lastInstant), 1)
}

// tally counts things by an instant, so that the earliest is found without a scan.
type tally struct{ btree.Map[Instant, int] }

func (t *tally) add(at Instant, n int) {
	if count, _ := t.Get(at); count+n == 0 {
		t.Delete(at)
	} else {
		t.Set(at, count+n)
	}
}

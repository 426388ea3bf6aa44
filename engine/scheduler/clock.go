package scheduler

import (
	"math"
	"time"

	"github.com/allot/allot/engine"
)

// Now returns the board's time, which never runs backwards.
func (b *Board) Now() time.Time { return b.now.Time() }

// NextDeadline returns the earliest time at which a Tick has something to do, or zero.
func (b *Board) NextDeadline() time.Time { return b.nextDeadline().Time() }

func (Tick) Name() string { return "tick" }
func (Tick) Check() error { return nil }

func (b *Board) tick() Result {
	return Result{Clock: &Clock{Now: b.Now(), Next: b.NextDeadline(), Digests: b.Digests()}}
}

// Tick only moves the clock and settles. It answers with Clock.
type Tick struct{}

// Clock is what the workspace's clock has to do.
type Clock struct {
	Now time.Time `json:"now"`
	// Next is the earliest deadline after Now, or zero.
	Next    time.Time `json:"next,omitzero"`
	Digests []Digest  `json:"digests,omitzero"`
}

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

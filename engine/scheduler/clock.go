package scheduler

import (
	"time"
)

// Now returns the board's time, which never runs backwards.
func (b *Board) Now() time.Time { return b.now.Time() }

// NextDeadline returns the earliest time at which a Tick has something to do, or zero.
func (b *Board) NextDeadline() time.Time { return b.nextDeadline().Time() }

// HasDue reports whether at least this many items and people have a deadline by a time. The next command deals
// with them all, and so can take long.
func (b *Board) HasDue(count int, by time.Time) bool {
	return b.timers.countDue(0, instant(by), count) == count
}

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

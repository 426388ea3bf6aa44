package engine

import (
	"cmp"
	"time"

	"github.com/bits-and-blooms/bitset"
)

// Board is the live state of one workspace. It is not safe for concurrent use.
type Board struct {
	now Instant
	seq int64

	*config
	staff
	tickets map[string]*item
	memos   map[string]string // see Memo

	index
	agenda
	journal
	scratch bitset.BitSet
}

// NewBoard returns an empty workspace. Until Trim is called it keeps everything, and needs no store.
func NewBoard() *Board {
	b := &Board{staff: newStaff(), tickets: map[string]*item{}, memos: map[string]string{}}
	b.configure(Workspace{})
	return b
}

// Apply advances the board to now, runs the command and settles. A refused command changes
// nothing, though the deadlines up to now have still passed.
func (b *Board) Apply(cmd Command, from Sender, now time.Time) (Result, error) {
	b.sender, b.cause, b.guesses = from, 0, 0
	b.sender.Actor = cmp.Or(from.Actor, "anonymous")
	b.advance(instant(now))
	b.settle()

	b.cause = 0
	deadline := b.nextDeadline()
	answer, err := cmd.run(b)
	if err != nil {
		return Result{}, err
	}
	b.settle()
	b.wakeClock = b.wakeClock || b.nextDeadline() < deadline
	return answer(), nil
}

// Now returns the board's time, which never runs backwards.
func (b *Board) Now() time.Time { return b.now.Time() }

// NextDeadline returns the earliest time at which a Tick has something to do, or zero.
func (b *Board) NextDeadline() time.Time { return b.nextDeadline().Time() }

func (Tick) needs(*Board) Needs { return Needs{} }

func (Tick) run(b *Board) (func() Result, error) {
	return func() Result {
		return Result{Clock: &Clock{Now: b.Now(), Next: b.NextDeadline(), Digests: b.Digests()}}
	}, nil
}

func noAnswer() Result { return Result{} }

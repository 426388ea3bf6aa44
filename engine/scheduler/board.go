// Package scheduler decides who gets each piece of work.
//
// A [Board] is the live state of one workspace. [Board.Apply] checks a command, carries it out and
// settles the queues; [Board.Flush] hands over the events and records that resulted. The package
// does no I/O and has no clock, so the server, scenario files and the simulator all run the same code.
package scheduler

import (
	"cmp"
	"time"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
)

// Board is the live state of one workspace. It is not safe for concurrent use.
type Board struct {
	now Instant
	seq int64
	// changes counts those of items and people, so that what was worked out from them can tell that it is stale.
	changes int

	*config
	personIndex
	tickets map[string]*item
	memos   map[string]Memo // by key

	index
	agenda
	journal
	// These are reused by each run of the filters, and each pick.
	scratch bitset.BitSet
	tied    []*person

	// These choose between ways to the same decision, and tests lower them. Past manyFreed people it is cheaper to try
	// every lane than to ask about each person. Up to fewLanes lanes, it is cheaper to look at each than to make
	// every reservation. PrepareQueues looks at lanesAtOnce lanes in one call.
	manyFreed, fewLanes, lanesAtOnce int
}

// NewBoard returns an empty workspace. Until Trim is called it keeps everything, and needs no store.
func NewBoard() *Board {
	return &Board{
		config: newConfig(engine.Workspace{}, nil), personIndex: newPersonIndex(), tickets: map[string]*item{}, memos: map[string]Memo{},
		index: newIndex(), agenda: agenda{unsettled: true, everything: true}, manyFreed: 16, fewLanes: 64, lanesAtOnce: 256,
	}
}

// Apply advances the board to now, runs the command and settles. A refused command changes
// nothing, though the deadlines up to now have still passed.
func (b *Board) Apply(cmd engine.Command, from Sender, now time.Time) (Result, error) {
	b.sender, b.cause = from, 0
	b.sender.Actor = cmp.Or(from.Actor, "anonymous")
	b.advance(instant(now))
	b.settle()

	b.cause = 0
	deadline := b.nextDeadline()
	answer, err := b.run(cmd)
	if err != nil {
		return Result{}, err
	}
	b.settle()
	b.wakeClock = b.wakeClock || b.nextDeadline() < deadline
	return answer(), nil
}

// Sender says who sends a command.
type Sender struct {
	// Actor is the name on the command's events.
	Actor string
	// Workflow is the item whose own workflow sends the command. That workflow reads the item afterwards with
	// Look, so it is not woken for what the command changes.
	Workflow engine.Ref
	// Quiet leaves Item and Items out of the result, for a sender who reads only the events.
	Quiet bool
}

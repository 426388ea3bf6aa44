// Package heap paces the garbage collector to suit a program whose heap is either small and changes
// quickly, or is large and changes little.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	headroom = 160 << 20
	// leastPercent is the room that a large heap gets, as a share of what is live.
	leastPercent = 35
)

// Pace lets the heap grow by a fixed amount between collections, unless GOGC is set. Go's default
// of doubling would walk a small heap many times a second, and take twice the memory for a board
// of a million items.
func Pace() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

// spare is set once the headroom has been given up.
var spare atomic.Bool

// Spare gives up the headroom, for a command that is over too soon to gain from it.
func Spare() {
	spare.Store(true)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(leastPercent)
	}
}

// adjust runs again after each collection, as the cleanup of an object that nothing refers to.
func adjust(struct{}) {
	if spare.Load() {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// The runtime scales its own least heap of 4 MB by the same percentage.
	debug.SetGCPercent(max(leastPercent, int(100*headroom/max(live[0].Value.Uint64(), 8<<20))))
	runtime.AddCleanup(new([32]byte), adjust, struct{}{})
}

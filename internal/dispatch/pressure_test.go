package dispatch

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
)

func TestPressureComesBackAfterAStallAndEndsWithTheFlood(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var p pressure
		rounds := func(n int, took, gap time.Duration) (high bool) {
			for range n {
				end := p.beginRound(&work{jobs: []*job{{requests: []Request{{Command: engine.Heartbeat{}}}}}})
				time.Sleep(took)
				end()
				time.Sleep(gap)
			}
			return p.high()
		}
		assert.False(t, rounds(1000, 5*time.Millisecond, 0), "rounds that are only slow")
		assert.True(t, rounds(1000, time.Millisecond, 0), "a flood")
		assert.False(t, rounds(1, time.Second, 0), "a stall")
		assert.True(t, rounds(100, 5*time.Millisecond, 0), "the flood, slowed by the work that has resumed")
		assert.False(t, rounds(100, time.Millisecond, 19*time.Millisecond), "steady traffic")
	})
}

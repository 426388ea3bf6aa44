package slots

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fill takes slots until one is refused.
func fill(p *Pool, to Destination) (releases []func()) {
	for {
		release, ok := p.Take(to)
		if !ok {
			return releases
		}
		releases = append(releases, release)
	}
}

func TestEachStuckDestinationLeavesRoomForTheNext(t *testing.T) {
	var p Pool
	assert.Len(t, fill(&p, Destination{"a", "agent one"}), 171)
	assert.Len(t, fill(&p, Destination{"a", "agent two"}), 57)
	assert.Len(t, fill(&p, Destination{"b", "agent one"}), 95)
	for i := range 100 {
		assert.NotEmpty(t, fill(&p, Destination{fmt.Sprint("w", i), "mail"}))
	}
	assert.LessOrEqual(t, p.inFlight, capacity+100)
}

func TestManyDestinationsGetAWorkspaceNoMoreThanHalf(t *testing.T) {
	var p Pool
	for i := range 1000 {
		fill(&p, Destination{"a", fmt.Sprint("agent ", i)})
	}
	assert.Equal(t, (capacity+reserve)/2, p.inFlight)
	assert.Len(t, fill(&p, Destination{"b", "mail"}), 83)
}

func TestADestinationIsSaturatedUntilHalfOfItsCallsHaveEnded(t *testing.T) {
	var p Pool
	require.False(t, p.Saturated())
	releases := fill(&p, Destination{"a", "mail"})
	for i, release := range releases {
		require.Equal(t, i <= len(releases)/2, p.Saturated(), "after %d", i)
		release()
	}
	assert.Zero(t, p.inFlight)
	assert.Empty(t, p.workspaces["a"].calls)
}

func TestRetriesAreSpacedOutWithinAWorkspace(t *testing.T) {
	var (
		p    Pool
		now  = time.Now()
		dead = Destination{"a", "agent dead"}
		last time.Duration
	)
	for range 1000 {
		last = p.PlanRetry(dead, now)
	}
	assert.Equal(t, 50*time.Second, last)
	assert.Equal(t, 100*time.Millisecond, p.PlanRetry(Destination{"a", "mail"}, now))
	assert.Equal(t, 50*time.Millisecond, p.PlanRetry(Destination{"b", "agent dead"}, now))
	assert.Equal(t, 50*time.Millisecond, p.PlanRetry(dead, now.Add(time.Minute)))
}

package simulate

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

func counts(a Attainment) [3]int { return [3]int{a.Met, a.Missed, a.Open} }

func TestAClockCountsInThePeriodInWhichItIsDecided(t *testing.T) {
	t.Parallel()
	// The tickets end at minutes 10, 30 and 60.
	l := threeInARow(t)
	l.do(engine.Delete{Ticket: "a"}) // which must not meet anything again
	const draft = "slas: [{id: solve, type: request, within: 45m}]"
	for period, want := range map[[2]time.Duration][3]int{
		{0, 60}: {2, 1, 0}, {0, 20}: {1, 0, 2}, {20, 40}: {1, 0, 1}, {40, 50}: {0, 1, 0}, {50, 60}: {0, 0, 0},
	} {
		report := l.simulate(draft, RecordOptions{From: monday.Add(period[0] * time.Minute), To: monday.Add(period[1] * time.Minute)})
		assert.Equal(t, want, counts(report.Draft.SLA), period)
		assert.Equal(t, []SLAAttainment{{"solve", report.Draft.SLA}}, report.Draft.SLAs)
		assert.Equal(t, want[0]+want[1] == 0, report.Draft.SLA.Share == nil)
		assert.Empty(t, report.Today.SLAs)
	}
}

func TestEachSLACountsItsOwnTime(t *testing.T) {
	t.Parallel()
	draft := threeInARow(t).simulate(`
calendars: [{id: late, hours: [{days: [mon], from: "00:20", to: "08:00"}]}]
slas:
  - {id: open-time, type: request, within: 15m, calendar: late}
  - {id: unused, type: request, stage: dub, within: 15m}
  - {id: wall-time, type: request, within: 15m}`, RecordOptions{}).Draft
	var got []string
	for _, sla := range append(draft.SLAs, SLAAttainment{"all", draft.SLA}) {
		got = append(got, fmt.Sprint(sla.SLA, counts(sla.Attainment), sla.Percent()))
	}
	assert.Equal(t, []string{"open-time[2 1 0]66.6%", "unused[0 0 0]-", "wall-time[1 2 0]33.3%", "all[3 3 0]50%"}, got)
}

// In an M/M/c queue, the time to done is an exponential handling time plus, with Erlang C's chance, an exponential wait.
func TestTheShareMetAgreesWithTheMMcQueue(t *testing.T) {
	t.Parallel()
	const runs, people, load, handling, within = 16, 4, 2.5, 10.0, 20.0
	service, spare, chance := 1/handling, (people-load)/handling, erlangC(people, load)
	alone := math.Exp(-service * within)
	want := 1 - (1-chance)*alone - chance*(spare*alone-service*math.Exp(-spare*within))/(spare-service)

	ws := team(t, people)
	ws.Rules[0].Pull, ws.SLAs = true, []engine.SLA{{ID: "solve", Type: "request", Within: minutes(within)}}
	var sum, squares float64
	for seed := range runs {
		report, err := Run(t.Context(), Input{Today: ws, Traffic: decode[Rates](t, fmt.Sprintf(
			"{seed: %d, duration: 500h, arrivals: [{ticket: {type: request, group: support}, per_hour: 15, handling: 10m}]}", seed))})
		require.NoError(t, err)
		sla := report.Today.SLA
		require.Equal(t, report.Today.Tickets, sla.Met+sla.Missed+sla.Open)
		sum, squares = sum+*sla.Share, squares+*sla.Share**sla.Share
	}
	mean, standardError := sum/runs, math.Sqrt((squares-sum*sum/runs)/(runs-1)/runs)
	t.Logf("%.4f ± %.4f, in theory %.4f", mean, standardError, want)
	assert.InDelta(t, want, mean, 3*standardError)
	assert.Less(t, standardError, 0.005)
}

package simulate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

// team returns supportTeam with so many people in support.
func team(t testing.TB, people int) engine.Workspace {
	t.Helper()
	ws := decode[engine.Workspace](t, supportTeam)
	for i := range people {
		ws.People = append(ws.People, engine.Person{ID: fmt.Sprint("p", i), Groups: engine.Set([]string{"support"})})
	}
	return ws
}

// erlangC returns the chance of waiting with so many people, under a load in erlangs.
func erlangC(people int, load float64) float64 {
	blocking := 1.0
	for n := 1; n <= people; n++ {
		blocking = load * blocking / (float64(n) + load*blocking)
	}
	return blocking / (1 - load/float64(people)*(1-blocking))
}

// Waits in one run are correlated, so the sampling error is taken across independent runs.
func TestWaitsAgreeWithErlangC(t *testing.T) {
	t.Parallel()
	const runs, handlingMinutes = 16, 10.0
	for _, c := range []struct {
		people int
		load   float64
	}{{1, 0.5}, {3, 2}, {10, 7.5}} {
		t.Run(fmt.Sprint(c.people, " people"), func(t *testing.T) {
			t.Parallel()
			chance, spare := erlangC(c.people, c.load), (float64(c.people)-c.load)/handlingMinutes
			want := map[string]float64{"chance": chance, "mean": chance / spare, "p90": math.Log(chance/0.1) / spare, "busy": c.load}
			got := map[string][]float64{}
			for seed := range runs {
				perHour := c.load * 60 / handlingMinutes
				report, err := Run(t.Context(), Input{Today: team(t, c.people), Traffic: decode[Rates](t, fmt.Sprintf(
					"{seed: %d, duration: %.0fh, arrivals: [{ticket: {type: request, group: support}, per_hour: %g, handling: 10m}]}", seed, 12_000/perHour, perHour))})
				require.NoError(t, err)
				wait, busy := report.Today.Wait, 0.0
				for _, person := range report.Today.People {
					busy += person.Busy
				}
				for name, value := range map[string]float64{
					"chance": float64(wait.Delayed) / float64(wait.Count), "busy": busy,
					"mean": time.Duration(wait.Mean).Minutes(), "p90": time.Duration(wait.P90).Minutes(),
				} {
					got[name] = append(got[name], value)
				}
			}
			for name, values := range got {
				var sum, squares float64
				for _, value := range values {
					sum, squares = sum+value, squares+value*value
				}
				mean, standardError := sum/runs, math.Sqrt((squares-sum*sum/runs)/(runs-1)/runs)
				t.Logf("%s: %.4f ± %.4f, Erlang C %.4f", name, mean, standardError, want[name])
				assert.InDelta(t, want[name], mean, 3*standardError, name)
				assert.Less(t, standardError, 0.04*want[name], "%s is too uncertain to show anything", name)
			}
		})
	}
}

func TestShiftsStagesAgentsAndOffersRunOnRates(t *testing.T) {
	t.Parallel()
	today := decode[engine.Workspace](t, `
groups: [support]
types: [{id: request, statuses: [new, resolved], done: [resolved], stages: [script, dub]}]
agents: [{id: bot, kind: webhook, url: "https://bot.example.com"}]
people:
  - {id: asha, timezone: Asia/Kolkata, shifts: [{days: [mon, tue], from: "12:00", to: "20:00"}]}
  - {id: ben}
rules:
  - {id: script, type: request, stage: script, roster: on-shift, max_active: 9}
  - {id: dub, type: request, stage: dub, offer: 1m}`)
	draft := decode[engine.Workspace](t, "rules: [{id: script, type: request, stage: script, roster: on-shift, max_active: 9, fallback: {agent: bot}}]")
	rates := decode[Rates](t, `
duration: 48h
timezone: Asia/Kolkata
offers: {after: 5s, decline: 0.3}
arrivals:
  - ticket: {type: Request}
    per_hour: 20
    during: [{days: [mon, tue], from: "09:00", to: "12:00"}]
    stages: [{stage: Script, handling: 10m, spread: fixed, agent_handling: 1m}, {stage: dub, handling: 5m}]`)
	var progress []float64
	in := Input{Today: today, Draft: &draft, Traffic: rates, Progress: func(done float64) { progress = append(progress, done) }}
	report, err := Run(t.Context(), in)
	require.NoError(t, err)

	tickets := report.Today.Tickets
	assert.InDelta(t, 120, tickets, 35)
	assert.Equal(t, []int{2 * tickets, 2 * tickets, 0}, []int{report.Today.Stages, report.Today.Assigned, report.Today.Fallbacks})
	assert.Equal(t, []int{tickets, tickets, tickets}, []int{report.Draft.Tickets, report.Draft.Assigned, report.Draft.Fallbacks})
	assert.Equal(t, "roster", report.Today.HeldBack[0].Filter)
	assert.Positive(t, report.Today.OffersPassed)
	assert.Greater(t, report.Today.Wait.P90, minutes(60))
	assert.Zero(t, report.Today.Refused+report.Draft.Refused)
	assert.True(t, slices.IsSorted(progress))
	assert.InDelta(t, 1, progress[len(progress)-1], 0)

	again, err := Run(t.Context(), in)
	require.NoError(t, err)
	assert.Equal(t, report, again)
}

func TestBadInputIsRefusedWithItsPlace(t *testing.T) {
	t.Parallel()
	const stream = "ticket: {type: request}, per_hour: 1, handling: 1m"
	for rates, field := range map[string]string{
		"{arrivals: [{" + stream + "}]}": "duration",
		"{duration: 1h}":                 "arrivals",
		"{duration: 1h, timezone: Mars, arrivals: [{" + stream + "}]}":                                                 "timezone",
		"{duration: 1h, offers: {decline: 30}, arrivals: [{" + stream + "}]}":                                          "offers.decline",
		"{duration: 1h, arrivals: [{" + stream + ", spread: wide}]}":                                                   "arrivals[0].spread",
		"{duration: 1h, arrivals: [{" + stream + ", during: [{days: [mon], from: x, to: '9:00'}]}]}":                   "arrivals[0].during[0].from",
		"{duration: 1h, arrivals: [{ticket: {type: request}, handling: 1m}]}":                                          "arrivals[0].per_hour",
		"{duration: 1h, arrivals: [{ticket: {type: request}, per_hour: 1}]}":                                           "arrivals[0].handling",
		"{duration: 1h, arrivals: [{ticket: {type: request}, per_hour: 1000000000, handling: 1m}]}":                    "arrivals",
		"{duration: 1h, arrivals: [{" + stream + "}, {ticket: {type: request, group: x}, per_hour: 1, handling: 1m}]}": "arrivals[1].ticket.group",
		"{duration: 1h, arrivals: [{ticket: {type: request}, per_hour: 1, stages: [{stage: dubbing, handling: 1m}]}]}": "arrivals[0].stages[0].stage",
	} {
		_, err := Run(t.Context(), Input{Today: team(t, 1), Traffic: decode[Rates](t, rates)})
		part, _ := errors.AsType[PartError](err)
		assert.Equal(t, TrafficPart, part.Part, rates)
		assert.ErrorContains(t, err, field+": ", rates)
	}
	_, err := Run(t.Context(), Input{Today: team(t, 1), Draft: new(decode[engine.Workspace](t, "people: [{id: a, groups: [x]}]")), Traffic: Rates{}})
	part, _ := errors.AsType[PartError](err)
	assert.Equal(t, DraftPart, part.Part)
	assert.ErrorContains(t, err, "people[0].groups[0]: ")
}

const steady = "{duration: 1000h, arrivals: [{ticket: {type: request, group: support}, per_hour: 10, handling: 5m}]}"

func TestARunKeepsOnlyWhatIsOpen(t *testing.T) {
	t.Parallel()
	p, err := decode[Rates](t, steady).play(variant{workspace: team(t, 3)})
	require.NoError(t, err)
	r := newRun(p, func(float64) {})
	require.NoError(t, r.toEnd(t.Context()))
	assert.Greater(t, r.tally.Tickets, 9000)
	assert.Len(t, r.playbacks, r.board.Totals().Open)
	_, err = r.board.Item(engine.Ref{Ticket: "1"})
	assert.Equal(t, engine.NotFound, engine.CodeOf(err))
}

func TestARunStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, Input{Today: team(t, 3), Traffic: decode[Rates](t, steady), Progress: func(float64) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestPercentilesAreWithinHalfAPercent(t *testing.T) {
	t.Parallel()
	var h histogram
	random, waits := rand.New(rand.NewPCG(1, 2)), make([]micros, 10_000)
	for i := range waits {
		waits[i] = micros(math.Exp(random.Float64()*25)) - 1
		h.add(waits[i])
	}
	slices.Sort(waits)
	for percent := 10; percent <= 100; percent++ {
		assert.InEpsilon(t, float64(waits[percent*100-1]), float64(h.percentile(percent)), 0.005)
	}
}

// BenchmarkMillionTickets has 1,000 people in 20 groups under a cap of 5, at 98% of their capacity.
func BenchmarkMillionTickets(b *testing.B) {
	ws := decode[engine.Workspace](b, "{types: [{id: request, statuses: [new, resolved], done: [resolved]}]}")
	rates := Rates{Start: monday, Duration: engine.Duration(102*time.Hour + 30*time.Minute)}
	for i := range 20 {
		ws.Groups = append(ws.Groups, fmt.Sprint("g", i))
		ticket := engine.Ticket{Type: engine.Set("request"), Group: engine.Set(ws.Groups[i])}
		rates.Arrivals = append(rates.Arrivals, Stream{Ticket: ticket, PerHour: 490, Work: Work{Handling: minutes(30)}})
	}
	for i := range 1000 {
		ws.People = append(ws.People, engine.Person{ID: fmt.Sprint("p", i), Groups: engine.Set([]string{ws.Groups[i%20]})})
	}
	ws.Rules = []engine.Rule{{ID: "all", Type: "request", Groups: ws.Groups, Statuses: []string{"new"}, RequireOnline: true}}

	var tickets int
	for b.Loop() {
		report, err := Run(b.Context(), Input{Today: ws, Traffic: rates})
		require.NoError(b, err)
		require.Greater(b, report.Today.Assigned, 1_000_000)
		tickets += report.Today.Tickets
	}
	b.ReportMetric(float64(tickets)/b.Elapsed().Seconds(), "tickets/s")
}

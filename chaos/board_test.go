package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

var seeds = flag.Uint64("seeds", 2, "how many runs to make on a board in memory")

// Minutes of traffic take seconds here, so this is the place to work on the checker.
func TestTheCheckerPassesTheTrafficOnABoardInMemory(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				evidence, checker := runOnBoard(t, seed), new(check.Checker)
				// A board has no workflows and sends no mail.
				require.NoError(t, slices.DeleteFunc(checker.Check(evidence), func(v check.Violation) bool {
					return v.Promise == check.Workflows || v.Promise == check.Mailed
				}).Err())
				counts := checker.Counts(evidence)
				t.Log(counts)
				for _, feature := range counts.Missing() {
					require.Regexp(t, "^mail|Temporal$", feature, "it never occurred")
				}
			})
		})
	}
}

// runOnBoard sends the HTTP clients' commands to a board, at a pace and from a time that the seed picks.
func runOnBoard(t *testing.T, seed uint64) *check.Evidence {
	rng, board, traffic, evidence := rand.New(rand.NewPCG(seed, 0)), scheduler.NewBoard(), new(traffic), new(check.Evidence)
	apply := func(cmd engine.Command) (scheduler.Result, error) {
		result, err := board.Apply(cmd, scheduler.Sender{}, time.Now())
		for _, event := range board.Drain() {
			data, err := json.Marshal(event)
			require.NoError(t, err)
			evidence.Log = append(evidence.Log, check.Event{})
			require.NoError(t, json.Unmarshal(data, &evidence.Log[len(evidence.Log)-1]))
			traffic.observer.note(event)
		}
		return result, err
	}
	// About half of the runs meet midnight.
	time.Sleep(time.Duration(1+rng.IntN(7))*24*time.Hour - time.Duration(rng.IntN(pick(rng, 60, 86_400)))*time.Second)
	_, err := apply(engine.Apply{File: workspaceFile(rng, "http://127.0.0.1")})
	require.NoError(t, err)
	gap := pick(rng, 20_000, 60_000)
	for number := range int64(6000) {
		if rng.IntN(3) > 0 { // The others share a commit with the one before.
			time.Sleep(time.Duration(rng.IntN(gap)) * time.Microsecond)
		}
		c := draw{Rand: rng, traffic: traffic, number: number, mark: fmt.Sprint("command-", number)}.choose(httpMenu)
		c.Door, c.Attempts, c.Outcome = "HTTP", 1, check.Refused
		if result, err := apply(c.plain); err == nil {
			c.Outcome, c.Told = check.Accepted, hold(firstItem(result.Result))
		}
		evidence.Acks = append(evidence.Acks, c.Ack)
	}
	evidence.Quiet = time.Now()
	return evidence
}

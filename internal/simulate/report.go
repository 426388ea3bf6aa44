package simulate

import (
	"fmt"
	"time"

	"github.com/allot/allot/engine"
)

// Report is the answer: the same traffic under today's workspace and under the draft.
type Report struct {
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	Today Outcome   `json:"today"`
	Draft *Outcome  `json:"draft,omitzero"`
	// Notes are the warnings that applying the draft would give.
	Notes []string `json:"notes"`
}

// Outcome is what happened under one workspace.
type Outcome struct {
	// Tickets and Stages count what arrived and what was activated.
	Tickets int `json:"tickets"`
	Stages  int `json:"stages"`
	// Assigned counts automatic assignments to people.
	Assigned int `json:"assigned"`
	// Fallbacks counts what an agent got since no person could take it, and AgentFirst what it got
	// under a rule's own agent.
	Fallbacks  int `json:"fallbacks"`
	AgentFirst int `json:"agent_first"`
	Reclaimed  int `json:"reclaimed"`
	// Transfers counts what holders passed to a colleague, to a group or back to the queue.
	Transfers int `json:"transfers"`
	// OffersPassed counts offers that were declined or ran out.
	OffersPassed int `json:"offers_passed"`
	// Waiting counts what stood in a queue at the end, and Unrouted what no rule would assign.
	Waiting  int `json:"waiting"`
	Unrouted int `json:"unrouted"`

	// Wait covers every automatic assignment, and whatever still waited at the end with its wait so far.
	Wait Waits `json:"wait"`
	// Rules has the waits of the assignments that each rule made, in order of id.
	Rules []RuleWaits `json:"rules"`
	// SLA sums up SLAs, which is in order of id.
	SLA  Attainment      `json:"sla"`
	SLAs []SLAAttainment `json:"slas"`
	// Backlog has the same instants in both outcomes.
	Backlog []Sample `json:"backlog"`
	// People is in order of id, and leaves out those who are inactive and held nothing.
	People []Load `json:"people"`
	// HeldBack starts with what cost the most waiting.
	HeldBack []Obstacle `json:"held_back"`

	// Recorded counts the automatic assignments of a recording, and AsRecorded those that went to
	// the same holder here.
	Recorded   int `json:"recorded,omitzero"`
	AsRecorded int `json:"as_recorded,omitzero"`
	// Refused counts the steps of the traffic that the workspace refused.
	Refused int `json:"refused"`
	// Notes say what limits the answer, such as why steps were refused.
	Notes []string `json:"notes"`
}

// Waits sums up how long items waited. A percentile is within 0.5% of the exact one.
type Waits struct {
	Count int `json:"count"`
	// Delayed counts those that were not assigned at once.
	Delayed int             `json:"delayed"`
	Mean    engine.Duration `json:"mean"`
	P50     engine.Duration `json:"p50"`
	P90     engine.Duration `json:"p90"`
	P95     engine.Duration `json:"p95"`
	P99     engine.Duration `json:"p99"`
	Max     engine.Duration `json:"max"`
}

// RuleWaits is Waits for one rule.
type RuleWaits struct {
	Rule string `json:"rule"`
	Waits
}

// Attainment counts clocks, of which an item has one for each SLA that times it.
type Attainment struct {
	// Met counts those whose item ended in the period without having missed them, and Missed those
	// whose time ran out in the period, whether or not the item has ended.
	Met    int `json:"met"`
	Missed int `json:"missed"`
	// Open counts those that were neither at the end, running or paused.
	Open int `json:"open"`
	// Share is Met out of Met and Missed, from 0 to 1. It is nil if both are 0.
	Share *float64 `json:"share"`
}

// Percent returns the share as text, rounded down so that 100% means that none was missed.
func (a Attainment) Percent() string {
	if a.Share == nil {
		return "-"
	}
	return fmt.Sprintf("%g%%", float64(1000*a.Met/(a.Met+a.Missed))/10)
}

// SLAAttainment is Attainment for one SLA.
type SLAAttainment struct {
	SLA string `json:"sla"`
	Attainment
}

// Sample is the most that waited, and the most that was held, in the period that ends At.
type Sample struct {
	At      time.Time `json:"at"`
	Waiting int       `json:"waiting"`
	Held    int       `json:"held"`
}

// Load is one person's share of the work.
type Load struct {
	Person string `json:"person"`
	// Assigned counts the items that they were given, by hand too.
	Assigned int `json:"assigned"`
	// Mean and Peak are of the number of open items that they held.
	Mean float64 `json:"mean"`
	Peak int     `json:"peak"`
	// Busy is the share of the time in which they held any, from 0 to 1.
	Busy float64 `json:"busy"`
}

// Obstacle is a filter that left nobody for some work.
type Obstacle struct {
	Filter string        `json:"filter"`
	Reason engine.Reason `json:"reason"`
	// Items counts the times that an item began to wait for this reason.
	Items int `json:"items"`
	// Hours is all the waiting for this reason, estimated from the queues at 1,000 instants, and
	// Share its part of the whole, from 0 to 1.
	Hours float64 `json:"hours"`
	Share float64 `json:"share"`
}

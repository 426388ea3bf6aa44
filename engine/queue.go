package engine

import (
	"time"
)

// Queue sums up a rule's waiting items.
type Queue struct {
	Rule    string         `json:"rule"`
	Space   string         `json:"space"`
	Waiting int            `json:"waiting"`
	Oldest  time.Time      `json:"oldest,omitzero" doc:"When its longest wait began."`
	Reasons map[string]int `json:"reasons" doc:"The waiting items for which this is the last rule, counted by reason."`
}

// Stranded is an item whose holder is not there to work on it, or not in its group.
type Stranded struct {
	Ref
	Person string `json:"person"`
	Why    string `json:"why" doc:"Such as: is off shift."`
}

// Totals counts a workspace's open items.
type Totals struct {
	Open     int `json:"open"`
	Waiting  int `json:"waiting" doc:"Those that stand in a queue or are on offer."`
	Held     int `json:"held" doc:"Those with a person or an agent."`
	InStages int `json:"in_stages" doc:"Tickets that no rule will assign, and whose work is an open stage."`
	Unrouted int `json:"unrouted" doc:"The others without a holder that no rule will assign."`
	AtRisk   int `json:"at_risk" doc:"Those with a running SLA that is within its warn, and none that is overdue."`
	Overdue  int `json:"overdue" doc:"Those with a running SLA whose time is up."`
}

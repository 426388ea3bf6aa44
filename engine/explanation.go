package engine

import (
	"time"
)

// Explanation says why an item stands as it does.
type Explanation struct {
	Item     Item              `json:"item"`
	Sentence string            `json:"sentence" doc:"Who holds it, or its reason, in plain words."`
	Rules    []RuleExplanation `json:"rules" doc:"Each rule that covers it, in order."`
	Unmet    []UnmetRule       `json:"unmet,omitzero" doc:"Each rule that would cover it but for a condition."`
	SLAs     []SLAClock        `json:"slas,omitzero" doc:"Each SLA that has timed it."`
}

// UnmetRule is a rule that a condition keeps from covering an item.
type UnmetRule struct {
	Rule string `json:"rule"`
	Says string `json:"says" doc:"Such as: only when amount is at least 1000."`
}

// SLAClock is where an item stands under one SLA.
type SLAClock struct {
	SLA      string    `json:"sla"`
	Running  bool      `json:"running"`
	DueAt    time.Time `json:"due_at,omitzero" doc:"When its time is or was up, unless it is paused with time left."`
	Left     Duration  `json:"left,omitzero" doc:"The time that is left, counted by its calendar."`
	Warned   bool      `json:"warned,omitzero"`
	Breached bool      `json:"breached,omitzero"`
}

// RuleExplanation is what one rule makes of an item now.
type RuleExplanation struct {
	Rule  string `json:"rule"`
	Space string `json:"space"`
	Pick  Pick   `json:"pick"`
	// From is set while the rule's after has not passed.
	From    time.Time `json:"from,omitzero" doc:"When the rule begins to cover it, if that is still to come."`
	Place   int       `json:"place,omitzero" doc:"Its place in the rule's queue, from 1, if it waits there."`
	Waiting int       `json:"waiting" doc:"The length of that queue."`
	Funnel  string    `json:"funnel"`
	Filters []Step    `json:"filters"`
	People  []Verdict `json:"people" doc:"Those who could take it come first, in the order of the pick. Empty once earlier rules have listed 200,000."`
}

// Step is what one filter did.
type Step struct {
	Filter  string `json:"filter"`
	Removed int    `json:"removed"`
	Left    int    `json:"left"`
	Says    string `json:"says,omitzero" doc:"Such as: 7 lack hindi."`
}

// Verdict is what a rule's filters make of one person.
type Verdict struct {
	Person string `json:"person"`
	Filter string `json:"filter,omitzero" doc:"The filter that removed them, if one did."`
	Says   string `json:"says,omitzero" doc:"Such as: lacks hindi."`
	Load   int    `json:"load" doc:"Their load under the rule."`
	Cap    int    `json:"cap,omitzero" doc:"Their cap under the rule."`
}

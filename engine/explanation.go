package engine

import (
	"time"
)

// Explanation says why an item stands as it does.
type Explanation struct {
	Item     Item              `json:"item"`
	Sentence string            `json:"sentence" doc:"Who holds it, or its reason, in plain words."`
	Rules    []RuleExplanation `json:"rules" doc:"Each rule that covers it, in order."`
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
	Cap    int    `json:"cap,omitzero" doc:"The rule's cap."`
}

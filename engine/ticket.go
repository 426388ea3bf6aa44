package engine

import (
	"encoding/json"
	"time"
)

// Ticket creates a ticket or changes one. A key left out keeps its value, null clears it, and
// Fields merges key by key.
type Ticket struct {
	ID        string         `json:"id,omitzero" doc:"Any printable text of up to 200 bytes."`
	Type      Opt[string]    `json:"type,omitzero"`
	Title     Opt[string]    `json:"title,omitzero"`
	URL       Opt[string]    `json:"url,omitzero" doc:"Its page in your tracker."`
	Group     Opt[string]    `json:"group,omitzero"`
	Status    Opt[string]    `json:"status,omitzero" doc:"The type's first status unless set."`
	Priority  Opt[Priority]  `json:"priority,omitzero" enum:"none,low,medium,high,urgent"`
	Fields    Opt[Fields]    `json:"fields,omitzero"`
	Assignee  Opt[string]    `json:"assignee,omitzero"`
	Locked    Opt[bool]      `json:"locked,omitzero" doc:"Never assigned automatically."`
	Test      Opt[bool]      `json:"test,omitzero" doc:"Never assigned automatically, and no load."`
	Weight    Opt[int]       `json:"weight,omitzero" doc:"What it counts towards caps. 1 unless set."`
	CreatedAt Opt[time.Time] `json:"created_at,omitzero" doc:"Its age in the queue. The time of arrival unless set."`
	Version   Opt[uint64]    `json:"version,omitzero" doc:"The source's counter. An update that is not above the stored one changes nothing."`
}

// Priority is how urgent a ticket is.
type Priority string

// Priorities lists every priority in ascending order.
var Priorities = []Priority{"none", "low", "medium", "high", "urgent"}

// The statuses of a stage instance.
const (
	StageOpen      = "open"
	StageCompleted = "completed"
	StageCancelled = "cancelled"
)

// Ref names an item: a ticket, or with a Stage an instance of that stage.
type Ref struct {
	Ticket string `json:"ticket"`
	// Stage may carry a key, as in dub:hindi.
	Stage string `json:"stage,omitzero"`
	// Instance is the latest one unless set.
	Instance int `json:"instance,omitzero"`
}

// String returns t1 for a ticket and t1/dub for a stage.
func (r Ref) String() string {
	if r.Stage == "" {
		return r.Ticket
	}
	return r.Ticket + "/" + r.Stage
}

// Item is a ticket or a stage instance as it stands now. A stage instance shows its ticket's id,
// type, title, group, priority and flags, and its own fields laid over the ticket's.
// Its lists and maps are shared and must not be changed.
type Item struct {
	ID       string `json:"id" doc:"The ticket's id."`
	Stage    string `json:"stage,omitzero"`
	Instance int    `json:"instance,omitzero" doc:"1 for a stage's first round, 2 for its rework, and so on."`

	Type      string    `json:"type"`
	Title     string    `json:"title,omitzero"`
	URL       string    `json:"url,omitzero"`
	Group     Name      `json:"group"`
	Status    string    `json:"status" doc:"For a stage: open, completed or cancelled."`
	Priority  Priority  `json:"priority"`
	Fields    Fields    `json:"fields"`
	Locked    bool      `json:"locked"`
	Test      bool      `json:"test"`
	Weight    int       `json:"weight"`
	CreatedAt time.Time `json:"created_at" doc:"For a stage: when it was activated."`
	Version   *uint64   `json:"version,omitzero"`
	Open      bool      `json:"open"`
	Deleted   bool      `json:"deleted,omitzero"`

	Assignee     Name      `json:"assignee"`
	Agent        Name      `json:"agent"`
	Reason       Reason    `json:"reason" doc:"Why it has no holder; null when it has one."`
	HeldSince    time.Time `json:"held_since,omitzero"`
	WaitingSince time.Time `json:"waiting_since,omitzero"`
	OfferedTo    string    `json:"offered_to,omitzero"`
	OfferEnds    time.Time `json:"offer_ends,omitzero"`
	Subscribers  []string  `json:"subscribers"`

	Input  json.RawMessage `json:"input,omitzero" doc:"What whoever does the stage is given."`
	Output json.RawMessage `json:"output,omitzero" doc:"What the stage was completed with, or the agent's answer."`
}

// Ref returns the item's name.
func (i Item) Ref() Ref { return Ref{Ticket: i.ID, Stage: i.Stage, Instance: i.Instance} }

// Held reports whether a person or an agent holds the item.
func (i Item) Held() bool { return i.Assignee != "" || i.Agent != "" }

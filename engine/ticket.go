package engine

import (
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

package engine

import (
	"encoding/json"
	"time"
)

// Command is a change to a workspace: one of the types in this file.
type Command interface {
	// run validates the command against the board, and only then changes it. What it returns is
	// called after the settle, to make the answer.
	run(b *Board) (answer func() Result, err error)
	// needs says which stored records the command reads.
	needs(b *Board) Needs
}

// Sender says who sends a command.
type Sender struct {
	// Actor is the name on the command's events.
	Actor string
	// Workflow is set when the item's own workflow sends the command, and will Look afterwards.
	// It is then not woken for what the command does to it.
	Workflow Ref
	// Quiet leaves Item and Items out of the result, for a sender who reads only the events.
	Quiet bool
}

// Result is the answer to a command, made after the settle. Each command names the part it fills.
type Result struct {
	Item    *Item       `json:"item,omitzero"`
	Items   []Item      `json:"items,omitzero"`
	Refused []Refusal   `json:"refused,omitzero"`
	Person  *PersonView `json:"person,omitzero"`
	Applied *Applied    `json:"applied,omitzero"`
	Work    *Work       `json:"work,omitzero"`
	Clock   *Clock      `json:"clock,omitzero"`
}

// Apply applies a workspace file, all or nothing. It answers with Applied.
type Apply struct {
	File Workspace
	// Prune removes whatever File does not list.
	Prune bool
	// Remove names things to remove.
	Remove Removal
}

// Removal names parts of a workspace.
type Removal struct {
	Groups, Types, People, Agents, Rules, Webhooks []string
}

// Applied is what a workspace file changed.
type Applied struct {
	Changes  []Change `json:"changes"`
	Warnings []string `json:"warnings" doc:"What is legal but likely wrong."`
	Assigned int      `json:"assigned" doc:"How many items were assigned as a result."`
}

// Change is one thing that a workspace file changed.
type Change struct {
	Action string `json:"action" enum:"added,changed,removed,reordered"`
	Kind   string `json:"kind" enum:"group,type,person,agent,rule,space,webhook,setting"`
	ID     string `json:"id"`
}

// UpdatePerson changes a known person. It answers with Person.
type UpdatePerson struct{ Person Person }

// SetPresence changes a person's status, unless a later change is stored. It answers with Person.
type SetPresence struct {
	Person   string        `json:"person"`
	Presence Opt[Presence] `json:"presence,omitzero"`
	Ready    Opt[bool]     `json:"ready,omitzero"`
	At       time.Time     `json:"at,omitzero"`
}

// Heartbeat keeps a person from becoming offline, and brings back the presence of one who did for
// want of it. It answers with Person.
type Heartbeat struct{ Person string }

// Create creates a ticket whose id is not taken. It answers with Item.
type Create struct{ Ticket Ticket }

// Update changes a known ticket. It answers with Item.
type Update struct{ Ticket Ticket }

// Put creates or updates each of its tickets, then settles once. It answers with Items.
type Put struct {
	Tickets []Ticket
	// Partial keeps the good tickets and lists the others in Refused.
	Partial bool
}

// Refusal is a ticket of a partial batch that was refused.
type Refusal struct {
	Index   int    `json:"index"`
	ID      string `json:"id"`
	Field   string `json:"field,omitzero"`
	Message string `json:"message"`
}

// Delete deletes a ticket and cancels its stages. Only its timeline and version pass to a later
// ticket with the same id. It answers with Item.
type Delete struct {
	Ticket  string
	Version Opt[uint64]
}

// Activate opens a stage, unless it is open. It answers with Item.
type Activate struct {
	// Ticket needs only the id of a known ticket. Any other keys create or update it first.
	Ticket Ticket
	Stage  string
	Fields Fields
	Input  json.RawMessage
}

// End completes a stage's open instance, or cancels it. It answers with Item.
type End struct {
	Ref    Ref
	Cancel bool
	Output json.RawMessage
}

// Override gives an open item to an active person past every filter and cap. Without an Assignee
// it returns the item to the queue. It answers with Item.
type Override struct {
	Ref      Ref
	Assignee string
	Note     string
}

// Release returns all that a person holds to the queue, for others to take. It answers with Items,
// which lack titles and fields.
type Release struct {
	Person string
	Note   string
}

// Respond accepts or declines an offer. It answers with Item.
type Respond struct {
	Ref    Ref
	Person string
	Accept bool
	Note   string
}

// AsHolder runs Command only if Person holds the item.
type AsHolder struct {
	Person  string
	Ref     Ref
	Command Command
}

// Answer ends the call of an agent with its output, its reason for handing the item back, or its
// failure. An answer to a call that is over is recorded and ignored. It answers with Item.
type Answer struct {
	Ref      Ref
	Call     int64
	Output   json.RawMessage
	HandBack string
	Failure  string
}

// Mailed records that a mail was sent or, with a Failure, refused for good. Without a Ref, the
// mail is a digest. A repeat changes nothing.
type Mailed struct {
	Ref     Ref
	ID      string
	Failure string
}

// Refuse puts a refused signal on an item's timeline.
type Refuse struct {
	Ref  Ref
	Note string
}

// Look reads an item for its workflow. It answers with Work.
type Look struct {
	Ref Ref
	// Attach records that the item has a workflow which the relay did not start, so that its
	// closing is always signalled.
	Attach bool
}

// Work is an item and what is due for it.
type Work struct {
	Item  Item   `json:"item"`
	Mails []Mail `json:"mails,omitzero"`
	Call  *Call  `json:"call,omitzero"`
}

// Mail is a due mail about one waiting item.
type Mail struct {
	// ID is unique in the workspace, and the same on every attempt.
	ID     string `json:"id"`
	To     string `json:"to"`
	Reason Reason `json:"reason"`
	Funnel string `json:"funnel,omitzero"`
	// Note says what an agent did, when that is the cause of the mail.
	Note string `json:"note,omitzero"`
	// Digest is when the digest that carries it is due, if it is not sent alone.
	Digest Instant `json:"digest,omitzero"`
}

// Call is a due call of an agent.
type Call struct {
	// ID is unique in the workspace, and the same on every attempt.
	ID    int64     `json:"id"`
	Agent Agent     `json:"agent"`
	Until time.Time `json:"until"`
}

// Tick only moves the clock and settles. It answers with Clock.
type Tick struct{}

// Clock is what the workspace's clock has to do.
type Clock struct {
	Now time.Time `json:"now"`
	// Next is the earliest deadline after Now, or zero.
	Next    time.Time `json:"next,omitzero"`
	Digests []Digest  `json:"digests,omitzero"`
}

// Digest is one due mail in place of many.
type Digest struct {
	ID string `json:"id"`
	To string `json:"to"`
	// Count is how many items it is about. Items holds the oldest 20 of them.
	Count int   `json:"count"`
	Items []Ref `json:"items"`
}

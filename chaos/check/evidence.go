// Package check verifies Allot's guarantees from what clients were told and what the event log says.
//
// It imports nothing of Allot, so that a fault in the engine cannot hide itself. It rebuilds the
// workspace from the log, and judges it in the plainest way: every item against every person.
package check

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Evidence is all that was seen of the workspace default in one run.
type Evidence struct {
	// Acks has what the clients were told, one entry a command.
	Acks []Ack
	// Seen has the events that a client read while the faults went on.
	Seen []Sighting
	// Quiet is when the traffic ended.
	Quiet time.Time

	// Log is the whole event log.
	Log []Event
	// Open is every open item as the API showed it, at some time after the event ReadAt.
	Open   []Hold
	ReadAt int64
	// Running is Temporal's list of running workflows, and Failed describes those that failed.
	Running []Run
	Failed  []string
	// Mails is what the mail server received.
	Mails []Mail
}

// Ack is a command and its answer.
type Ack struct {
	// Mark is unique to the command, and shows on the events that it causes.
	Mark   string
	Ticket string
	Effect Effect
	Door   string
	// Person and Group are where a transfer sends the item. Person is also who asks for their next.
	Person, Group string
	// Version is the tracker's version, if the command carried one.
	Version  uint64
	Attempts int
	Outcome  Outcome
	Error    string
	// Told is the item and the holder that the answer named, if any.
	Told Hold
}

// Effect says what an accepted command must leave in the log.
type Effect string

// The effects.
const (
	Sure          Effect = "sure"            // its mark
	SureOrRefused Effect = "sure or refused" // its mark or, as it is a signal, a refused entry
	Deletes       Effect = "deletes"         // the deletion of its ticket
	Pulls         Effect = "pulls"           // a pull of the item that it was answered with, if any
	Lifts         Effect = "lifts"           // nothing, though it may lift the bars of a waiting item
	Maybe         Effect = "maybe"           // nothing, as it may find nothing to change
)

// Outcome is the last that a client heard of a command.
type Outcome string

// The outcomes.
const (
	Accepted   Outcome = "accepted"
	Refused    Outcome = "refused"
	Unanswered Outcome = "unanswered"
)

// Ref names a ticket, or an instance of one of its stages.
type Ref struct {
	Ticket   string `json:"ticket"`
	Stage    string `json:"stage,omitzero"`
	Instance int    `json:"instance,omitzero"`
}

func (r Ref) String() string {
	if r.Stage == "" {
		return r.Ticket
	}
	return fmt.Sprintf("%s %s #%d", r.Ticket, r.Stage, r.Instance)
}

// Hold is an item and its holder: a person, an agent or nobody.
type Hold struct {
	Item   Ref
	Holder string
}

// Sighting is enough of an event to tell it from another with the same seq.
type Sighting struct {
	Seq  int64
	At   time.Time
	Kind string
}

// Run is a run of a workflow.
type Run struct{ Workflow, ID string }

// Mail is a mail that arrived, with the tickets that it links to.
type Mail struct {
	ID, To  string
	Tickets []string
}

// Event is an entry of the log, as the HTTP API gives it.
type Event struct {
	Seq   int64     `json:"seq"`
	Cause int64     `json:"cause"`
	At    time.Time `json:"at"`
	Kind  string    `json:"kind"`
	Ref
	Assignee string `json:"assignee,omitzero"`
	Agent    string `json:"agent,omitzero"`
	Previous string `json:"previous,omitzero"`
	Person   string `json:"person,omitzero"`
	How      string `json:"how,omitzero"`
	Rule     string `json:"rule,omitzero"`
	Reason   string `json:"reason,omitzero"`
	Note     string `json:"note,omitzero"`

	SLA   string    `json:"sla,omitzero"`
	DueAt time.Time `json:"due_at,omitzero"`

	Changes   jsontext.Value `json:"changes,omitzero"`
	Profile   jsontext.Value `json:"profile,omitzero"`
	Workspace jsontext.Value `json:"workspace,omitzero"`
	Output    jsontext.Value `json:"output,omitzero"`
}

package protocol

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/allot/allot/engine"
)

// The types in this file pass between Allot's workflows and its activities. They are kept in
// histories: add keys, and never rename one.

// Step is the input of AssignActivity: the messages to pass to the board, after which it reads the item.
type Step struct {
	// Start is the workflow's input. It is set on a run's first step, in place of Workspace and Ref.
	Start     *Message   `json:"start,omitzero"`
	Workspace string     `json:"workspace,omitzero"`
	Ref       engine.Ref `json:"ref,omitzero"`
	Messages  []Message  `json:"messages,omitzero"`
	// Awaited is whether a caller waits for the item to get a holder.
	Awaited bool `json:"awaited,omitzero"`
	// Waiter is the run id of the workflow's parent, which waits for the item.
	Waiter string `json:"waiter,omitzero"`
	// Pipeline is that parent's workflow id.
	Pipeline string `json:"pipeline,omitzero"`
}

// Message is a start, signal or update as it arrived. The activity decodes it, so that what counts
// as valid can change without breaking the replay of a history.
type Message struct {
	Name    string `json:"name"`
	Payload []byte `json:"payload,omitzero"`
	// ID is the same each time that the workflow passes this message on, and no other has it.
	ID string `json:"id"`
	// Answered is whether its sender gets a Reply, so that a refusal needs no timeline entry.
	Answered bool `json:"answered,omitzero"`
	// Cancelled marks the Cancel that stands for a cancellation of the workflow.
	Cancelled bool `json:"cancelled,omitzero"`
}

// Seen is an item after a Step, and what is due for it.
type Seen struct {
	Workspace string      `json:"workspace"`
	Item      engine.Item `json:"item"`
	// Seq is that of the workspace's last event at the time, which tells the later of two.
	Seq int64 `json:"seq,omitzero"`
	// Size is the length of Item's JSON. It is recorded, so that a replay counts the same bytes.
	Size int `json:"size,omitzero"`
	// Mails and Call are the ids of the mails and the agent call that are due.
	Mails []string `json:"mails,omitzero"`
	Call  string   `json:"call,omitzero"`
	// Joins are the ids of the joins that wait for the stage. Only a run's first step has them.
	Joins []string `json:"joins,omitzero"`
	// Replies has one entry for each message that is Answered, in order.
	Replies []Reply `json:"replies,omitzero"`
	// Link is the ticket's page in the console.
	Link string `json:"link,omitzero"`
	// Searchable is whether the run is to set the [SearchAttributes].
	Searchable bool `json:"searchable,omitzero"`
}

// Reply is what came of a message.
type Reply struct {
	Item    *engine.Item  `json:"item,omitzero"`
	Refusal *engine.Error `json:"refusal,omitzero"`
}

// Shrink drops what the reply's item has in common with the item of the [Seen], to stay within Temporal's size
// limit.
func (r *Reply) Shrink(seen engine.Item) {
	switch {
	case r.Item == nil || r.Item.Ref() != seen.Ref():
	case reflect.DeepEqual(*r.Item, seen):
		r.Item = nil
	default:
		r.Item = new(*r.Item)
		r.Item.Input = nil
	}
}

// Expand undoes Shrink. A message without an item of its own gets the one that was seen.
func (r *Reply) Expand(seen engine.Item) {
	if r.Item == nil {
		r.Item = &seen
	} else if r.Item.Ref() == seen.Ref() {
		r.Item.Input = seen.Input
	}
}

// Outgoing names a mail, a digest, an agent call, a webhook or a connector. The activity reads the rest when it
// runs, so it does nothing that is no longer due, and no address or secret enters a history.
type Outgoing struct {
	Workspace string     `json:"workspace"`
	Ref       engine.Ref `json:"ref,omitzero"`
	ID        string     `json:"id"`
	// Output or Failure is how a temporal agent ended.
	Output  json.RawMessage `json:"output,omitzero"`
	Failure string          `json:"failure,omitzero"`
	// HandBack is set when that failure is the agent's reason for not doing the work.
	HandBack bool `json:"hand_back,omitzero"`
}

// A mail, agent call or delivery that fails is retried after FirstRetry, then twice as long each time up to
// LongestRetry.
const (
	FirstRetry   = time.Second
	LongestRetry = time.Minute
)

// DeliveryTime is how long a delivery stays to send a webhook further events as they come. So a workspace's sender is
// woken at most once in that time, and what Temporal bills for it does not follow the traffic.
const DeliveryTime = 12 * time.Second

// RetryDelay returns how long Temporal waits after such an attempt fails. The first attempt is 1.
func RetryDelay(attempt int32) time.Duration {
	return min(FirstRetry<<min(max(attempt-1, 0), 16), LongestRetry)
}

// Delegation names the child workflow to run for a temporal agent. It is zero for the other kinds of agent.
type Delegation struct {
	Workflow  string          `json:"workflow,omitzero"`
	TaskQueue string          `json:"task_queue,omitzero"`
	Input     json.RawMessage `json:"input,omitzero"`
}

// Alarm is what a workspace's clock has to do.
type Alarm struct {
	// In is how far off the next deadline is by the database's clock, or 0 if there is none.
	In      time.Duration `json:"in,omitzero"`
	Digests []string      `json:"digests,omitzero"`
}

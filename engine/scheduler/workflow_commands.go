package scheduler

import (
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

func (b *Board) look(c Look) (answer, error) {
	// The relay starts a stage's workflow without an instance, and the latest may be orphaned by now.
	if ticket := b.tickets[c.Ticket]; ticket != nil && c.Instance == 0 && !c.Attach && b.sender.Workflow.Stage != "" {
		if latest := ticket.instanceOf(engine.FoldStage(c.Stage), 0); latest != nil {
			c.Instance = latest.instance
		}
	}
	it, err := b.lookUp(c.Ref)
	if err != nil {
		return nil, err
	}
	if c.Attach && it.Open && !it.Attached {
		it.Attached = true
		b.save(it)
	}
	b.addWaiter(it, c.Waiter)
	// The run for an old instance is about to end, and may have consumed the wake meant for the latest one.
	if latest := it.ticket.instanceOf(it.stage, 0); latest != nil && latest != it && latest.Open {
		b.markPending(latest).wake = true
	}
	return func() Result { return Result{Work: new(b.work(it))} }, nil
}

// Work returns what Look would answer with, and changes nothing. It also finds a deleted ticket.
func (b *Board) Work(ref engine.Ref) (Work, error) {
	it, err := b.lookUp(ref)
	if err != nil {
		return Work{}, err
	}
	return b.work(it), nil
}

func (b *Board) work(it *item) Work {
	work := Work{Seq: b.seq, Item: b.view(it), Mails: it.dueMails(), Joins: it.joins()}
	if x := it.peek(); x.Call != 0 {
		work.Call = &Call{ID: x.Call, Agent: b.agents[engine.Fold(it.Agent)].Agent, Until: x.CallUntil.Time(), Outputs: b.outputsOf(it)}
	}
	return work
}

func (b *Board) refuse(c Refuse) (answer, error) {
	it, err := b.lookUp(c.Ref)
	if err != nil {
		return nil, err
	}
	b.emit(it, engine.Event{Kind: engine.EventRefused, Note: show.Note(c.Note)})
	return noAnswer, nil
}

// Refuse puts a refused signal on an item's timeline.
type Refuse struct {
	engine.Ref
	Note string `json:"note"`
}

func (Refuse) Name() string { return "refuse" }
func (Refuse) Check() error { return nil }

// Look reads an item for its workflow. It answers with Work.
type Look struct {
	engine.Ref
	// Attach records that the item has a workflow which the relay did not start, so that its
	// closing is always signalled.
	Attach bool
	// Waiter is the pipeline for which the workflow waits, if there is one.
	Waiter Waiter `json:",omitzero"`
}

func (Look) Name() string { return "look" }
func (Look) Check() error { return nil }

// Work is an item and what is due for it.
type Work struct {
	// Seq is that of the workspace's last event.
	Seq   int64       `json:"seq"`
	Item  engine.Item `json:"item"`
	Mails []Mail      `json:"mails,omitzero"`
	Call  *Call       `json:"call,omitzero"`
	// Joins are the workflows that wait for the stage beside its own.
	Joins []string `json:"joins,omitzero"`
}

// Call is a due call of an agent.
type Call struct {
	// ID is unique in the workspace, and the same on every attempt.
	ID    int64        `json:"id"`
	Agent engine.Agent `json:"agent"`
	Until time.Time    `json:"until"`
	// Outputs are the fields that its answer must have, if the stage declares any.
	Outputs []engine.Field `json:"outputs,omitzero"`
}

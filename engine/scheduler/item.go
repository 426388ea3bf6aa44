package scheduler

import (
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// item is a ticket or a stage instance on a board.
type item struct {
	State
	id     string
	ticket *item // itself, for a ticket
	*staging

	body   *Body // nil on a trimmed board. Replaced and never changed, since answers share it.
	values []any // of the fields that rules use, by their slot in its type

	cover *cover // see Board.coverOf
	indexEntry
	pending pending
	// announcing is set while it is in agenda.toAnnounce, and updated if a command changed it since the last
	// settle.
	announcing, updated bool
	// arriving is set from a ticket's creation until its first review.
	arriving bool
}

// staging is the part of an item that tickets without stages take no memory for: they share unstaged.
type staging struct {
	stage    string // with its key; blank for a ticket
	instance int
	stages   []*item // of a ticket, in order of arrival
}

var unstaged = &staging{}

func (b *Board) addTicket(id string) *item {
	it := &item{id: id, staging: unstaged}
	it.ticket = it
	b.tickets[id] = it
	return it
}

func (it *item) addStage(stage string, instance int) *item {
	if it.staging == unstaged {
		it.staging = &staging{}
	}
	added := &item{id: it.id, ticket: it, staging: &staging{stage: stage, instance: instance}}
	it.stages = append(it.stages, added)
	return added
}

// instanceOf returns an instance of one of the ticket's stages, or with 0 the latest.
func (it *item) instanceOf(stage string, instance int) *item {
	for _, s := range slices.Backward(it.stages) {
		if s.stage == stage && (instance == 0 || s.instance == instance) {
			return s
		}
	}
	return nil
}

func (it *item) hasOpenStage() bool {
	for _, s := range slices.Backward(it.stages) {
		if s.Open {
			return true
		}
	}
	return false
}

func (it *item) isStage() bool { return it.stage != "" }

func (it *item) ref() engine.Ref {
	return engine.Ref{Ticket: it.id, Stage: it.stage, Instance: it.instance}
}

func (it *item) held() bool { return it.Assignee != "" || it.Agent != "" }

func (it *item) weight() int { return max(int(it.ticket.Weight), 1) }

// orphaned reports whether this is a stage instance of a ticket that was deleted and whose id a new
// ticket has taken. It stays so that its workflow can see how it ended, and so that its number is
// not used again, which would let a late completion end the new ticket's stage.
func (it *item) orphaned() bool { return it.Arrival < it.ticket.Arrival }

// stageName returns the stage without its key.
func (it *item) stageName() string {
	name, _, _ := strings.Cut(it.stage, ":")
	return name
}

// lookUp finds an item, even one whose ticket was deleted. It finds an orphaned instance only by its number.
func (b *Board) lookUp(ref engine.Ref) (*item, error) {
	ticket := b.tickets[ref.Ticket]
	if ticket == nil {
		return nil, noTicket(ref.Ticket)
	}
	if ref.Stage == "" {
		return ticket, nil
	}
	stage := engine.FoldStage(ref.Stage)
	if it := ticket.instanceOf(stage, ref.Instance); it != nil && (ref.Instance != 0 || !it.orphaned()) {
		return it, nil
	}
	if latest := ticket.instanceOf(stage, 0); latest != nil && !latest.orphaned() {
		return nil, engine.Errorf(engine.Conflict, "instance", "stage %q of ticket %q has no instance %d", stage, ref.Ticket, ref.Instance)
	}
	if t := b.types[engine.Fold(ticket.Type)]; t != nil {
		if _, err := t.Stage(ref.Stage); err != nil {
			return nil, err
		}
	}
	return nil, engine.Errorf(engine.NotFound, "stage", "stage %q of ticket %q has not been activated", show.Clip(stage), ref.Ticket)
}

// find is lookUp without what was deleted.
func (b *Board) find(ref engine.Ref) (*item, error) {
	if ticket := b.tickets[ref.Ticket]; ticket != nil && ticket.Deleted {
		return nil, noTicket(ref.Ticket)
	}
	it, err := b.lookUp(ref)
	if err == nil && it.orphaned() {
		return nil, engine.Errorf(engine.Conflict, "instance", "instance %d of stage %q ended before ticket %q was deleted and made again", it.instance, it.stage, it.id)
	}
	return it, err
}

func (b *Board) findOpen(ref engine.Ref) (*item, error) {
	it, err := b.find(ref)
	switch {
	case err != nil:
		return nil, err
	case !it.Open && it.isStage():
		return nil, engine.Errorf(engine.Conflict, "", "instance %d of stage %q of ticket %q is already %s", it.instance, it.stage, it.id, it.Status)
	case !it.Open:
		return nil, engine.Errorf(engine.Conflict, "", "ticket %q is %s; reopen it first", it.id, it.Status)
	}
	return it, nil
}

func noTicket(id string) error {
	return engine.Errorf(engine.NotFound, "", "there is no ticket %q", show.Clip(id))
}

// Item returns one item. On a trimmed board, an open item that is not lent lacks its title, URL,
// fields, input and output, and a closed one is not found.
func (b *Board) Item(ref engine.Ref) (engine.Item, error) {
	it, err := b.find(ref)
	if err != nil {
		return engine.Item{}, err
	}
	return b.view(it), nil
}

// Stages returns every instance of every stage of a ticket, oldest first.
func (b *Board) Stages(ticket string) []engine.Item {
	it, err := b.find(engine.Ref{Ticket: ticket})
	if err != nil {
		return nil
	}
	return b.views(slices.DeleteFunc(slices.Clone(it.stages), (*item).orphaned))
}

func (b *Board) view(it *item) engine.Item {
	t, extra := it.ticket, it.peek()
	if it.orphaned() { // its own ticket is gone, and it must not show the new one's title or fields
		t = &item{State: State{Type: t.Type, Deleted: true}, staging: unstaged}
	}
	view := engine.Item{
		ID: it.id, Stage: it.stage, Instance: it.instance,
		Type: t.Type, Group: engine.Name(t.Group), Status: it.Status, Priority: t.Priority.priority(),
		Locked: t.Locked, Test: t.Test, Weight: it.weight(), CreatedAt: it.CreatedAt.Time(), Version: it.Version,
		Open: it.Open, ClosedAt: it.ClosedAt.Time(), Deleted: t.Deleted,
		Assignee: engine.Name(it.Assignee), Agent: engine.Name(it.Agent), Reason: b.reason(it),
		HeldSince: it.HeldSince.Time(), WaitingSince: it.WaitingSince.Time(),
		OfferedTo: extra.Offered, OfferEnds: extra.OfferUntil.Time(), Subscribers: t.Subscribers,
		DueAt: b.dueAt(it).Time(), AtRisk: it.risk == totalAtRisk, Breached: it.slaIDs(true),
	}
	if view.Subscribers == nil {
		view.Subscribers = []string{}
	}
	if t.body != nil {
		view.Title, view.URL, view.Fields = t.body.Title, t.body.URL, t.body.Fields
	}
	if it.body != nil {
		view.Input, view.Output = it.body.Input, it.body.Output
		if it.isStage() && len(it.body.Fields) > 0 {
			view.Fields = engine.Fields{}
			if t.body != nil {
				maps.Copy(view.Fields, t.body.Fields)
			}
			maps.Copy(view.Fields, it.body.Fields)
		}
	}
	if view.Fields == nil {
		view.Fields = engine.Fields{}
	}
	return view
}

func (b *Board) answerWithAll(items []*item, refused []engine.Refusal) answer {
	if b.sender.Quiet {
		items = nil
	}
	return func() Result { return Result{Result: engine.Result{Items: b.views(items), Refused: refused}} }
}

func (b *Board) views(items []*item) []engine.Item {
	views := make([]engine.Item, len(items))
	for i, it := range items {
		views[i] = b.view(it)
	}
	return views
}

func (b *Board) answerWith(it *item) answer {
	if b.sender.Quiet {
		return noAnswer
	}
	return func() Result { return Result{Result: engine.Result{Item: new(b.view(it))}} }
}

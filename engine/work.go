package engine

func (c Look) needs(*Board) Needs { return needsTicket(c.Ref.Ticket) }

func (c Look) run(b *Board) (func() Result, error) {
	// The relay starts a stage's workflow without an instance, and the latest may be orphaned by now.
	if ticket := b.tickets[c.Ref.Ticket]; ticket != nil && c.Ref.Instance == 0 && !c.Attach && b.sender.Workflow.Stage != "" {
		if latest := ticket.instanceOf(foldStage(c.Ref.Stage), 0); latest != nil {
			c.Ref.Instance = latest.instance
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
	// This run is about to end, and may have used up the wake that was meant for the next round.
	if latest := it.ticket.instanceOf(it.stage, 0); latest != nil && latest != it && latest.Open {
		b.list(latest).wake = true
	}
	return func() Result { return Result{Work: new(b.work(it))} }, nil
}

// Work is what Look answers with, for readers. It also finds a deleted ticket.
func (b *Board) Work(ref Ref) (Work, error) {
	it, err := b.lookUp(ref)
	if err != nil {
		return Work{}, err
	}
	return b.work(it), nil
}

func (b *Board) work(it *item) Work {
	work := Work{Item: b.view(it), Mails: it.dueMails()}
	if x := it.peek(); x.Call != 0 {
		work.Call = &Call{ID: x.Call, Agent: b.agents[Fold(it.Agent)].Agent, Until: x.CallUntil.Time()}
	}
	return work
}

func (c Refuse) needs(*Board) Needs { return needsTicket(c.Ref.Ticket) }

func (c Refuse) run(b *Board) (func() Result, error) {
	it, err := b.lookUp(c.Ref)
	if err != nil {
		return nil, err
	}
	b.emit(it, Event{Kind: EventRefused, Note: tidy(c.Note)})
	return noAnswer, nil
}

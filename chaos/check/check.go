package check

// Checker judges one run. The zero Checker is ready.
type Checker struct {
	*workspace
	// read is how much of the log has been replayed.
	read int
}

// Check returns the promises that the evidence breaks. It can be called again with later evidence
// of the same run, and then replays only the events that are new.
func (c *Checker) Check(e *Evidence) Violations {
	if c.workspace == nil {
		c.workspace = newWorkspace()
	}
	for _, ack := range e.Acks {
		c.lifted[ack.Ticket] = c.lifted[ack.Ticket] || ack.Effect == Lifts
	}
	for ; c.read < len(e.Log); c.read++ {
		event := &e.Log[c.read]
		c.replay(event)
		// The events of one commit share their time, and are never seen in part.
		if c.read+1 == len(e.Log) || !e.Log[c.read+1].At.Equal(event.At) {
			c.checkCommit()
		}
	}
	found := append(Violations(nil), c.found...)
	c.checkAcks(e, &found)
	c.checkSightings(e, &found)
	c.checkState(e, &found)
	c.checkWorkflows(e, &found)
	c.checkHandOvers(e, &found)
	c.checkLastBreaches(e, &found)
	c.checkArrivals(e, &found)
	c.checkOwedMail(e, &found)
	return found
}

// checkCommit judges the state that a commit leaves.
func (w *workspace) checkCommit() {
	w.watch(true)
	for _, it := range w.open {
		w.checkTriaged(it)
		w.checkClocks(it)
		w.checkKept(it)
	}
	w.checkSettled()
}

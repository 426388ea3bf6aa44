package check

import "strings"

// checkState compares what the API shows with what the log adds up to, but for items that changed
// while the two were being read.
func (w *workspace) checkState(e *Evidence, found *Violations) {
	shown := map[Ref]bool{}
	for _, hold := range e.Open {
		shown[hold.Item] = true
		switch it := w.items[hold.Item]; {
		case it != nil && it.changed > e.ReadAt:
		case it == nil || !it.open:
			found.add(Recorded, "%v is open, which the log does not say", hold.Item)
		case it.holder != hold.Holder:
			found.add(Recorded, "%v is held by %q, and by the log %q", hold.Item, hold.Holder, it.holder)
		}
	}
	for _, it := range w.open {
		if !shown[it.Ref] && it.changed <= e.ReadAt {
			found.add(Durable, "%v is open by the log, and the API does not show it", it.Ref)
		}
	}
}

func (w *workspace) checkWorkflows(e *Evidence, found *Violations) {
	const tickets, stages = "allot/default/ticket/", "allot/default/stage/"
	running := map[string]int{}
	for _, run := range e.Running {
		if strings.HasPrefix(run.Workflow, tickets) || strings.HasPrefix(run.Workflow, stages) {
			running[run.Workflow]++
		}
	}
	for _, it := range w.open {
		id := tickets + it.Ticket
		if it.Stage != "" {
			id = stages + it.Stage + "/" + it.Ticket
		}
		if running[id] != 1 {
			found.pend(Workflows, "%v is open, and has %d running workflows", it.Ref, running[id])
		}
		delete(running, id)
	}
	for id := range running {
		found.pend(Workflows, "%s is running, and its item is not open", id)
	}
	for _, failure := range e.Failed {
		found.add(Workflows, "a workflow failed: %s", failure)
	}
}

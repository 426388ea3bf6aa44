package allottest

import "context"

// isStarting reports whether the suite lists a child workflow that it has not yet given its handlers. A signal to such
// a one panics in the environment's loop. So does a query, but in the caller, and the suite has no other way to tell.
func (w *Workspace) isStarting(id string) (starting bool) {
	defer func() { starting = recover() != nil }()
	_, _ = w.env.QueryWorkflowByID(id, "no such query")
	return false
}

// awaitStart has an activity wait until the workflow is not starting.
func (w *Workspace) awaitStart(ctx context.Context, id string) {
	for starting := true; starting; {
		answer := make(chan bool, 1)
		w.env.RegisterDelayedCallback(func() { answer <- w.isStarting(id) }, 0)
		select {
		case starting = <-answer:
		case <-ctx.Done():
			return
		}
	}
}

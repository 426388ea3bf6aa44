package simulate

import (
	"time"

	"github.com/allot/allot/engine"
)

// playback is one item's progress through its script in one run.
type playback struct {
	*script
	ticket *playback   // itself, or a stage's ticket
	stages []*playback // a ticket's stage instances, oldest first
	next   int         // the step to come
	plans  int32
	// typeID and status are a ticket's, as its script has them.
	typeID, status string
	// last is when it took its latest step, or for an ended stage when it ended.
	last micros

	open   bool
	person *load // who holds it, or held it when it closed
	agent  bool
	// heldSince is when its holder got it, and fresh how many automatic assignments it has had since
	// the last step of a holder. assignments counts them all.
	heldSince          micros
	fresh, assignments int32
	// byDeadline is whether a deadline made the latest assignment.
	byDeadline bool

	offers    int32
	offeredTo string
}

func (pb *playback) held() bool { return pb.person != nil || pb.agent }

func (pb *playback) done() bool { return pb.next == len(pb.steps) }

// stage returns the latest instance of one of the ticket's stages.
func (pb *playback) stage(name string) *playback {
	for i := len(pb.stages) - 1; i >= 0; i-- {
		if pb.stages[i].ref.Stage == name {
			return pb.stages[i]
		}
	}
	return nil
}

// due returns when the next step comes, unless that depends on something still to happen.
func (pb *playback) due() (due micros, known bool) {
	s, earliest := &pb.steps[pb.next], pb.last
	for _, stage := range pb.stages {
		for _, awaited := range s.follows {
			if stage.script != awaited {
				continue
			}
			if stage.open {
				return 0, false
			}
			earliest = max(earliest, stage.last)
		}
	}
	if s.handled() && (pb.fresh > 0 || !s.carried) {
		return max(earliest, pb.workDone(s)), pb.held()
	}
	due = earliest + s.gap
	if s.handled() { // it has kept the holder whom the script's item lost
		return due, pb.held()
	}
	// An item that is assigned sooner than in the script need not wait for the updates that came while
	// it was queued.
	for i := pb.next + 1; pb.fresh > 0 && pb.held() && i < len(pb.steps); i++ {
		if pb.steps[i].handled() {
			return max(earliest, min(due, pb.workDone(&pb.steps[i]))), true
		}
	}
	return due, true
}

// clockLag is how long after a deadline a live workspace may have acted on it.
const clockLag = micros(2 * time.Second / time.Microsecond)

// workDone returns when the present holder takes a step. The run's nth assignment stands for the
// script's nth, so that work which was reclaimed in the script takes as long in the run.
func (pb *playback) workDone(s *step) micros {
	began, recorded := pb.heldSince, pb.holds[s.lastHold-1]
	if pb.fresh == 0 {
		began = max(began, pb.last)
	} else {
		recorded = pb.holds[min(s.firstHold+pb.fresh, s.lastHold)-1]
	}
	if lag := recorded.at - began; pb.byDeadline && lag > 0 && lag < clockLag {
		began = recorded.at
	}
	switch {
	case !pb.agent && recorded.agent && s.action == handBack:
		return began
	case pb.agent && !recorded.agent && pb.agentHandling > 0:
		return began + pb.agentHandling
	case !pb.agent && recorded.agent && pb.handling > 0:
		return began + pb.handling
	}
	return began + s.at - recorded.at
}

// asRecorded reports whether an automatic assignment, which is counted already, is the script's.
func (pb *playback) asRecorded(e *engine.Event) bool {
	if int(pb.assignments) > len(pb.holds) {
		return false
	}
	holder := pb.holds[pb.assignments-1].holder
	return holder != "" && (holder == e.Assignee || holder == e.Agent)
}

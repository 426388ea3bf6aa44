package simulate

import (
	"time"

	"github.com/allot/allot/engine"
)

// playback is one item's way through its script in one run.
type playback struct {
	*script
	ticket *playback   // itself, or a stage's ticket
	stages []*playback // a ticket's stage instances, oldest first
	next   int         // the step to come
	plans  int32
	typeID string // of a ticket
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

func (l *playback) held() bool { return l.person != nil || l.agent }

func (l *playback) done() bool { return l.next == len(l.steps) }

// stage returns the latest instance of one of the ticket's stages.
func (l *playback) stage(name string) *playback {
	for i := len(l.stages) - 1; i >= 0; i-- {
		if l.stages[i].ref.Stage == name {
			return l.stages[i]
		}
	}
	return nil
}

// due returns when the next step comes, unless that depends on something still to happen.
func (l *playback) due() (due micros, known bool) {
	s, earliest := &l.steps[l.next], l.last
	for _, stage := range l.stages {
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
	if s.handled() && (l.fresh > 0 || !s.carried) {
		return max(earliest, l.workDone(s)), l.held()
	}
	due = earliest + s.gap
	if s.handled() { // it has kept the holder whom the script's item lost
		return due, l.held()
	}
	// Assigned sooner than in the script, it does not sit out the updates that came while it waited.
	for i := l.next + 1; l.fresh > 0 && l.held() && i < len(l.steps); i++ {
		if l.steps[i].handled() {
			return max(earliest, min(due, l.workDone(&l.steps[i]))), true
		}
	}
	return due, true
}

// clockLag is how long after a deadline a live workspace may have acted on it.
const clockLag = micros(2 * time.Second / time.Microsecond)

// workDone returns when the present holder takes a step. The nth assignment here stands for the nth
// in the script, so that work which was reclaimed there is as slow here.
func (l *playback) workDone(s *step) micros {
	began, recorded := l.heldSince, l.holds[s.lastHold-1]
	if l.fresh == 0 {
		began = max(began, l.last)
	} else {
		recorded = l.holds[min(s.firstHold+l.fresh, s.lastHold)-1]
	}
	if lag := recorded.at - began; l.byDeadline && lag > 0 && lag < clockLag {
		began = recorded.at
	}
	switch {
	case !l.agent && recorded.agent && s.action == handBack:
		return began
	case l.agent && !recorded.agent && l.agentHandling > 0:
		return began + l.agentHandling
	case !l.agent && recorded.agent && l.handling > 0:
		return began + l.handling
	}
	return began + s.at - recorded.at
}

// asRecorded reports whether an automatic assignment, which is counted already, is the script's.
func (l *playback) asRecorded(e *engine.Event) bool {
	if int(l.assignments) > len(l.holds) {
		return false
	}
	holder := l.holds[l.assignments-1].holder
	return holder != "" && (holder == e.Assignee || holder == e.Agent)
}

package simulate

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/allot/allot/engine"
)

// The limits of described traffic.
const (
	MaxTickets  = 100_000_000
	MaxStreams  = 1000
	MaxDuration = 10 * 366 * 24 * time.Hour
)

// Rates is traffic described by its rates. Everyone is online and ready unless a workspace file
// says otherwise, and shifts and leave apply.
type Rates struct {
	// Start is the coming Monday at 00:00 in Timezone unless set.
	Start    time.Time       `json:"start,omitzero"`
	Duration engine.Duration `json:"duration"`
	Timezone string          `json:"timezone,omitzero"`
	// Seed picks one of the possible histories.
	Seed     uint64   `json:"seed,omitzero"`
	Arrivals []Stream `json:"arrivals"`
	Offers   Offers   `json:"offers,omitzero"`
}

// Stream is tickets of one sort that arrive at random, as a Poisson process.
type Stream struct {
	// Ticket has no id.
	Ticket  engine.Ticket `json:"ticket"`
	PerHour float64       `json:"per_hour"`
	// During limits arrivals to these hours, written as shifts.
	During []engine.Shift `json:"during,omitzero"`
	// Work is the handling of the ticket itself. With Stages it may be left out.
	Work
	// Stages are activated one after another, and then the ticket is closed.
	Stages []StageWork `json:"stages,omitzero"`
}

// Work is how long an item takes from its assignment.
type Work struct {
	// Handling is a person's mean time.
	Handling engine.Duration `json:"handling,omitzero"`
	// Spread is exponential unless set to fixed.
	Spread string `json:"spread,omitzero"`
	// AgentHandling is an agent's time, and the same as a person's unless set.
	AgentHandling engine.Duration `json:"agent_handling,omitzero"`
}

// StageWork is one stage of a stream's tickets.
type StageWork struct {
	Stage string `json:"stage"`
	Work
}

// Offers is how people answer offers.
type Offers struct {
	// After is the mean time to an answer.
	After engine.Duration `json:"after,omitzero"`
	// Decline is the share that they decline, from 0 to 1.
	Decline float64 `json:"decline,omitzero"`
}

const (
	exponential = "exponential"
	fixed       = "fixed"
)

func invalid(field, format string, args ...any) error {
	return engine.Errorf(engine.Invalid, field, format, args...)
}

func (r Rates) check() error {
	switch {
	case r.Duration < engine.Duration(time.Second) || r.Duration > engine.Duration(MaxDuration):
		return invalid("duration", "must be from 1s to ten years, such as 8h or 168h")
	case len(r.Arrivals) == 0 || len(r.Arrivals) > MaxStreams:
		return invalid("arrivals", "must list from 1 to %d streams of tickets", MaxStreams)
	case !(r.Offers.Decline >= 0 && r.Offers.Decline <= 1):
		return invalid("offers.decline", "must be a share from 0 to 1")
	case r.Offers.Decline > 0 && r.Offers.After == 0:
		return invalid("offers.after", "is missing; say how long people take to answer, such as 10s")
	}
	var tickets float64
	for i, stream := range r.Arrivals {
		if err := stream.check(); err != nil {
			return engine.Within(fmt.Sprintf("arrivals[%d]", i), err)
		}
		tickets += stream.PerHour * time.Duration(r.Duration).Hours()
	}
	if tickets > MaxTickets {
		return engine.Errorf(engine.TooLarge, "arrivals", "these rates make about %.0f tickets; the limit is %d", tickets, MaxTickets)
	}
	return nil
}

func (s Stream) check() error {
	switch {
	case !(s.PerHour > 0) || math.IsInf(s.PerHour, 0):
		return invalid("per_hour", "must be above 0")
	case s.Ticket.ID != "" || s.Ticket.CreatedAt.Given || s.Ticket.Version.Given:
		return invalid("ticket", "must have no id, created_at or version, since it stands for many tickets")
	case len(s.Stages) == 0:
		return s.Work.check()
	case s.Work != Work{}:
		return invalid("stages", "a ticket with stages closes after the last of them, so give each stage its handling and the ticket none")
	}
	for i, stage := range s.Stages {
		if err := stage.check(); err != nil {
			return engine.Within(fmt.Sprintf("stages[%d]", i), err)
		}
	}
	return nil
}

func (w Work) check() error {
	if w.Handling <= 0 || max(w.Handling, w.AgentHandling) > engine.Duration(MaxDuration) {
		return invalid("handling", "must be the mean time from assignment to done, such as 10m")
	}
	if spread := cmp.Or(engine.Fold(w.Spread), exponential); spread != exponential && spread != fixed {
		return invalid("spread", "must be exponential or fixed, not %.100q", w.Spread)
	}
	return nil
}

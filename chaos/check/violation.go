package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Promise is something that Allot guarantees.
type Promise string

// The six guarantees, and what else Allot promises.
const (
	Once      Promise = "1: one holder, and no second effect"
	Eligible  Promise = "2: within every cap and filter"
	Settled   Promise = "3: nothing waits that someone could take"
	InOrder   Promise = "4: queue order"
	Recorded  Promise = "5: one entry for each change of holder"
	Durable   Promise = "6: nothing acknowledged is lost"
	Chosen    Promise = "the deputy or the least loaded goes first"
	Triaged   Promise = "triage fills the blanks and nothing else"
	Timed     Promise = "each SLA warns and breaches once, and on time"
	Reclaimed Promise = "work is taken back when that is due"
	Workflows Promise = "a workflow for each open item and no other"
	Mailed    Promise = "every due mail arrives"
	Answered  Promise = "every command is answered in the end"
)

// Violation is a broken promise.
type Violation struct {
	Promise Promise
	Detail  string
	// Pending is whether work that is still under way could yet make it good.
	Pending bool
}

// Violations lists broken promises in the order in which they were found.
type Violations []Violation

func (v *Violations) add(promise Promise, format string, args ...any) {
	*v = append(*v, Violation{Promise: promise, Detail: fmt.Sprintf(format, args...)})
}

func (v *Violations) pend(promise Promise, format string, args ...any) {
	*v = append(*v, Violation{Promise: promise, Detail: fmt.Sprintf(format, args...), Pending: true})
}

// Lasting reports whether there is one that is not pending, so that waiting will not help.
func (v Violations) Lasting() bool {
	return slices.ContainsFunc(v, func(one Violation) bool { return !one.Pending })
}

// Err counts the violations and shows the first few of each promise. It is nil if there are none.
func (v Violations) Err() error {
	if len(v) == 0 {
		return nil
	}
	lines, shown := []string{fmt.Sprintf("%d violations", len(v))}, map[Promise]int{}
	for _, one := range v {
		if shown[one.Promise]++; shown[one.Promise] <= 8 {
			lines = append(lines, fmt.Sprintf("[%s] %s", one.Promise, one.Detail))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

package check

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// workspace is what the log adds up to so far.
type workspace struct {
	seq int64
	now time.Time

	config
	people  []*person
	tickets map[string]*ticket
	items   map[Ref]*item
	open    []*item
	// lastHolder has, for each rule's idea of like work, who last held some.
	lastHolder map[string]string

	// effects has, for each mark, the causes of the events that carry it.
	effects map[string][]int64
	notices []*Event
	found   Violations
}

type ticket struct {
	Type     string         `json:"type"`
	Group    string         `json:"group"`
	Status   string         `json:"status"`
	Priority string         `json:"priority"`
	Fields   map[string]any `json:"fields"`
	Locked   bool           `json:"locked"`
	Test     bool           `json:"test"`
	Weight   int            `json:"weight"`

	items    []*item // itself and its stage instances
	deleted  bool
	refusals int
}

type item struct {
	Ref
	ticket *ticket
	// own has a stage's fields, which stand in for the ticket's.
	own struct {
		Fields map[string]any `json:"fields"`
	}
	open    bool
	created time.Time
	// arrived and changed are the seqs of its first event and its latest.
	arrived, changed int64
	// rules cover it now, or will once it has waited.
	rules []*rule
	// since is when it began to wait, and zero if it does not.
	since time.Time

	holder, offered string
	holders         []string // everyone who has held it
	// passed lists who let an offer go since it last had a holder, and lost who had it taken from them.
	passed, lost []string
	told         []string // who has been notified in this wait
}

func newWorkspace() *workspace {
	return &workspace{tickets: map[string]*ticket{}, items: map[Ref]*item{}, lastHolder: map[string]string{}, effects: map[string][]int64{}}
}

func (it *item) waits() bool { return !it.since.IsZero() && it.offered == "" }
func (it *item) weight() int { return max(1, it.ticket.Weight) }

func (it *item) field(name string) any {
	if value, own := it.own.Fields[name]; own {
		return value
	}
	return it.ticket.Fields[name]
}

func (r Ref) stage() (name, key string) {
	name, key, _ = strings.Cut(r.Stage, ":")
	return name, key
}

func (w *workspace) replay(e *Event) {
	if e.Seq != w.seq+1 || e.At.Before(w.now) {
		w.found.add(Durable, "event %d at %v follows event %d at %v", e.Seq, e.At, w.seq, w.now)
	}
	w.seq, w.now = e.Seq, e.At
	w.noteMarks(e)
	switch e.Kind {
	case "applied":
		w.config = config{}
		w.merge(e.Workspace, &w.config)
		w.review(w.open)
		return
	case "person":
		w.changePerson(e)
		return
	case "created":
		w.tickets[e.Ticket] = new(ticket)
		fallthrough
	case "activated":
		w.add(e)
	}
	it := w.items[e.Ref]
	if it == nil {
		w.found.add(Durable, "event %d is about %v, whose beginning is not in the log", e.Seq, e.Ref)
		return
	}
	it.changed = e.Seq
	w.trackHold(it, false)
	w.change(it, e)
	w.trackHold(it, true)
	w.review(it.ticket.items)
}

func (w *workspace) add(e *Event) {
	t := w.tickets[e.Ticket]
	if t == nil {
		return
	}
	if slices.ContainsFunc(w.open, func(it *item) bool { return it.Ticket == e.Ticket && it.Stage == e.Stage }) {
		w.found.add(Once, "event %d begins %v, which is open", e.Seq, e.Ref)
	}
	it := &item{Ref: e.Ref, ticket: t, open: true, created: e.At, arrived: e.Seq}
	w.items[e.Ref], w.open, t.items = it, append(w.open, it), append(t.items, it)
}

func (w *workspace) change(it *item, e *Event) {
	switch e.Kind {
	case "created", "updated":
		w.merge(e.Changes, it.ticket)
	case "activated":
		w.merge(e.Changes, &it.own)
	case "reopened":
		it.open, w.open = true, append(w.open, it)
	case "closed", "deleted", "completed", "cancelled":
		if holder := cmp.Or(e.Assignee, e.Agent); holder != it.holder {
			w.found.add(Recorded, "event %d ends %v in the hands of %q, and the last entry named %q", e.Seq, it.Ref, holder, it.holder)
		}
		it.open, w.open = false, slices.DeleteFunc(w.open, func(other *item) bool { return other == it })
		it.ticket.deleted = it.ticket.deleted || e.Kind == "deleted"
	case "assigned", "unassigned":
		w.changeHolder(it, e)
	case "offered":
		w.checkPick(it, e, w.person(e.Person))
		it.offered = e.Person
	case "passed":
		if it.offered = ""; e.How == "released" {
			it.lost = append(it.lost, e.Person)
		} else if e.How == "declined" || e.How == "timed_out" {
			it.passed = append(it.passed, e.Person)
		}
	case "notified":
		it.told, w.notices = append(it.told, e.Person), append(w.notices, e)
	case "refused":
		it.ticket.refusals++
	}
}

// review works out which rules cover the items, and whether they wait.
func (w *workspace) review(items []*item) {
	for _, it := range items {
		it.rules = slices.DeleteFunc(slices.Clone(w.Rules), func(r *rule) bool { return !it.open || !r.covers(it) })
		if len(it.rules) == 0 || it.holder != "" || it.ticket.Locked || it.ticket.Test {
			it.since, it.told = time.Time{}, nil
		} else if it.since.IsZero() {
			it.since = w.now
		}
	}
}

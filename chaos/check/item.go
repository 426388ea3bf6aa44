package check

import (
	"strings"
	"time"
)

type ticket struct {
	Type      string         `json:"type"`
	Title     string         `json:"title"`
	Group     string         `json:"group"`
	Status    string         `json:"status"`
	Priority  string         `json:"priority"`
	Fields    map[string]any `json:"fields"`
	Locked    bool           `json:"locked"`
	Test      bool           `json:"test"`
	Weight    int            `json:"weight"`
	CreatedAt time.Time      `json:"created_at"`

	items    []*item // itself and its stage instances
	deleted  bool
	refusals int
	triage   *defaults // what triage is about to set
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
	rules            []*rule
	parked, reviewed bool
	clocks           []*clock
	// since is when it began to wait, and zero if it does not.
	since time.Time

	hold
	bars
	rotation
	offered string
	holders []string // everyone who has held it
	// passed lists who let an offer go since it last had a holder, and failed the agents that have lost it.
	passed, failed []string
	told           []string // who has been notified in this wait
	owed           []owedMail
}

func (it *item) waits() bool { return !it.since.IsZero() && it.offered == "" }
func (it *item) weight() int { return max(1, it.ticket.Weight) }

// exempt reports whether rules leave the item alone.
func (it *item) exempt() bool { return len(it.rules) == 0 || it.ticket.Locked || it.ticket.Test }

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

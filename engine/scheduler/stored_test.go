package scheduler_test

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// stored replaces the database: it keeps copies of flushed records, and feeds trimmed boards.
type stored struct {
	t      require.TestingT
	head   scheduler.Snapshot
	items  map[engine.Ref]scheduler.Record
	people map[string]scheduler.PersonRecord
	memos  map[string]scheduler.Memo
	rounds []scheduler.Changes
}

// process is a trimmed board, and the number of rounds that it has seen.
type process struct {
	*scheduler.Board
	seen int
}

func newStored(t require.TestingT) *stored {
	return &stored{
		t: t, head: scheduler.Snapshot{Config: &engine.Workspace{}},
		items: map[engine.Ref]scheduler.Record{}, people: map[string]scheduler.PersonRecord{}, memos: map[string]scheduler.Memo{},
	}
}

func viaJSON[T any](t require.TestingT, v T) (copied T) {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &copied))
	return copied
}

func (s *stored) copyOf(r scheduler.Record) scheduler.Record {
	c, from := viaJSON(s.t, r), r.State
	c.State.Type, c.State.Group, c.State.Status, c.State.Open = from.Type, from.Group, from.Status, from.Open
	c.State.Assignee, c.State.Agent, c.State.Deleted = from.Assignee, from.Agent, from.Deleted
	return c
}

func (s *stored) commit(c scheduler.Changes) {
	if c.Empty() {
		return
	}
	s.head.Seq, s.head.Now, s.head.Config = c.Seq, c.Now, cmp.Or(viaJSON(s.t, c.Config), s.head.Config)
	for _, r := range c.Items {
		_, known := s.items[r.Ref]
		require.Equal(s.t, !known, r.New, "%s is marked as new only once", r.Ref)
		r.Body = cmp.Or(r.Body, s.items[r.Ref].Body)
		require.NotNil(s.t, r.Body, "%s is stored without a body", r.Ref)
		s.items[r.Ref] = s.copyOf(r)
	}
	for _, p := range c.People {
		p.Profile = cmp.Or(p.Profile, s.people[p.ID].Profile)
		s.people[p.ID] = viaJSON(s.t, p)
	}
	for _, memo := range c.Memos {
		if s.memos[memo.Key] = memo; memo.Person == "" {
			delete(s.memos, memo.Key)
		}
	}
	s.rounds = append(s.rounds, c)
}

func (s *stored) read(wanted func(scheduler.Record) bool) (records []scheduler.Record) {
	for _, r := range s.items {
		if wanted(r) {
			records = append(records, s.copyOf(r))
		}
	}
	slices.SortFunc(records, func(a, b scheduler.Record) int {
		return cmp.Or(cmp.Compare(a.Ticket, b.Ticket), cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.Instance, b.Instance))
	})
	return records
}

func (s *stored) load() *process {
	snapshot := viaJSON(s.t, s.head)
	snapshot.People = viaJSON(s.t, slices.Collect(maps.Values(s.people)))
	snapshot.Items = s.read(func(r scheduler.Record) bool { return r.State.Open })
	snapshot.Memos = slices.Collect(maps.Values(s.memos))
	p := &process{Board: scheduler.NewBoard(), seen: len(s.rounds)}
	require.NoError(s.t, p.Restore(snapshot))
	p.Trim()
	return p
}

// catchUp brings a process up to date from what the rounds that it missed have changed, and any that it reverted. It
// reports whether they changed the configuration.
func (s *stored) catchUp(p *process, reverted ...scheduler.Changes) bool {
	snapshot, tickets := scheduler.Snapshot{Seq: s.head.Seq, Now: s.head.Now}, map[string]bool{}
	for _, round := range slices.Concat(s.rounds[p.seen:], reverted) {
		if round.Config != nil {
			snapshot.Config = viaJSON(s.t, s.head.Config)
		}
		for _, r := range round.Items {
			tickets[r.Ticket] = true
		}
		for _, person := range round.People {
			snapshot.People = append(snapshot.People, viaJSON(s.t, s.people[person.ID]))
		}
		for _, memo := range round.Memos {
			snapshot.Memos = append(snapshot.Memos, cmp.Or(s.memos[memo.Key], scheduler.Memo{Key: memo.Key}))
		}
	}
	if p.seen < len(s.rounds) || slices.ContainsFunc(reverted, func(c scheduler.Changes) bool { return !c.Empty() }) {
		snapshot.Items = s.read(func(r scheduler.Record) bool { return tickets[r.Ticket] })
		err := p.Restore(snapshot)
		if p.seen = len(s.rounds); errors.Is(err, scheduler.ErrLoadAgain) {
			*p, err = *s.load(), nil
		}
		require.NoError(s.t, err)
	}
	return snapshot.Config != nil
}

func (s *stored) lend(p *process, needs scheduler.Needs) {
	named := func(refs []engine.Ref, r scheduler.Record) bool {
		_, later := s.items[engine.Ref{Ticket: r.Ticket, Stage: r.Stage, Instance: r.Instance + 1}]
		return slices.ContainsFunc(refs, func(ref engine.Ref) bool {
			return ref.Ticket == r.Ticket && engine.FoldStage(ref.Stage) == r.Stage && (ref.Instance == r.Instance || ref.Instance == 0 && !later)
		})
	}
	whole := func(r scheduler.Record) bool {
		return r.State.Open && (needs.Open || slices.Contains(needs.Live, r.Ticket)) || slices.Contains(needs.Whole, r.Ticket) || named(needs.Instances, r) ||
			r.Stage == "" && (slices.Contains(slices.Concat(needs.Tickets, needs.Live, needs.Outlines), r.Ticket) ||
				slices.ContainsFunc(needs.Statuses, func(c scheduler.ClosedStatus) bool { return c.Type == r.State.Type && c.Status == r.State.Status }))
	}
	records := s.read(func(r scheduler.Record) bool {
		return whole(r) || slices.Contains(needs.Outlines, r.Ticket) || named(needs.Stages, r)
	})
	for i, r := range records {
		if !whole(r) {
			records[i].Body = nil
		}
	}
	p.Lend(records)
}

// events yields the event log.
func (s *stored) events(yield func(engine.Event, error) bool) {
	for _, round := range s.rounds {
		for _, event := range round.Events {
			if !yield(viaJSON(s.t, event), nil) {
				return
			}
		}
	}
}

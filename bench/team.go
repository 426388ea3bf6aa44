package main

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/allot/allot/engine"
)

const (
	// pools is how many kinds of work there are. Each person can take the tickets of one pool.
	pools = 20
	// spare is one more pool, which stays free while a backlog fills the others.
	spare = pools
	// capacity is the rule's cap.
	capacity = 5
)

// team is a workspace file and the tickets made for it. Ids carry what the audit needs: p3-7 is
// a person of pool 3, and t3-0 is that pool's first ticket.
type team struct {
	file engine.Workspace
	// skilled is whether a pool is a language within one group, and not a group of its own.
	skilled bool
	members [pools + 1]int
	made    [pools + 1]atomic.Int64
	turn    atomic.Int64
	// more returns further keys for a pool's nth ticket, each followed by a comma.
	more func(n int64) string
}

type ticket struct {
	id   string
	body []byte
}

func poolName(pool int) string { return fmt.Sprintf("g%d", pool) }

// newTeam returns people spread over the groups, under one rule.
func newTeam(people int) *team {
	t := &team{more: func(int64) string { return "" }}
	for pool := range pools + 1 {
		t.file.Groups = append(t.file.Groups, poolName(pool))
	}
	t.file.Types = []engine.Type{{
		ID: "request", Statuses: []string{"new", "resolved"}, Done: []string{"resolved"}, Stages: []string{"dub"},
		Fields: []engine.Field{
			{ID: "language", Kind: engine.FieldDropdown, Options: t.file.Groups},
			{ID: "customer", Kind: engine.FieldText},
			{ID: "amount", Kind: engine.FieldNumber},
			{ID: "due", Kind: engine.FieldDate},
			{ID: "paid", Kind: engine.FieldBoolean},
		},
	}}
	t.file.Rules = []engine.Rule{{
		ID: "main", Type: "request", Groups: t.file.Groups, Statuses: []string{"new"},
		MaxActive: new(capacity), Pick: engine.LeastLoaded,
	}}
	for i := range people {
		t.hire(i % pools)
	}
	return t
}

func (t *team) hire(pool int) {
	name := poolName(pool)
	t.file.People = append(t.file.People, engine.Person{
		ID:       fmt.Sprintf("p%d-%d", pool, t.members[pool]),
		Groups:   engine.Set([]string{name}),
		Skills:   engine.Set(map[string][]string{"language": {name}}),
		Presence: engine.Set(engine.Online),
	})
	t.members[pool]++
}

// newSkilledTeam returns people who are all in one group, and are told apart by language and
// roster. A quarter of them are off shift, and so in no pool.
func newSkilledTeam(people int) *team {
	t := newTeam(people)
	t.skilled = true
	t.file.Rules[0].Language, t.file.Rules[0].Roster = "language", engine.RosterOnShift
	for i := range t.file.People {
		person := &t.file.People[i]
		person.Groups = engine.Set([]string{poolName(0)})
		person.Shifts = dailyShift(time.Now().Add(-time.Hour))
		if i/pools%4 == 3 {
			person.ID = "off-" + person.ID
			person.Shifts = dailyShift(time.Now().Add(8 * time.Hour))
			t.members[i%pools]--
		}
	}
	return t
}

func dailyShift(from time.Time) engine.Opt[[]engine.Shift] {
	const clock = "15:04"
	return engine.Set([]engine.Shift{{Days: engine.Weekdays, From: from.UTC().Format(clock), To: from.UTC().Add(8 * time.Hour).Format(clock)}})
}

// next returns a new ticket, with five small fields, of each pool in turn.
func (t *team) next() ticket { return t.nextOf(int(t.turn.Add(1)-1) % pools) }

func (t *team) nextOf(pool int) ticket {
	n := t.made[pool].Add(1) - 1
	id, group := fmt.Sprintf("t%d-%d", pool, n), pool
	if t.skilled {
		group = 0
	}
	return ticket{id, fmt.Appendf(nil,
		`{"id":"%s","type":"request","group":"g%d",%s"fields":{"language":"g%d","customer":"c%d-%d","amount":%d,"due":"2030-01-%02d","paid":true}}`,
		id, group, t.more(n), pool, pool, n%500, n%997, n%28+1)}
}

// nth returns the id of the ticket that the nth call of next made.
func nth(n int) string { return fmt.Sprintf("t%d-%d", n%pools, n/pools) }

// batch returns the body of a batch of n new tickets.
func (t *team) batch(n int) []byte {
	body := []byte(`{"tickets":[`)
	for range n {
		body = append(append(body, t.next().body...), ',')
	}
	return append(body[:len(body)-1], "]}"...)
}

func (t *team) seed(c *conn, n int) {
	for ; n > 0; n -= engine.MaxBatch {
		must(c.call(http.MethodPost, "/v1/tickets/batch", t.batch(min(n, engine.MaxBatch))))
	}
}

// slots is how many tickets fill the pools that next uses.
func (t *team) slots() int { return t.members[0] * pools * capacity }

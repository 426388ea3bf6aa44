package dispatch_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
)

const teamRule = `"id": "r", "type": "request", "groups": ["east", "west"], "statuses": ["new"]`

// fill gives ana and bo two tickets each, and leaves "5" and "6" waiting. Each ticket's amount is its id.
func (p process) fill() {
	for i := 1; i <= 6; i++ {
		t := ticket(strconv.Itoa(i), "east")
		t.Fields = engine.Set(engine.Fields{"amount": i})
		p.do(engine.Create{Ticket: t})
	}
}

func TestAnotherProcessFollowsAChangeOfTheSetupWithoutLoading(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := watch(t, url, time.Second)
	p.apply(team).fill()
	loads := p.loads()

	start(t, url).apply(`{"rules": [{` + teamRule + `, "max_active": 2, "exclude": ["ana"]}]}`)
	p.do(resolve("1"))
	assert.Empty(t, p.item("5").Assignee, "ana has room, and is excluded")
	p.do(resolve("2"))
	assert.Equal(t, engine.Name("bo"), p.item("5").Assignee)
	assert.Equal(t, loads, p.loads())
}

func TestAnotherProcessReadsTheValuesThatANewRuleSortsBy(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	p := start(t, url).apply(team)
	p.fill()

	start(t, url).apply(`{"rules": [{` + teamRule + `, "max_active": 2, "order": [{"by": "amount"}]}]}`)
	p.do(resolve("1"))
	assert.Equal(t, engine.Name("ana"), p.item("6").Assignee)
}

func TestAFileReadsAFieldThatAnotherProcessHasJustDeclared(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	const request = `{"types": [{"id": "request", "statuses": ["new", "resolved"], "done": ["resolved"]`
	p := start(t, url).apply(team)
	p.fill()
	p.apply(request + `}]}`)

	start(t, url).apply(request + `, "fields": [{"id": "amount", "kind": "number"}]}]}`)
	p.apply(`{"rules": [{` + teamRule + `, "max_active": 2, "order": [{"by": "amount"}]}]}`).do(resolve("1"))
	assert.Equal(t, engine.Name("ana"), p.item("6").Assignee)
}

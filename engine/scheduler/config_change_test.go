package scheduler_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func TestAChangeOfTheSetupLeavesAloneABacklogThatItDoesNotAffect(t *testing.T) {
	t.Parallel()
	const (
		waiting = 100
		support = supportRule + `, "max_active": 1, "exclude_fields": ["author"]`
		fields  = `{"id": "author", "kind": "text"}, {"id": "amount", "kind": "number"}`
		request = `"id": "request", "done": ["resolved"], "stages": ["dub"]`
		asIs    = request + `, "statuses": ["new", "open", "resolved"]`
	)
	for file, affects := range map[string]bool{
		`{"groups": ["sales"]}`: false,
		`{"webhooks": [{"id": "chat", "url": "https://example.com"}]}`:                                                false,
		`{"agents": [{"id": "bot", "kind": "webhook", "url": "https://example.com"}]}`:                                false,
		`{"calendars": [{"id": "office"}], "presence_ttl": "1h"}`:                                                     false,
		`{"people": [{"id": "bo", "groups": ["billing"]}]}`:                                                           false,
		`{"rules": [{"id": "bills", "type": "request", "groups": ["billing"], "statuses": ["new"]}]}`:                 false,
		`{"rules": [{` + support + `, "role": "senior", "require_online": true, "wrap_up": "1m"}]}`:                   false,
		`{"slas": [{"id": "reply", "type": "request", "statuses": ["open"], "within": "1h"}]}`:                        false,
		`{"types": [{` + request + `, "statuses": ["new", "open", "held", "resolved"], "fields": [` + fields + `]}]}`: false,
		`{"types": [{` + asIs + `, "fields": [` + fields + `, {"id": "plan", "kind": "text"}]}]}`:                     false,
		`{"types": [{` + asIs + `, "parked": ["new"], "fields": [` + fields + `]}]}`:                                  true,
		`{"people": [{"id": "outsider", "groups": ["billing"]}]}`:                                                     true,
		`{"rules": [{` + support + `, "order": [{"by": "priority"}]}]}`:                                               true,
		`{"slas": [{"id": "reply", "type": "request", "within": "1h"}]}`:                                              true,
	} {
		b := newBoard(t, `{"types": [{`+asIs+`, "fields": [`+fields+`]}], "people": [{"id": "ana", "groups": ["support"]}], "rules": [{`+support+`}]}`)
		for i := range 1 + waiting {
			b.do(engine.Create{Ticket: decode[engine.Ticket](t, `{"id": "`+strconv.Itoa(i)+`", "type": "request", "group": "support", "fields": {"author": "outsider"}}`)})
		}
		before, command := b.Changes(), engine.Apply{File: decode[engine.Workspace](t, file)}
		needsBodies := b.Needs(command).Open
		b.do(command)
		assert.Equal(t, affects, needsBodies || b.Changes()-before >= waiting, file)
	}
}

func (b *testBoard) item(id string) engine.Item {
	b.t.Helper()
	item, err := b.Item(engine.Ref{Ticket: id})
	require.NoError(b.t, err)
	return item
}

func TestAHigherCapAssignsAtOnce(t *testing.T) {
	t.Parallel()
	b := newBoard(t, oneSlot)
	b.create("held")
	b.create("waits")
	assert.Equal(t, 1, b.apply(`{"rules": [{`+supportRule+`, "max_active": 2}]}`).Assigned)
}

func TestRoomThatARemovedRuleKeptGoesToTheNext(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"people": [{"id": "ana", "groups": ["support", "billing"], "max_active": 2}], "rules": [
		{"id": "bills", "type": "request", "groups": ["billing"], "statuses": ["new"]}, {`+supportRule+`}]}`)
	b.create("held")
	b.do(engine.Create{Ticket: decode[engine.Ticket](t, `{"id": "heavy", "type": "request", "group": "billing", "weight": 2}`)})
	require.Equal(t, engine.ReasonReserved, b.create("light").Reason)

	b.do(engine.Apply{Remove: engine.Removal{Rules: []string{"bills"}}})
	assert.Equal(t, engine.Name("ana"), b.item("light").Assignee)
}

const holiday = `"calendars": [{"id": "office", "holidays": [{"from": "2027-03-01"}]}]`

func TestTheFirstCalendarCountsForWorkThatAlreadyWaits(t *testing.T) {
	t.Parallel()
	b := newBoard(t, oneSlot)
	b.create("held")
	b.create("waits")
	b.apply(`{` + holiday + `, "people": [{"id": "ana", "calendar": "office"}]}`)
	b.resolve("held")
	assert.Equal(t, engine.ReasonOffRoster, b.item("waits").Reason)
}

func TestANewHolidayWithdrawsAnOffer(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"calendars": [{"id": "office"}], "people": [{"id": "ana", "groups": ["support"], "calendar": "office"}],
		"rules": [{`+supportRule+`, "offer": "1h"}]}`)
	require.Equal(t, "ana", b.create("t").OfferedTo)
	b.apply(`{` + holiday + `}`)
	assert.Empty(t, b.item("t").OfferedTo)
}

func TestAShorterPresenceTTLRunsOutBeforeAnyoneIsChosen(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"presence_ttl": "1h", "people": [{"id": "ana", "groups": ["support"], "presence": "online"}]}`)
	b.create("t")
	b.wait(10 * time.Minute)
	b.apply(`{"presence_ttl": "5m", "rules": [{` + supportRule + `, "require_online": true}]}`)
	assert.Equal(t, engine.ReasonNoneOnline, b.item("t").Reason)
}

func TestAnAgentThatHoldsATicketCannotBeRemoved(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"agents": [{"id": "bot", "kind": "webhook", "url": "https://example.com"}]}`)
	b.do(engine.Override{Ref: b.create("t").Ref(), Agent: "bot"})
	b.do(engine.Update{Ticket: engine.Ticket{ID: "t", Test: engine.Set(true)}}) // which adds nothing to its load
	b.apply(`{"agents": [{"id": "bot", "kind": "webhook", "url": "https://example.com/moved"}]}`)
	_, err := b.try(engine.Apply{Remove: engine.Removal{Agents: []string{"bot"}}})
	assert.ErrorContains(t, err, `cannot remove agent "bot", since the open item t uses it`)
}

func TestAProjectThatIsConnectedAgainHasItsHoldersWritten(t *testing.T) {
	t.Parallel()
	const forge = `{"connectors": [{"id": "forge", "kind": "gitea", "url": "https://example.com", "secret_env": "ALLOT_SECRET_FORGE",
		"projects": ["acme/app"], "type": "request", "group": "support"}]}`
	b := newBoard(t, oneSlot)
	b.apply(forge)
	b.do(scheduler.Sync{Connector: "forge", Issues: []scheduler.Sighting{{Ticket: request("forge:acme/app#1"), Link: &scheduler.Link{Connector: "forge", Project: "acme/app"}}}})
	b.do(engine.Apply{Remove: engine.Removal{Connectors: []string{"forge"}}})
	require.Zero(t, b.CountUnwritten("forge"))
	b.apply(forge)
	assert.Equal(t, 1, b.CountUnwritten("forge"))
}

func TestAFieldThatARuleAlreadyNamesIsReadWhenASecondTypeGetsIt(t *testing.T) {
	t.Parallel()
	const task = `{"types": [{"id": "task", "statuses": ["new"]`
	b := newBoard(t, task+`}], "rules": [{"id": "r", "types": ["request", "task"], "groups": ["support"], "statuses": ["new"], "order": [{"by": "amount"}]}]}`)
	assert.True(t, b.Needs(engine.Apply{File: decode[engine.Workspace](t, task+`, "fields": [{"id": "amount", "kind": "number"}]}]}`)}).Open)
}

package scheduler_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
)

func TestAChangeOfTheSetupLeavesAloneABacklogThatItDoesNotAffect(t *testing.T) {
	t.Parallel()
	const (
		waiting = 100
		support = `"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "max_active": 1, "exclude_fields": ["author"]`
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

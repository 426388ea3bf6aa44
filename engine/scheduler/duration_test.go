package scheduler_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

func TestEveryDurationHasLimits(t *testing.T) {
	t.Parallel()
	rule := func(setting string) string {
		return `{"rules": [{"id": "r", "type": "request", "stage": "dub", ` + setting + `}]}`
	}
	for place, c := range map[string]struct{ file, least string }{
		"presence_ttl":                 {`{"presence_ttl": %q}`, "1s"},
		"agents[0].timeout":            {`{"agents": [{"id": "bot", "kind": "webhook", "url": "http://127.0.0.1:9/", "timeout": %q}]}`, "1s"},
		"rules[0].offer":               {rule(`"offer": %q`), "1s"},
		"rules[0].pace.per":            {rule(`"pace": {"count": 1, "per": %q}`), "1s"},
		"rules[0].reclaim.untouched":   {rule(`"reclaim": {"untouched": %q}`), "1s"},
		"rules[0].reclaim.unavailable": {rule(`"reclaim": {"unavailable": %q}`), "1s"},
		"rules[0].after":               {rule(`"after": %q`), "100ms"},
		"rules[0].notify_after":        {rule(`"notify": ["lead"], "notify_after": %q`), "100ms"},
		"rules[0].fallback.after":      {rule(`"fallback": {"agent": "bot", "after": %q}`), "100ms"},
		"rules[0].prefer.wait":         {rule(`"prefer": {"same": "stage", "wait": %q}`), "100ms"},
		"rules[0].order[0].worth":      {rule(`"order": [{"by": "priority", "worth": %q}]`), "100ms"},
	} {
		b := newBoard(t, `{"people": [{"id": "lead", "email": "lead@example.com"}], "agents": [{"id": "bot", "kind": "webhook", "url": "http://127.0.0.1:9/"}]}`)
		least, err := time.ParseDuration(c.least)
		require.NoError(t, err)
		for _, refused := range []string{"1ns", (least - 1).String(), "87601h", "2562047h"} {
			_, err := b.try(engine.Apply{File: decode[engine.Workspace](t, fmt.Sprintf(c.file, refused))})
			assert.EqualError(t, err, fmt.Sprintf("%s: must be from %s to 87600h (ten years), not %s", place, c.least, refused))
		}
		b.apply(fmt.Sprintf(c.file, c.least))
		b.apply(fmt.Sprintf(c.file, "87600h"))
	}
}

func TestTheLongestDurationsEndInTheFuture(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"people": [{"id": "ana", "groups": ["support"]}], "rules": [{"id": "r", "type": "request", "groups": ["support"],
		"statuses": ["new"], "max_active": 1, "offer": "87600h", "order": [{"by": "priority", "worth": "87600h"}]}]}`)
	urgent := request("urgent")
	urgent.Priority = engine.Set[engine.Priority]("urgent")
	items := b.do(engine.Put{Tickets: []engine.Ticket{request("plain"), urgent}}).Items
	assert.Equal(t, b.now.Add(87600*time.Hour), items[1].OfferEnds)
	assert.Equal(t, items[1].OfferEnds, b.NextDeadline())
}

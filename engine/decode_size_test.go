package engine_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

// filled returns as many entries as fit between the opening and the closing in a request. In an
// entry, # stands for its number.
func filled(opening, entry, closing string) []byte {
	data := append(make([]byte, 0, engine.MaxRequestBytes), opening...)
	before, after, numbered := strings.Cut(entry, "#")
	for i := int64(0); len(data)+len(entry)+len(closing)+16 < engine.MaxRequestBytes; i++ {
		if data = append(data, before...); numbered {
			data = strconv.AppendInt(data, i, 36)
		}
		data = append(append(data, after...), ',')
	}
	return append(data[:len(data)-1], closing...)
}

func TestInputThatWouldFillMemoryIsRefusedBeforeItIsBuilt(t *testing.T) {
	for _, c := range []struct {
		opening, entry, closing, place string
		into                           any
	}{
		{`{"people": [{"shifts": [`, `{}`, `]}]}`, "people[0].shifts", &engine.Workspace{}},
		{`{"people": [{"shifts": [{"days": [`, `""`, `]}]}]}`, "people[0].shifts[0].days", &engine.Workspace{}},
		{`{"people": [`, `{"leave": [` + strings.Repeat("{},", 999) + `{}]}`, `]}`, "people[", &engine.Workspace{}},
		{`{"\u0070eople": [`, `{}`, `]}`, "people", &engine.Workspace{}},
		{`{"people": [`, `{"levels": {` + strings.Repeat(`"ab":{"c":1},`, 999) + `"z":{}}}`, `]}`, "people[", &engine.Workspace{}},
		{`{"people": [`, `{"shifts": [` + strings.Repeat("null,", 999) + `{}]}`, `]}`, "people[", &engine.Workspace{}},
		{`{"types": [{"fields": [`, `null`, `]}]}`, "types[0].fields", &engine.Workspace{}},
		{`{"rules": [{"order": [`, `{}`, `]}]}`, "rules[0].order", &engine.Workspace{}},
		{`{"fields": {"x": [`, `{"a":0}`, `]}}`, "fields.x", &engine.Ticket{}},
		{`{"fields": {"x": [`, `[]`, `]}}`, "fields.x", &engine.Ticket{}},
		{`{"fields": {`, `"#":0`, `}}`, "fields", &engine.Ticket{}},
		{`{"tickets": [`, `{}`, `]}`, "tickets", &engine.Put{}},
	} {
		data := filled(c.opening, c.entry, c.closing)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := engine.Decode(data, c.into)
		runtime.ReadMemStats(&after)
		require.Equal(t, engine.TooLarge, engine.CodeOf(err), "%s: %v", c.opening, err)
		assert.True(t, strings.HasPrefix(err.Error(), c.place), "%s: %v", c.opening, err)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(2*len(data)), c.opening)
	}
}

// Each input repeats the shortest entry that an export can hold, among as many people as there can be.
func TestTheDensestExportsAreWithinTheLimitOnMemory(t *testing.T) {
	const person = `{"id":"p","presence":"away","ready":true,"active":true,"timezone":"UTC",%s}`
	room := engine.MaxRequestBytes/engine.MaxPeople - len(person) - len(`"skills":{},"levels":{},`)
	repeat := func(entry string, share int) string { return strings.Repeat(entry+",", room/share-1) + entry }
	accept := engine.Errorf(engine.Conflict, "", "it fits")
	for _, keys := range []string{
		`"roles":[` + repeat(`"a"`, 4) + `]`,
		`"skills":{` + repeat(`"a":["b"]`, 10) + `}`,
		`"skills":{` + repeat(`"a":["b"]`, 22) + `},"levels":{` + repeat(`"a":{"b":2}`, 22) + `}`,
		`"shifts":[` + repeat(`{"days":["mon"],"from":"09:00","to":"17:00"}`, 45) + `]`,
	} {
		one := fmt.Sprintf(person, keys)
		data := `{"people":[` + strings.Repeat(one+",", engine.MaxPeople-1) + one + `]}`
		require.Greater(t, len(data), engine.MaxRequestBytes*9/10)
		assert.Equal(t, accept, engine.DecodeWithin([]byte(data), &engine.Workspace{}, func(int) error { return accept }), "%.20s", keys)
	}
}

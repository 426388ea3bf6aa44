package scheduler

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// Each entry of a sort key begins with one of these, so that a blank sorts last in either direction.
const valued, blank = 1, 2

// sortKey returns text that sorts as the item does in the rule's queue, and that no other item
// has. It is made once, so that a lane compares bytes and never looks at fields.
func (b *Board) sortKey(r *rule, it *item) string {
	key := make([]byte, 0, 64)
	for _, entry := range r.Order {
		start, direction := len(key)+1, entry.Direction
		if entry.By == engine.ByPriority {
			key = appendInt(append(key, valued), priorityRank(entry, it))
		} else if entry.By == engine.ByDueAt && !r.dueField {
			key, direction = appendDue(key, b.dueAt(it)), cmp.Or(direction, engine.Ascending)
		} else if field, value := b.value(it, entry.By); sortable(field, value) {
			key = appendValue(append(key, valued), field, value)
		} else {
			key = append(key, blank)
		}
		if direction != engine.Ascending {
			for i := start; i < len(key); i++ {
				key[i] = ^key[i]
			}
		}
	}
	return string(appendInt(appendInt(key, int64(it.CreatedAt)), it.Arrival))
}

// priorityRank returns the priority's number or, if the entry has a worth, the item's age plus that much for each
// step of priority. All items age at the same rate, so the order never has to be worked out again.
func priorityRank(entry engine.Order, it *item) int64 {
	steps := int64(it.ticket.Priority)
	if entry.Worth == 0 {
		return steps
	}
	bonus := steps * int64(Instant(0).add(entry.Worth))
	if entry.Direction == engine.Ascending {
		return bonus + int64(it.CreatedAt)
	}
	return bonus - int64(it.CreatedAt)
}

// sortable is false for a blank, and for an option that its field no longer lists.
func sortable(field *engine.Field, value any) bool {
	if value == nil {
		return false
	}
	option, single := value.(string)
	return !field.Kind.HasOptions() || single && slices.Contains(field.Options, option)
}

func appendDue(key []byte, due Instant) []byte {
	if due == never {
		return append(key, blank)
	}
	return appendInt(append(key, valued), int64(due))
}

func appendValue(key []byte, field *engine.Field, value any) []byte {
	switch value := value.(type) {
	case int64:
		return appendInt(key, value)
	case float64:
		return appendFloat(appendFloat(key, value), 0)
	case validate.LongNumber:
		return appendFloat(appendFloat(key, value.Nearest), value.Rest)
	case bool:
		if value {
			return append(key, 1)
		}
	case string:
		if field.Kind.HasOptions() {
			return appendInt(key, int64(slices.Index(field.Options, value)))
		}
		key = append(key, strings.ToLower(value)...)
	}
	return append(key, 0)
}

func appendInt(key []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(n)^1<<63)
}

func appendFloat(key []byte, n float64) []byte {
	bits := int64(math.Float64bits(math.Abs(n)))
	if n < 0 {
		bits = -bits
	}
	return appendInt(key, bits)
}

package scheduler

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// rank is a priority as a number that sorts. It is stored by name, so the numbers are free to change.
type rank uint8

var (
	ranked = slices.Clone(engine.Priorities)
	// version1Priorities are the numbers that format version 1 stored.
	version1Priorities = map[string]engine.Priority{"0": "none", "1": "low", "2": "medium", "3": "high", "4": "urgent"}
)

func rankOf(priority engine.Priority) (rank, error) {
	priority, err := validate.OneOf("priority", "priority", priority, ranked)
	return rank(max(slices.Index(ranked, priority), 0)), err
}

func (r rank) priority() engine.Priority { return ranked[r] }

func (r rank) MarshalJSON() ([]byte, error) { return json.Marshal(r.priority()) }

func (r *rank) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err == nil {
		*r, err = rankOf(cmp.Or(version1Priorities[token.String()], engine.Priority(token.String())))
	}
	return err
}

package api

import (
	"cmp"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/wire"
)

func override(c *call, _ none, with wire.Override) (*engine.Item, error) {
	// To the engine a blank assignee is nobody, which only null may ask for.
	if !with.Assignee.Null && strings.TrimSpace(with.Assignee.Value) == "" {
		return nil, engine.Errorf(engine.Invalid, "assignee", "is missing; name a person, or send null to return the item to the queue")
	}
	return c.item(engine.Override{Ref: c.ref(with.Stage), Assignee: with.Assignee.Value, Note: with.Note})
}

func respond(accept bool) func(*call, none, wire.Response) (*engine.Item, error) {
	return func(c *call, _ none, with wire.Response) (*engine.Item, error) {
		person := cmp.Or(with.Person, c.caller.Person)
		if person == "" {
			return nil, engine.Errorf(engine.Invalid, "person", "is missing; name the person who has the offer")
		}
		return c.item(engine.Respond{Ref: c.ref(with.Stage), Person: person, Accept: accept, Note: with.Note})
	}
}

func release(c *call, _ none, with wire.Release) (wire.Items, error) {
	result, err := c.do(engine.Release{Person: c.id, Note: with.Note})
	return wire.Items{Items: result.Items, Total: len(result.Items)}, err
}

type stageQuery struct {
	Stage string `query:"stage" doc:"Explain this stage's latest instance, and not the ticket."`
}

func explain(c *call, query stageQuery, _ none) (engine.Explanation, error) {
	ref := c.ref(query.Stage)
	why, err := readItem(c, ref, func(b *engine.Board) (engine.Explanation, error) { return b.Explain(ref) })
	return c.caller.Explanation(why), err
}

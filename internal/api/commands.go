package api

import (
	"cmp"
	"reflect"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
)

// onCommand makes the route of a command whose body is its JSON, and whose path says what it is about.
func onCommand[C engine.Command, A any](pattern string, role access.Role, summary string, blank C, answer func(engine.Result) A) route {
	return onBlank(pattern, role, summary, blank, func(c *call, _ none, command C) (nothing A, err error) {
		if err := c.fillFromPath(&command); err != nil {
			return nothing, err
		}
		result, err := c.do(command)
		return answer(result), err
	})
}

func itemOf(r engine.Result) *engine.Item         { return r.Item }
func personOf(r engine.Result) *engine.PersonView { return r.Person }
func itemsOf(r engine.Result) client.Items        { return client.Items{Items: r.Items, Total: len(r.Items)} }

// fillFromPath takes a pointer to a command. The body may repeat what the path says, but not differ.
func (c *call) fillFromPath(command any) error {
	field := func(name string) any { return reflect.ValueOf(command).Elem().FieldByName(name).Addr().Interface() }
	switch cmd := command.(type) {
	case *engine.Activate:
		return cmp.Or(fromPath("ticket.id", &cmd.Ticket.ID, c.id, exactly), fromPath("stage", &cmd.Stage, c.stage, engine.FoldStage))
	case engine.ItemCommand:
		ref := field("Ref").(*engine.Ref)
		return cmp.Or(fromPath("ticket", &ref.Ticket, c.id, exactly), fromPath("stage", &ref.Stage, c.stage, engine.FoldStage))
	case engine.PersonCommand:
		return fromPath("person", field("Person").(*string), c.id, engine.Fold)
	}
	return nil
}

func exactly(id string) string { return id }

func fromPath(field string, value *string, inPath string, fold func(string) string) error {
	if *value != "" && inPath != "" && fold(*value) != fold(inPath) {
		return engine.Errorf(engine.Invalid, field, "differs from the id in the path; an id cannot be changed")
	}
	*value = cmp.Or(inPath, *value)
	return nil
}

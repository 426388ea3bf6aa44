package api

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func getPerson(c *call, _, _ none) (engine.PersonView, error) {
	if err := c.caller.AllowPerson(c.id); err != nil {
		return engine.PersonView{}, err
	}
	return read(c, func(b *scheduler.Board) (engine.PersonView, error) { return b.Person(c.id) })
}

func updatePerson(c *call, _ none, person engine.Person) (*engine.PersonView, error) {
	if err := fromPath("id", &person.ID, c.id, engine.Fold); err != nil {
		return nil, err
	}
	result, err := c.do(engine.UpdatePerson{Person: person})
	return result.Person, err
}

func nextItem(c *call, _ none, next engine.Next) (*engine.Item, error) {
	if err := c.fillFromPath(&next); err != nil {
		return nil, err
	}
	item, err := c.item(next)
	switch {
	case err != nil:
		return nil, err
	case item == nil:
		c.begun = true
		return nil, c.answer(http.StatusNoContent, "", nil)
	}
	// The command could not know which ticket to load, so its answer lacks the title and the fields. The item is
	// theirs by now, so a failure to read those must not look like a refusal.
	if whole, err := readItem(c, item.Ref(), func(b *scheduler.Board) (engine.Item, error) { return b.Item(item.Ref()) }); err == nil {
		item.Title, item.URL, item.Fields, item.Input = whole.Title, whole.URL, whole.Fields, whole.Input
	}
	return item, nil
}

func heldItems(c *call, page client.Page, _ none) (client.Items, error) {
	if err := c.caller.AllowPerson(c.id); err != nil {
		return client.Items{}, err
	}
	return c.items(func(b *scheduler.Board) ([]engine.Ref, int, error) {
		_, err := b.Person(c.id)
		held := b.Held(c.id)
		return cut(held, page), len(held), err
	})
}

func listPeople(c *call, filter client.PersonFilter, _ none) (client.People, error) {
	search := engine.Fold(filter.Search)
	return read(c, func(b *scheduler.Board) (page client.People, err error) {
		if _, err := spell("group", filter.Group, b.Config().Groups); err != nil {
			return page, err
		}
		for person := range b.PeopleAfter(filter.After) {
			if !lists(person.Groups, filter.Group) || !lists(person.Roles, filter.Role) ||
				filter.Presence != "" && string(person.Presence) != filter.Presence ||
				search != "" && !strings.Contains(strings.ToLower(person.ID+"\n"+person.Name+"\n"+person.Email), search) {
				continue
			}
			if len(page.People) == filter.Limit {
				page.Next = page.People[filter.Limit-1].ID
				break
			}
			page.People = append(page.People, person)
		}
		return page, nil
	})
}

// lists reports whether the names pass a filter, which may be blank.
func lists(names []string, filter string) bool {
	return filter == "" || slices.ContainsFunc(names, func(name string) bool { return engine.Fold(name) == engine.Fold(filter) })
}

// knownPerson returns the id of a person whom a field names. One who is unknown is bad input there,
// and not a missing page.
func knownPerson(b *scheduler.Board, field, name string) (string, error) {
	person, err := b.Person(name)
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		return "", engine.Errorf(engine.Invalid, field, "%s", refusal.Message)
	}
	return person.ID, err
}

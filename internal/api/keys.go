package api

import (
	"cmp"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/wire"
)

func me(c *call, _, _ none) (access.Principal, error) { return c.caller.Principal, nil }

func createKey(c *call, _ none, with wire.NewKey) (wire.Key, error) {
	role, err := access.ParseRole(string(with.Role))
	if err != nil {
		return wire.Key{}, err
	}
	key := store.Key{Role: string(role), Name: cmp.Or(strings.TrimSpace(with.Name), string(role))}
	switch {
	case len(key.Name) > engine.MaxNameBytes:
		err = engine.Errorf(engine.Invalid, "name", "is %d bytes long; the limit is %d", len(key.Name), engine.MaxNameBytes)
	case engine.Fold(key.Name) == engine.System:
		err = engine.Errorf(engine.Invalid, "name", "%q is the actor of what Allot does by itself; choose another", engine.System)
	case with.Person != "":
		key.Person, err = read(c, func(b *engine.Board) (string, error) { return knownPerson(b, "person", with.Person) })
	case role == access.Member:
		err = engine.Errorf(engine.Invalid, "person", "is missing; a member's key acts as one person")
	}
	if err = cmp.Or(err, checkPrintable("name", key.Name)); err != nil {
		return wire.Key{}, err
	}
	return once(c, with, func(tx store.Tx) (wire.Key, error) {
		issued, err := c.gate.IssueKey(c.ctx(), tx, c.caller.Caller, key)
		described := describe(issued.Key)
		described.Key = issued.Secret
		return described, err
	})
}

func createWorkspace(c *call, _ none, with wire.NewWorkspace) (wire.CreatedWorkspace, error) {
	return once(c, with, func(tx store.Tx) (wire.CreatedWorkspace, error) {
		ws, err := tx.CreateWorkspace(c.ctx(), with.ID)
		if err != nil {
			return wire.CreatedWorkspace{}, err
		}
		return c.onlyAdminKey(tx, ws)
	})
}

func recoverWorkspace(c *call, _, _ none) (wire.CreatedWorkspace, error) {
	ws, err := c.config.Store.Workspace(c.ctx(), c.id)
	if err != nil {
		return wire.CreatedWorkspace{}, err
	}
	return once(c, nil, func(tx store.Tx) (wire.CreatedWorkspace, error) { return c.onlyAdminKey(tx, ws) })
}

func (c *call) onlyAdminKey(tx store.Tx, ws store.Workspace) (wire.CreatedWorkspace, error) {
	key, err := access.IssueOnlyAdminKey(c.ctx(), tx, ws)
	return wire.CreatedWorkspace{ID: ws.ID, Key: key.Secret}, err
}

func createSignIn(c *call, _ none, with wire.NewSignIn) (wire.SignIn, error) {
	return once(c, with, func(tx store.Tx) (wire.SignIn, error) {
		link, err := c.gate.NewLink(c.ctx(), tx, c.caller.Caller, access.Role(engine.Fold(string(with.Role))), with.Person)
		return wire.SignIn(link), err
	})
}

func listKeys(c *call, _, _ none) (list wire.Keys, err error) {
	keys, err := c.config.Store.Keys(c.ctx(), c.caller.Workspace)
	for _, key := range keys {
		list.Keys = append(list.Keys, describe(key))
	}
	return list, err
}

func describe(key store.Key) wire.Key {
	described := wire.Key{ID: key.ID, Role: access.Role(key.Role), Person: key.Person, Name: key.Name, CreatedAt: key.CreatedAt.UTC()}
	if key.RevokedAt != nil {
		described.RevokedAt = key.RevokedAt.UTC()
	}
	return described
}

func revokeKey(c *call, _, _ none) (none, error) {
	defer store.NoteRevocation() // Even after an error, since the commit may have happened.
	return once(c, nil, func(tx store.Tx) (none, error) {
		return none{}, c.gate.RevokeKey(c.ctx(), tx, c.caller.Caller, c.id)
	})
}

func listWorkspaces(c *call, _, _ none) (list wire.Workspaces, err error) {
	all, err := c.config.Store.Workspaces(c.ctx())
	for _, ws := range all {
		list.Workspaces = append(list.Workspaces, ws.ID)
	}
	return list, err
}

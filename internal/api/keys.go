package api

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/console/signin"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/wire"
)

func me(c *call, _, _ none) (access.Principal, error) { return c.caller.Principal, nil }

func createKey(c *call, _ none, with wire.NewKey) (wire.Key, error) {
	role, err := access.ParseRole(string(with.Role))
	if err != nil {
		return wire.Key{}, err
	}
	key := store.Key{Workspace: c.caller.Workspace, Role: string(role), Name: cmp.Or(strings.TrimSpace(with.Name), string(role))}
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
	return once(c, with, func(tx store.Tx) (wire.Key, error) { return c.issue(tx, key) })
}

func createWorkspace(c *call, _ none, with wire.NewWorkspace) (wire.CreatedWorkspace, error) {
	return once(c, with, func(tx store.Tx) (wire.CreatedWorkspace, error) {
		ws, err := tx.CreateWorkspace(c.ctx(), with.ID)
		if err != nil {
			return wire.CreatedWorkspace{}, err
		}
		key, err := c.issue(tx, store.Key{Workspace: ws.ID, Role: string(access.Admin), Name: string(access.Admin)})
		return wire.CreatedWorkspace{ID: ws.ID, Key: key.Key}, err
	})
}

// issue stores a new key, and returns it with its secret. A secret has 130 random bits, so a plain
// hash is enough to keep it.
func (c *call) issue(tx store.Tx, key store.Key) (wire.Key, error) {
	secret := secretPrefix + strings.ToLower(rand.Text())
	key.ID, key.Hash = "key_"+strings.ToLower(rand.Text()[:12]), new(sha256.Sum256([]byte(secret)))[:]
	key, err := tx.CreateKey(c.ctx(), key)
	issued := describe(key)
	issued.Key = secret
	return issued, err
}

func createSignIn(c *call, _ none, with wire.NewSignIn) (wire.SignIn, error) {
	return once(c, with, func(store.Tx) (wire.SignIn, error) {
		who := access.Principal{Workspace: c.caller.Workspace, Role: access.Role(engine.Fold(string(with.Role))), Person: with.Person}
		link, err := signin.NewLink(c.ctx(), c.config.Store, c.config.Dispatcher, c.config.PublicURL, who)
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
	var hash []byte
	_, err := once(c, nil, func(tx store.Tx) (_ none, err error) {
		hash, err = tx.RevokeKey(c.ctx(), c.caller.Workspace, c.id)
		return none{}, err
	})
	if hash != nil {
		c.keyring.forget(keyHash(hash))
	}
	return none{}, err
}

func listWorkspaces(c *call, _, _ none) (list wire.Workspaces, err error) {
	all, err := c.config.Store.Workspaces(c.ctx())
	for _, ws := range all {
		list.Workspaces = append(list.Workspaces, ws.ID)
	}
	return list, err
}

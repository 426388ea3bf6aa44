package api

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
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
	key, secret, err := c.issue(key, false)
	answer := describe(key)
	answer.Key = secret
	return answer, err
}

func createWorkspace(c *call, _ none, with wire.NewWorkspace) (wire.CreatedWorkspace, error) {
	key, secret, err := c.issue(store.Key{Workspace: with.ID, Role: string(access.Admin), Name: string(access.Admin)}, true)
	return wire.CreatedWorkspace{ID: key.Workspace, Key: secret}, err
}

// issue stores a new key and returns its secret. A repeated request must get the same secret, which
// is not stored. So it is derived from the key's random id, the caller's own key and the
// idempotency key: the database holds only the first.
func (c *call) issue(key store.Key, found bool) (store.Key, string, error) {
	seed := c.idempotencyKey
	if seed == "" {
		seed = rand.Text()
	} else {
		key.Request = c.derive("request", seed)
		key.Fingerprint = c.derive("fingerprint", fmt.Sprint(found), key.Workspace, key.Role, key.Person, key.Name)
	}
	secretOf := func(id string) string { return secretPrefix + hex.EncodeToString(c.derive("secret", seed, id)) }
	key.ID = "key_" + strings.ToLower(rand.Text()[:16])
	key.Hash = new(sha256.Sum256([]byte(secretOf(key.ID))))[:]

	key, err := c.config.Store.CreateKey(c.ctx(), key, found)
	key.RevokedAt = nil // a repeat gets the first answer
	return key, secretOf(key.ID), err
}

// derive returns a hash of the parts that only the holder of the caller's key can make.
func (c *call) derive(parts ...string) []byte {
	mac := hmac.New(sha256.New, []byte(c.secret))
	_, _ = fmt.Fprintf(mac, "%q", parts)
	return mac.Sum(nil)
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
	hash, err := c.config.Store.RevokeKey(c.ctx(), c.caller.Workspace, c.id)
	if err == nil {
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

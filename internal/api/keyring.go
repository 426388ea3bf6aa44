package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/store"
)

const (
	secretPrefix = "allot_"

	// trustFor is how long a key goes on working here after another process has revoked it.
	trustFor = time.Second
	// recheckAfter is sooner, so that a key in steady use never waits for the database.
	recheckAfter = trustFor / 2
	checkTimeout = 5 * time.Second
)

type keyHash = [sha256.Size]byte

// caller is whose a key is.
type caller struct {
	access.Principal
	root bool
}

// keyring finds the caller behind a key. It remembers only keys that exist, so guesses cannot fill it.
type keyring struct {
	store  *store.Store
	root   []byte
	checks singleflight.Group

	mu          sync.RWMutex
	known       map[keyHash]knownKey
	revocations int
}

type knownKey struct {
	caller  caller
	checked time.Time
}

var errUnknownKey = unauthorized("the key is unknown or revoked")

func newKeyring(st *store.Store, rootKey string) *keyring {
	k := &keyring{store: st, known: map[keyHash]knownKey{}}
	if rootKey = strings.TrimSpace(rootKey); rootKey != "" {
		k.root = new(sha256.Sum256([]byte(rootKey)))[:]
	}
	return k
}

func (k *keyring) lookUp(ctx context.Context, secret string) (caller, error) {
	hash := sha256.Sum256([]byte(secret))
	if subtle.ConstantTimeCompare(hash[:], k.root) == 1 {
		return caller{access.Principal{Workspace: "default", Role: access.Admin, Name: "root"}, true}, nil
	}
	if !strings.HasPrefix(secret, secretPrefix) {
		return caller{}, errUnknownKey
	}
	k.mu.RLock()
	key := k.known[hash]
	k.mu.RUnlock()
	age := time.Since(key.checked)
	if age < recheckAfter {
		return key.caller, nil
	}
	checked := k.checks.DoChan(string(hash[:]), func() (any, error) { return k.check(hash) })
	if age < trustFor {
		return key.caller, nil
	}
	select {
	case result := <-checked:
		found, _ := result.Val.(caller)
		return found, result.Err
	case <-ctx.Done():
		return caller{}, ctx.Err()
	}
}

// check asks the database. It serves every request that waits for it, so it has a context of its own.
func (k *keyring) check(hash keyHash) (caller, error) {
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	k.mu.RLock()
	began, revocations := time.Now(), k.revocations
	k.mu.RUnlock()

	key, found, err := k.store.LiveKey(ctx, hash[:])
	if err != nil {
		return caller{}, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if !found {
		delete(k.known, hash)
		return caller{}, errUnknownKey
	}
	who := caller{Principal: access.Principal{Workspace: key.Workspace, Role: access.Role(key.Role), Person: key.Person, Name: key.Name}}
	if revocations == k.revocations { // or what was read may be out of date already
		k.known[hash] = knownKey{who, began}
	}
	return who, nil
}

// forget makes a key that was just revoked stop working at once.
func (k *keyring) forget(hash keyHash) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.revocations++
	delete(k.known, hash)
	k.checks.Forget(string(hash[:]))
}

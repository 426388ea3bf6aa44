package access_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap/zaptest"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

const address = "asha@example.com"

var (
	deactivate = engine.UpdatePerson{Person: engine.Person{ID: "ASHA", Active: engine.Set(false)}}
	remove     = engine.Apply{Remove: engine.Removal{People: []string{"ASHA"}}}
	// restore adds Asha, or makes her as she first was.
	restore = engine.Apply{File: engine.Workspace{People: []engine.Person{{ID: "Asha", Email: engine.Set(address), Active: engine.Set(true)}}}}
)

func readdress(to string) engine.Command {
	return engine.UpdatePerson{Person: engine.Person{ID: "asha", Email: engine.Set(to)}}
}

// fixture is a gate on a real store, whose default workspace has the people Asha and ben.
type fixture struct {
	access.Gate
	t       *testing.T
	url     string
	ws      store.Workspace
	keyring *access.Keyring
	root    access.Caller
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, url: pgtest.URL(t)}
	f.Store = storetest.OpenAt(t, f.url)
	f.Dispatcher, f.keyring = dispatch.New(f.Store, zaptest.NewLogger(t), nil), access.NewKeyring(f.Store, "root")
	t.Cleanup(f.Dispatcher.Close)
	var err error
	f.ws, err = f.Store.Workspace(t.Context(), "default")
	require.NoError(t, err)
	f.root = f.withKey("root")
	f.do(restore, engine.Apply{File: engine.Workspace{People: []engine.Person{{ID: "ben"}}}})
	return f
}

// do runs the commands in one round, as a workflow would send them.
func (f *fixture) do(commands ...engine.Command) {
	var requests []dispatch.Request
	for _, cmd := range commands {
		requests = append(requests, dispatch.Request{Command: cmd, Sender: scheduler.Sender{Actor: "test"}})
	}
	outcomes, err := f.Dispatcher.DoAll(f.t.Context(), f.ws.ID, requests)
	assert.NoError(f.t, err)
	for _, outcome := range outcomes {
		assert.NoError(f.t, outcome.Err)
	}
}

func (f *fixture) tryKey(by access.Caller, person string) (key access.NewKey, err error) {
	err = f.Store.InTx(f.t.Context(), func(tx store.Tx) (err error) {
		key, err = f.IssueKey(f.t.Context(), tx, by, store.Key{Role: string(access.Admin), Person: person})
		return err
	})
	return key, err
}

func (f *fixture) key(by access.Caller, person string) access.NewKey {
	key, err := f.tryKey(by, person)
	require.NoError(f.t, err)
	return key
}

func (f *fixture) withKey(secret string) access.Caller {
	caller, err := f.keyring.LookUp(f.t.Context(), secret)
	require.NoError(f.t, err)
	return caller
}

func (f *fixture) tryLink(by access.Caller, person string) (token string, err error) {
	err = f.Store.InTx(f.t.Context(), func(tx store.Tx) error {
		link, err := f.NewLink(f.t.Context(), tx, by, access.Admin, person)
		_, token, _ = strings.Cut(link.URL, "token=")
		return err
	})
	return token, err
}

func (f *fixture) link(by access.Caller, person string) string {
	token, err := f.tryLink(by, person)
	require.NoError(f.t, err)
	return token
}

// session returns the token of an admin's session, and who has it.
func (f *fixture) session(by access.Caller, person string) (string, access.Caller) {
	token, err := f.SpendLink(f.t.Context(), f.ws, f.link(by, person))
	require.NoError(f.t, err)
	caller, err := f.Resume(f.t.Context(), f.ws, token)
	require.NoError(f.t, err)
	return token, caller
}

// works reports whether a secret is that of a key, a link or a session that has not ended.
func (f *fixture) works(secret string) bool {
	_, asKey := f.keyring.LookUp(f.t.Context(), secret)
	_, asLink := f.Pass(f.t.Context(), f.ws, store.LinkPass, secret)
	_, asSession := f.Resume(f.t.Context(), f.ws, secret)
	for _, err := range []error{asKey, asLink, asSession} {
		if !errors.Is(err, access.ErrEnded) {
			require.NoError(f.t, err)
			return true
		}
	}
	return false
}

func (f *fixture) signInByAddress() (string, error) {
	return f.IssuePass(f.t.Context(), f.ws, store.Pass{Kind: store.SessionPass, Person: "Asha", Email: address}, time.Hour)
}

// roleByAddress returns the role that Asha gets by signing in with her address.
func (f *fixture) roleByAddress() access.Role {
	token, err := f.signInByAddress()
	require.NoError(f.t, err)
	caller, err := f.Resume(f.t.Context(), f.ws, token)
	require.NoError(f.t, err)
	return caller.Role
}

func TestAChangeEndsAccessEvenIfItsOwnRoundUndoesIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change           engine.Command
		keyLasts, others bool
	}{
		"deactivated":             {change: deactivate},
		"removed":                 {change: remove},
		"another address":         {change: readdress("other@example.com"), keyLasts: true},
		"no address":              {change: readdress(""), keyLasts: true},
		"the address in capitals": {change: readdress(strings.ToUpper(address)), keyLasts: true, others: true},
		"another presence":        {change: engine.SetPresence{Person: "asha", Presence: engine.Set(engine.Away)}, keyLasts: true, others: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			key, link := f.key(f.root, "Asha").Secret, f.link(f.root, "asha")
			session, _ := f.session(f.root, "asha")
			_, err := f.SetGrant(t.Context(), f.root, "asha", access.Admin)
			require.NoError(t, err)
			bystanders := []string{f.key(f.root, "ben").Secret, f.key(f.root, "").Secret, f.link(f.root, "ben"), f.link(f.root, "")}
			require.True(t, f.works(key), "and so it is cached")

			f.do(c.change, restore)
			assert.Equal(t, c.keyLasts, f.works(key))
			assert.Equal(t, c.others, f.works(link))
			assert.Equal(t, c.others, f.works(session))
			assert.Equal(t, c.others, f.roleByAddress() == access.Admin)
			for _, secret := range bystanders {
				assert.True(t, f.works(secret))
			}
		})
	}
}

func TestTheSameIDInAnotherWorkspaceKeepsItsKey(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	key := f.key(f.root, "Asha").Secret
	other := *f
	var err error
	other.ws, err = f.Store.CreateWorkspace(t.Context(), "other")
	require.NoError(t, err)
	other.do(restore, remove)
	assert.True(t, f.works(key))
}

func TestAnInactivePersonIsGivenNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.do(deactivate)
	_, err := f.tryKey(f.root, "Asha")
	require.ErrorContains(t, err, "is not active")
	_, err = f.tryLink(f.root, "asha")
	require.ErrorContains(t, err, "is not active")
	_, err = f.SetGrant(t.Context(), f.root, "asha", access.Admin)
	require.ErrorContains(t, err, "is not active")
	_, err = f.signInByAddress()
	require.ErrorIs(t, err, access.ErrEnded)
}

func TestAKeyMadeWhileItsPersonIsBeingDeactivatedEnds(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	watcher := storetest.Connect(t, f.url)

	var key access.NewKey
	var round sync.WaitGroup
	require.NoError(t, f.Store.InTx(t.Context(), func(tx store.Tx) (err error) {
		key, err = f.IssueKey(t.Context(), tx, f.root, store.Key{Role: string(access.Member), Person: "Asha"})
		f.do(engine.SetPresence{Person: "asha", Presence: engine.Set(engine.Away)}) // Other rounds do not wait.
		round.Go(func() { f.do(deactivate) })
		require.Eventually(t, func() (waits bool) {
			err := watcher.QueryRow(t.Context(),
				`SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`).Scan(&waits)
			return err == nil && waits
		}, time.Minute, 10*time.Millisecond)
		return err
	}))
	round.Wait()
	f.do(restore)
	assert.False(t, f.works(key.Secret))
}

func TestLinksEndWithWhatTheyCameFrom(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*fixture, access.NewKey){
		"the key is revoked": func(f *fixture, key access.NewKey) {
			require.NoError(f.t, f.Store.InTx(f.t.Context(), func(tx store.Tx) error { return f.RevokeKey(f.t.Context(), tx, f.root, key.ID) }))
		},
		"the key's person leaves": func(f *fixture, _ access.NewKey) {
			f.do(engine.Apply{Remove: engine.Removal{People: []string{"ben"}}})
		},
		"the session's person leaves": func(f *fixture, _ access.NewKey) { f.do(deactivate, restore) },
		"the session's person is a member again": func(f *fixture, _ access.NewKey) {
			require.NoError(f.t, f.EndGrant(f.t.Context(), f.root, "asha"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			key := f.key(f.root, "ben")
			replacement := f.key(f.withKey(key.Secret), "")
			_, asha := f.session(f.withKey(key.Secret), "asha")
			session, nobody := f.session(asha, "")
			link := f.link(nobody, "")

			end(f, key)
			assert.False(t, f.works(session))
			assert.False(t, f.works(link))
			_, err := f.tryLink(asha, "")
			require.Error(t, err, "a request that was already let in makes nothing more")
			assert.True(t, f.works(replacement.Secret))
		})
	}
}

func TestALoweredSessionDoesNotRiseWithALaterGrant(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	session, _ := f.session(f.root, "asha")
	require.NoError(t, f.EndGrant(t.Context(), f.root, "asha"))
	_, err := f.SetGrant(t.Context(), f.root, "asha", access.Admin)
	require.NoError(t, err)
	caller, err := f.Resume(t.Context(), f.ws, session)
	require.NoError(t, err)
	assert.Equal(t, access.Member, caller.Role)
	assert.Equal(t, access.Admin, f.roleByAddress())
}

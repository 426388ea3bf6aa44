package store_test

import (
	"database/sql"
	"os"
	"slices"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/store/storetest"
)

func TestAnUpgradeEndsTheAccessThatShouldHaveEnded(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.URL(t)
	db, err := sql.Open("pgx", url)
	require.NoError(t, err)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, os.DirFS("migrations"), goose.WithTableName("allot_schema"))
	require.NoError(t, err)
	_, err = provider.UpTo(ctx, 4)
	require.NoError(t, err)
	exec := func(sql string, args ...any) {
		_, err := db.ExecContext(ctx, sql, args...)
		require.NoError(t, err)
	}
	encode := func(v any) string {
		data, err := store.Encode(v)
		require.NoError(t, err)
		return string(data)
	}

	// Each person is added with the address, and gets a key, a session and a grant between before and after.
	const address = "Own@example.com"
	set := func(p engine.Person) engine.Event { return engine.Event{Kind: engine.EventPerson, Profile: &p} }
	var (
		added, moved    = set(engine.Person{Email: engine.Set(address)}), set(engine.Person{Email: engine.Set("other@example.com")})
		left, returned  = set(engine.Person{Active: engine.Set(false)}), set(engine.Person{Active: engine.Set(true)})
		removed, online = engine.Event{Kind: engine.EventRemoved}, set(engine.Person{Presence: engine.Set(engine.Online)})
	)
	type events = []engine.Event
	people := []struct {
		id                  string
		before, after       events
		inactive, removed   bool
		key, session, grant bool // what is to last
	}{
		{id: "stayed", before: events{added}, after: events{online}, key: true, session: true, grant: true},
		{id: "no events kept", key: true, session: true, grant: true},
		{id: "moved first", before: events{moved, added}, key: true, session: true, grant: true},
		{id: "returned first", before: events{added, left, returned}, key: true, session: true},
		{id: "moved and back", before: events{added}, after: events{moved, added}, key: true},
		{id: "returned", before: events{added}, after: events{left, returned}},
		{id: "given while inactive", before: events{added, left}, after: events{returned}},
		{id: "id used again", before: events{added}, after: events{removed, added}},
		{id: "inactive", inactive: true},
		{id: "removed", removed: true},
	}
	seq, now := 0, time.Now()
	for _, p := range people {
		exec(`INSERT INTO people VALUES (1, $1, $2, '{}', CASE WHEN NOT $2 THEN $3::json END)`,
			p.id, p.removed, encode(engine.Profile{ID: p.id, Email: address, Active: !p.inactive}))
		exec(`INSERT INTO keys (id, workspace, hash, role, person, name) VALUES ($1, 1, convert_to($1, 'UTF8'), 'member', $1, '')`, p.id)
		exec(`INSERT INTO passes (hash, workspace, kind, role, person, email, expires_at)
			VALUES (convert_to($1, 'UTF8'), 1, 'session', '', $1, lower($2), now() + '1 day')`, p.id, address)
		exec(`INSERT INTO grants VALUES (1, $1, lower($2), 'admin')`, p.id, address)
		for i, e := range append(p.before, p.after...) {
			seq++
			if e.Person, e.Actor, e.At = p.id, "a\x00", now.Add(time.Hour); i < len(p.before) {
				e.At = now.Add(-time.Hour)
			}
			exec(`INSERT INTO events VALUES ($1, $2, 1, $3, '', '', $4)`, seq, e.At, string(e.Kind), encode(e))
		}
	}
	exec(`INSERT INTO keys (id, workspace, hash, role, person, name) VALUES ('nobody', 1, 'nobody', 'pipeline', '', '')`)

	st := storetest.OpenAt(t, url)
	ws, err := st.Workspace(ctx, "default")
	require.NoError(t, err)
	grants, err := st.Credentials(ws).Grants(ctx)
	require.NoError(t, err)
	for _, p := range people {
		_, live, err := st.LiveKey(ctx, []byte(p.id))
		require.NoError(t, err)
		assert.Equal(t, p.key, live, "the key of %q", p.id)
		sessions, err := st.Passes(ctx, ws, p.id, 1)
		require.NoError(t, err)
		assert.Equal(t, p.session, len(sessions) == 1, "the session of %q", p.id)
		grant := store.Grant{Person: p.id, Email: "own@example.com", Role: "admin", Lapsed: !p.grant}
		assert.Equal(t, !p.removed, slices.Contains(grants, grant), "%v in %v", grant, grants)
	}
	_, live, err := st.LiveKey(ctx, []byte("nobody"))
	require.NoError(t, err)
	assert.True(t, live)
}

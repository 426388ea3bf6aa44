package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
)

// scripts/dump-fixture makes the dumps.
func TestADatabaseOfEveryEarlierSchemaStillOpens(t *testing.T) {
	t.Parallel()
	dumps, err := filepath.Glob("testdata/dumps/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, dumps)
	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) {
			t.Parallel()
			ctx, database := t.Context(), pgtest.URL(t)
			runPostgresTool(t, "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file="+dump, database)
			c := harness.Run(t, "serve", harness.Options{DatabaseURL: database, Args: []string{"--no-worker"}}).Client()
			item := func(ticket string) engine.Item {
				item, err := c.Item(ctx, engine.Ref{Ticket: ticket})
				require.NoError(t, err)
				return item
			}

			assert.False(t, item("closed").Open)
			assert.EqualValues(t, "asha", item("held").Assignee)
			assert.Equal(t, "Dub the trailer", item("held").Title)
			assert.EqualValues(t, "at_capacity", item("large").Reason)
			stages, err := c.Stages(ctx, "held")
			require.NoError(t, err)
			require.Len(t, stages, 2)
			assert.JSONEq(t, `{"take": 1}`, string(stages[0].Output))
			assert.EqualValues(t, "ben", stages[1].Assignee)
			ben, err := c.Person(ctx, "ben")
			require.NoError(t, err)
			assert.Equal(t, []engine.Shift{{Days: []string{"mon", "tue"}, From: "22:00", To: "06:00"}}, ben.Shifts)
			keys, err := c.Keys(ctx)
			require.NoError(t, err)
			require.Len(t, keys, 1)
			assert.Equal(t, "tracker", keys[0].Name)

			// Work goes on from where it stood, in the queue's order, on the same timelines.
			_, err = c.Update(ctx, deskResolved("held"))
			require.NoError(t, err)
			timeline, err := c.Timeline(ctx, "large")
			require.NoError(t, err)
			require.Len(t, timeline, 3)
			assert.Equal(t, engine.EventWaiting, timeline[1].Kind)
			assert.Equal(t, "asha", timeline[2].Assignee)
			assert.False(t, item("small").Held())
		})
	}
}

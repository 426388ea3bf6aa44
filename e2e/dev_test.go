package e2e

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/internal/devdir"
)

func TestWhatStopsAStartIsSaidInOneLine(t *testing.T) {
	t.Parallel()
	running := harness.Shared(t)
	taken := strings.TrimPrefix(running.URL, "http://")
	nowhere := freeAddress(t)
	file := writeFile(t, "file", "")

	for name, test := range map[string]struct{ args, env, says string }{
		"a port in use":            {"dev --listen " + taken, "", taken + " is already in use.* --listen"},
		"Temporal's port in use":   {"dev --temporal-listen " + taken, "", taken + " is already in use.* --temporal-listen"},
		"Temporal off loopback":    {"dev --temporal-listen :0", "", "only on loopback"},
		"an address with no port":  {"dev --listen 7700", "", "give --listen an address such as"},
		"a second dev on a folder": {"dev --data " + running.Dir, "", "another allot dev is already using .* --data"},
		"a file for a folder":      {"dev --data " + file, "", "not a directory.* --data"},
		"no PostgreSQL":            {"dev", "ALLOT_POSTGRES_BIN=" + t.TempDir(), "does not hold PostgreSQL 15 or later: install it"},
		"a bad mail server":        {"dev", "ALLOT_SMTP_URL=http://user:hunter2@127.0.0.1", "ALLOT_SMTP_URL: must read smtp://"},
		"a bad public address":     {"dev", "ALLOT_PUBLIC_URL=allot.example.com", "ALLOT_PUBLIC_URL.* such as https://"},
		"a bad network":            {"dev", "ALLOT_ALLOW_NETWORKS=privat", `--allow-networks: "privat"`},
		"no database":              {"serve", "", "DATABASE_URL is not set"},
		"a database that is away":  {"serve", "DATABASE_URL=postgres://allot:hunter2@" + nowhere + "/allot", "connect to PostgreSQL.*refused"},
		"a bad database URL":       {"migrate", "DATABASE_URL=postgres://allot:hunter2@127.0.0.1:port", "cannot be used: invalid port"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := append(strings.Fields(test.env), "ALLOT_LISTEN=127.0.0.1:0", "ALLOT_TEMPORAL_LISTEN=127.0.0.1:0", "TEMPORAL_ADDRESS="+nowhere)
			ended := harness.Command(t, env, strings.Fields(test.args)...)
			assert.Equal(t, 1, ended.Code)
			assert.Regexp(t, "^allot: .*"+test.says+".*\n$", ended.Stderr)
			assert.NotContains(t, ended.Stderr, "hunter2")
		})
	}
}

func TestANewcomerWatchesTheDemoAndKeepsItsData(t *testing.T) {
	t.Parallel()
	a, err := harness.New("dev", harness.Options{
		Args: []string{"--demo", "--listen", "127.0.0.1:0", "--temporal-listen", "127.0.0.1:0"},
		Env:  []string{"ALLOT_ROOT_KEY="},
	})
	require.NoError(t, err)
	t.Cleanup(a.Close)
	asOrdinaryUser(t, a)
	run := func(times int) devdir.Info {
		require.NoError(t, a.Launch())
		require.NoError(t, a.Await(t.Context(), func(context.Context) error {
			log := a.Log()
			if runs := strings.Split(log, "Allot is running"); len(runs) <= times || !strings.Contains(runs[times], " demo-") {
				return errors.New("it has told of no ticket")
			}
			return nil
		}))
		info, err := devdir.Read(a.Dir)
		require.NoError(t, err)
		return info
	}

	first := run(1)
	assert.Contains(t, a.Log(), first.URL)
	assert.NotContains(t, a.Log(), first.Key, "output that is not a terminal may be a log")
	ticket := regexp.MustCompile(`demo-\d+`).FindString(a.Log())
	why := harness.Command(t, []string{"ALLOT_DATA=" + a.Dir}, "why", ticket)
	assert.Zero(t, why.Code, why.Stderr)
	require.NoError(t, a.Stop())
	assert.NotContains(t, a.Log(), "context canceled", "a clean stop is no error")
	assert.NoFileExists(t, filepath.Join(a.Dir, "dev.json"))

	second := run(2)
	assert.Equal(t, first.Key, second.Key)
	timeline, err := client.New(second.URL, second.Key).Timeline(t.Context(), ticket)
	require.NoError(t, err)
	assert.Equal(t, "triage", string(timeline[1].How))
	assert.Equal(t, "assigned", string(timeline[2].Kind))
}

// asOrdinaryUser makes root's run of the tests cover the other way of starting PostgreSQL too.
func asOrdinaryUser(t *testing.T, a *harness.Allot) {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	require.NoError(t, os.Chown(a.Dir, nobody, nobody))
	// The checkout may be out of that account's reach.
	reachable := filepath.Join(a.Dir, "allot")
	if os.Link(a.Path, reachable) != nil {
		program, err := os.ReadFile(a.Path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(reachable, program, 0o755))
	}
	a.Path, a.Account = reachable, &syscall.Credential{Uid: nobody, Gid: nobody}
}

func TestDevKeepsItsServersPrivate(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	for name, mode := range map[string]os.FileMode{"postgres": 0o700, "postgres/password": 0o600, "dev.json": 0o600} {
		info, err := os.Stat(filepath.Join(a.Dir, name))
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm(), name)
	}
	assert.NotContains(t, a.Log(), a.Key)
}

func TestDevAndItsPostgreSQLEndTogether(t *testing.T) {
	t.Parallel()
	a := harness.Dev(t, harness.Options{})
	awaitWelcome := func(runs int) {
		require.Eventually(t, func() bool { return strings.Count(a.Log(), "Allot is running") == runs }, harness.Patience, harness.Poll)
	}
	pidFile := filepath.Join(a.Dir, "postgres", "data", "postmaster.pid")
	awaitWelcome(1)
	a.Kill()
	require.Eventually(t, func() bool {
		_, err := os.Stat(pidFile)
		return errors.Is(err, os.ErrNotExist)
	}, harness.Patience, harness.Poll, "PostgreSQL outlived allot")

	require.NoError(t, a.Restart(t.Context()))
	awaitWelcome(2)
	text, err := os.ReadFile(pidFile)
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(text))[0])
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGQUIT))
	<-a.Done()
	require.Contains(t, a.Log(), "allot: the PostgreSQL server stopped")
}

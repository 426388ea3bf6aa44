package cli_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/api/apitest"
	"github.com/allot/allot/internal/cli"
)

const helpdesk = "../../examples/helpdesk.yaml"

func recipes(t *testing.T) []string {
	paths, err := filepath.Glob("../../examples/recipes/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// shell runs commands in this process, and finds no server until it is given one.
type shell struct {
	*testing.T
	stdin string
}

func newShell(t *testing.T) shell {
	t.Setenv("ALLOT_DATA", t.TempDir())
	t.Setenv("ALLOT_URL", "")
	t.Setenv("ALLOT_KEY", "")
	return shell{T: t}
}

// connected is a shell on a new server with the help desk example applied.
func connected(t *testing.T) shell {
	sh, root := newShell(t), apitest.Start(t)
	t.Setenv("ALLOT_URL", root.URL)
	t.Setenv("ALLOT_KEY", root.Key)
	sh.ok("apply " + helpdesk)
	return sh
}

func (sh shell) fed(stdin string) shell { return shell{sh.T, stdin} }

// run splits line at spaces, and adds more as they are.
func (sh shell) run(line string, more ...string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	code = cli.Run(sh.Context(), append(strings.Fields(line), more...), cli.Process{Stdin: strings.NewReader(sh.stdin), Stdout: &out, Stderr: &errs})
	return out.String(), errs.String(), code
}

func (sh shell) ok(line string, more ...string) string {
	sh.Helper()
	stdout, stderr, code := sh.run(line, more...)
	require.Zero(sh, code, "%s: %s%s", line, stdout, stderr)
	return stdout
}

func (sh shell) says(line, want string) {
	sh.Helper()
	require.Contains(sh, strings.Join(strings.Fields(sh.ok(line)), " "), want, line)
}

func (sh shell) fails(line string, wantCode int, want string) {
	sh.Helper()
	stdout, stderr, code := sh.run(line)
	require.Contains(sh, stderr, want, "%s: %s", line, stdout)
	require.Equal(sh, wantCode, code, line)
}

func (sh shell) item(line string, more ...string) (item engine.Item) {
	sh.Helper()
	require.NoError(sh, json.Unmarshal([]byte(sh.ok(line, append(more, "--json")...)), &item))
	return item
}

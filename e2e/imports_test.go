package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
)

func TestUsersOfThePublicPackagesCompileOnlyWhatTheyNeed(t *testing.T) {
	t.Parallel()
	dependencies := func(packages ...string) []string {
		list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, packages...)...)
		list.Dir = harness.Root()
		output, err := list.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return strings.Fields(string(output))
	}
	require.NotContains(t, dependencies("./worker", "./starter", "./workflows", "./allottest"), "go.temporal.io/server/common/log")
	require.NotContains(t, dependencies("./starter", "./workflows"), "github.com/jackc/pgx/v5")
}

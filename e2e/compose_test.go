package e2e

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The server refuses to start on a schema that older tools have made.
func TestComposeRunsTemporalsServerWithToolsOfTheSameVersion(t *testing.T) {
	file, err := os.ReadFile("../docker-compose.yml")
	require.NoError(t, err)
	assert.NotContains(t, string(file), "temporalio/auto-setup", "that image is deprecated")

	server := regexp.MustCompile(`temporalio/server:(\S+)`).FindSubmatch(file)
	require.NotNil(t, server)
	tools := regexp.MustCompile(`temporalio/admin-tools:(\S+)`).FindAllSubmatch(file, -1)
	require.NotEmpty(t, tools)
	for _, image := range tools {
		assert.Equal(t, string(server[1]), string(image[1]))
	}
}

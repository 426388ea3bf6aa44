package cli_test

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/schema"
	"github.com/allot/allot/internal/yamlfile"
)

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	published, err := os.ReadFile("../../docs/workspace.schema.json")
	require.NoError(t, err)
	require.Equal(t, string(published), newShell(t).ok("schema"), "run: allot schema > docs/workspace.schema.json")
}

func TestTheExamplesFitTheSchema(t *testing.T) {
	registry := schema.NewRegistry("#/definitions/")
	root := registry.Schema(reflect.TypeFor[engine.Workspace](), false, "")
	faults := func(doc yamlfile.Node) []error {
		var value any
		require.NoError(t, json.Unmarshal(doc.JSON(&value), &value))
		result := &huma.ValidateResult{}
		huma.Validate(registry, root, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, result)
		return result.Errors
	}
	example, err := yamlfile.ReadFile(helpdesk)
	require.NoError(t, err)
	require.Empty(t, faults(example))

	for _, path := range recipes(t) {
		recipe, err := yamlfile.ReadFile(path)
		require.NoError(t, err)
		require.NotEmpty(t, faults(recipe), "a scenario is not a workspace file")
		for _, entry := range recipe.Entries() {
			if entry.Key == "setup" {
				require.Empty(t, faults(entry.Node), path)
			}
		}
	}
}

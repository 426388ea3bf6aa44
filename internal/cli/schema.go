package cli

import (
	"encoding/json"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of the workspace file, for editors",
		Long: `Print the JSON Schema of the workspace file. An editor with the YAML language server then
completes and checks a file that begins with:

  # yaml-language-server: $schema=workspace.schema.json`,
		Example: "  allot schema > workspace.schema.json",
		Args:    namedArgs,
		RunE: func(*cobra.Command, []string) error {
			const definitions = "definitions"
			registry := schema.NewRegistry("#/" + definitions + "/")
			root := registry.Schema(reflect.TypeFor[engine.Workspace](), true, "")
			out := json.NewEncoder(a.Stdout)
			out.SetIndent("", "  ")
			return out.Encode(map[string]any{
				"$schema":   "http://json-schema.org/draft-07/schema#", // the draft that editors know best
				"title":     "Allot workspace file",
				"allOf":     []any{root},
				definitions: registry.Map(),
			})
		},
	}
}

package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// fieldFlag adds --field, and calls set with all the fields so far each time that it is given. The
// engine reads each text by its field's kind.
func fieldFlag(cmd *cobra.Command, set func(engine.Fields)) {
	fields := engine.Fields{}
	pairFlag(cmd, "field", "a field's value; tags and multi-selects take name=a,b or name[]=a, repeated", func(name, value string) error {
		switch name, isList := strings.CutSuffix(name, "[]"); {
		case value == "":
			fields[name] = nil
		case isList:
			earlier, _ := fields[name].([]string)
			fields[name] = append(earlier, value)
		default:
			fields[name] = value
		}
		set(fields)
		return nil
	})
}

// splitLists turns a,b into a list where the field holds one. The server would take it for a single label.
func splitLists(ctx context.Context, c *client.Client, fields engine.Fields) error {
	for _, value := range fields {
		if text, _ := value.(string); strings.Contains(text, ",") {
			config, err := c.Config(ctx)
			splitDeclared(slices.Concat(each(config.Types, func(t engine.Type) []engine.Field { return t.Fields })...), fields)
			return err
		}
	}
	return nil
}

// splitDeclared is splitLists for known fields, of which several may share a name.
func splitDeclared(declared []engine.Field, fields engine.Fields) {
	for name, value := range fields {
		text, _ := value.(string)
		named := slices.DeleteFunc(slices.Clone(declared), func(f engine.Field) bool { return engine.Fold(f.ID) != engine.Fold(name) })
		takesItWhole := func(f engine.Field) bool {
			return !f.Kind.IsList() || slices.Contains(each(f.Options, engine.Fold), engine.Fold(text))
		}
		if strings.Contains(text, ",") && len(named) > 0 && !slices.ContainsFunc(named, takesItWhole) {
			fields[name] = strings.Split(text, ",")
		}
	}
}

package cli

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// declaredOutput returns the fields that a ticket's stage is completed with, or nil if it takes any output.
func declaredOutput(ctx context.Context, c *client.Client, ticket, stage string) ([]engine.Field, error) {
	item, err := c.Item(ctx, engine.Ref{Ticket: ticket, Stage: stage})
	if err != nil {
		return nil, err
	}
	config, err := c.Config(ctx)
	for _, t := range config.Types {
		if engine.Fold(t.ID) == engine.Fold(item.Type) {
			return t.OutputsOf(stage), nil
		}
	}
	return nil, err
}

// outputOf makes an output of --field's values. Only a declaration says whether "true" is text, so it needs one.
func outputOf(ctx context.Context, c *client.Client, ref engine.Ref, fields engine.Fields) (json.RawMessage, error) {
	declared, err := declaredOutput(ctx, c, ref.Ticket, ref.Stage)
	if err != nil {
		return nil, err
	}
	if declared == nil {
		return nil, engine.Errorf(engine.Invalid, "", "%s has no declared output fields; give --output, as JSON or plain text", ref)
	}
	splitDeclared(declared, fields)
	return json.Marshal(fields)
}

// completeOutput offers the names of a stage's output fields, and after one of them its values.
func (a *app) completeOutput(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	name, _, named := strings.Cut(typed, "=")
	offers, directive := a.complete(func(ctx context.Context, c *client.Client, _ string) ([]string, error) {
		if len(args) < 2 {
			return nil, nil
		}
		declared, err := declaredOutput(ctx, c, args[0], args[1])
		i := slices.IndexFunc(declared, func(f engine.Field) bool { return f.ID == name })
		switch {
		case !named || i < 0:
			return each(declared, func(f engine.Field) string { return f.ID + "=" }), err
		case declared[i].Kind == engine.FieldBoolean:
			return []string{name + "=true", name + "=false"}, nil
		}
		return each(declared[i].Options, func(option string) string { return name + "=" + option }), nil
	})(cmd, nil, typed)
	if !named {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return offers, directive
}

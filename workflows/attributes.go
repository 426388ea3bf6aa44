package workflows

import (
	"cmp"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// maxKeyword is how many characters of a Keyword Temporal's SQL schemas hold.
const maxKeyword = 255

// upsertAttributes writes the search attributes that have changed. Whether to do so is in the step's result, and so in
// the history: a replay does the same on a worker with another setting.
func upsertAttributes(ctx workflow.Context, seen protocol.Seen) {
	if !seen.Searchable {
		return
	}
	var changes []temporal.SearchAttributeUpdate
	current := workflow.GetTypedSearchAttributes(ctx)
	set := func(name, value string) {
		if runes := []rune(value); len(runes) > maxKeyword {
			value = string(runes[:maxKeyword])
		}
		key := temporal.NewSearchAttributeKeyKeyword(name)
		switch was, _ := current.GetKeyword(key); value {
		case was:
		case "":
			changes = append(changes, key.ValueUnset())
		default:
			changes = append(changes, key.ValueSet(value))
		}
	}
	set(protocol.WorkspaceAttribute, seen.Workspace)
	set(protocol.TypeAttribute, seen.Item.Type)
	set(protocol.StageAttribute, seen.Item.Stage)
	set(protocol.HolderAttribute, string(cmp.Or(seen.Item.Assignee, seen.Item.Agent)))
	set(protocol.ReasonAttribute, string(seen.Item.Reason))
	if len(changes) > 0 {
		_ = workflow.UpsertTypedSearchAttributes(ctx, changes...) // it refuses only reserved names and values that are not JSON
	}
}

package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

// work is what the crew makes of a stage. The first Tamil take is always sent back.
func work(stage engine.Item) any {
	switch {
	case stage.Stage == "review:tamil" && stage.Instance == 1:
		return Verdict{Note: "out of sync at 12:40"}
	case strings.HasPrefix(stage.Stage, "review"):
		return Verdict{Approved: true}
	}
	return fmt.Sprintf("%s of %s", stage.Stage, stage.ID)
}

// playCrew stands in for the people: it completes each of the pipeline's stages that one of them
// holds. It ends with ctx, and leaves whatever fails to its next look.
func playCrew(ctx context.Context, temporal client.Client, allot *starter.Client, pipeline string) {
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		described, _ := temporal.DescribeWorkflowExecution(ctx, pipeline, "")
		for _, child := range described.GetPendingChildren() {
			var stage engine.Item
			state, err := temporal.QueryWorkflow(ctx, child.GetWorkflowId(), "", protocol.State)
			if err == nil && state.Get(&stage) == nil && stage.Open && stage.Assignee != "" {
				_, _ = allot.Complete(ctx, stage.Ref(), work(stage))
			}
		}
	}
}

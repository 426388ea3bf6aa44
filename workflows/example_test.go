package workflows_test

import (
	"log"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

func ExampleRunStage() {
	pipeline := func(ctx workflow.Context, episode string) (translator engine.Name, err error) {
		script, err := workflows.RunStage(ctx, protocol.Start{
			Ticket: engine.Ticket{ID: episode, Type: engine.Set("episode")}, Stage: "script",
		})
		if err != nil {
			return "", err
		}
		translation, err := workflows.RunStage(ctx, protocol.Start{
			Ticket: engine.Ticket{ID: episode}, Stage: "translate:hindi", Input: script.Output,
		})
		if err != nil {
			return "", err
		}
		_, err = workflows.CloseTicket(ctx, protocol.Close{Ticket: episode})
		return translation.Assignee, err
	}
	_ = pipeline // register it on a worker of your own
}

// Before an upgrade, replay a history saved by: temporal workflow show --output json
func ExampleRegister() {
	replayer := worker.NewWorkflowReplayer()
	workflows.Register(replayer)
	if err := replayer.ReplayWorkflowHistoryFromJSONFile(nil, "history.json"); err != nil {
		log.Fatal(err)
	}
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"go.temporal.io/api/workflowservice/v1"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

// gather brings the evidence up to date. Deadlines go on firing meanwhile, so the order matters:
// the state lies between ReadAt and the end of the log, and the mail is no older than the log.
func gather(ctx context.Context, c *cluster, e *check.Evidence) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	api := c.servers[1].Client()
	stats, err := api.Stats(ctx)
	if err != nil {
		return err
	}
	e.ReadAt = stats.Seq
	if e.Open, err = openItems(ctx, api); err != nil {
		return err
	}
	if e.Running, err = c.workflows(ctx, "ExecutionStatus = 'Running'"); err != nil {
		return err
	}
	if e.Failed, err = c.failures(ctx); err != nil {
		return err
	}
	for more := true; more; {
		var page struct {
			Events []check.Event `json:"events"`
			Next   int64         `json:"next"`
		}
		var after int64
		if len(e.Log) > 0 {
			after = e.Log[len(e.Log)-1].Seq
		}
		if err := api.Call(ctx, http.MethodGet, fmt.Sprint("/v1/events?after=", after), nil, &page); err != nil {
			return err
		}
		e.Log, more = append(e.Log, page.Events...), page.Next != 0
	}
	e.Mails = c.mailbox.received()
	return nil
}

func hold(item engine.Item) check.Hold {
	return check.Hold{Item: check.Ref(item.Ref()), Holder: string(cmp.Or(item.Assignee, item.Agent))}
}

func openItems(ctx context.Context, api *client.Client) ([]check.Hold, error) {
	var open []check.Hold
	for filter := (client.TicketFilter{State: "open", Limit: client.MaxLimit}); ; {
		page, err := api.Tickets(ctx, filter)
		if err != nil {
			return nil, err
		}
		for _, ticket := range page.Tickets {
			var stages []engine.Item
			if isFilm(ticket.ID) {
				if stages, err = api.Stages(ctx, ticket.ID); err != nil {
					return nil, err
				}
			}
			for _, item := range append(stages, ticket) {
				if item.Open {
					open = append(open, hold(item))
				}
			}
		}
		if filter.After = page.Next; page.Next == "" {
			return open, nil
		}
	}
}

func (c *cluster) workflows(ctx context.Context, query string) ([]check.Run, error) {
	var runs []check.Run
	for request := (&workflowservice.ListWorkflowExecutionsRequest{Query: query, PageSize: 1000}); ; {
		page, err := c.temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, info := range page.GetExecutions() {
			runs = append(runs, check.Run{Workflow: info.GetExecution().GetWorkflowId(), ID: info.GetExecution().GetRunId()})
		}
		if request.NextPageToken = page.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return runs, nil
		}
	}
}

// failures describes the workflows that failed for any cause but the refusal of their start.
func (c *cluster) failures(ctx context.Context) ([]string, error) {
	runs, err := c.workflows(ctx, "ExecutionStatus IN ('Failed', 'TimedOut', 'Terminated')")
	var failed []string
	for _, run := range runs {
		if cause := protocol.Refusal(c.temporal.GetWorkflow(ctx, run.Workflow, run.ID).Get(ctx, nil)); engine.CodeOf(cause) == "" {
			failed = append(failed, fmt.Sprintf("%s: %v", run.Workflow, cause))
		}
	}
	return failed, err
}

package harness

import (
	"context"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"
	"go.uber.org/zap"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/allot/allot/internal/logging"
)

// Namespace adds a namespace to the Temporal of an `allot dev`, whose own worker does not serve it.
// Other processes can then use that Temporal with a database of their own. The caller closes the client.
func (a *Allot) Namespace(ctx context.Context, name string) (temporal.Client, error) {
	c, err := temporal.DialContext(ctx, temporal.Options{HostPort: a.TemporalAddress, Namespace: name, Logger: logging.Temporal(zap.NewNop())})
	if err != nil {
		return nil, err
	}
	_, err = c.WorkflowService().RegisterNamespace(ctx, &workflowservice.RegisterNamespaceRequest{
		Namespace: name, WorkflowExecutionRetentionPeriod: durationpb.New(24 * time.Hour),
	})
	if err == nil {
		err = a.Await(ctx, func(ctx context.Context) error {
			_, err := c.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{})
			return err
		})
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

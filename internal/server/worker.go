package server

import (
	"context"

	"go.temporal.io/sdk/client"
)

// startWorker starts the worker and the relay, and returns a function that stops them.
func (s *process) startWorker(ctx context.Context, temporal client.Client) (stop func(), err error) {
	return func() {}, nil
}

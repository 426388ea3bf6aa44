// Package agent calls the AI agents that are reached over HTTP, and takes their callbacks.
package agent

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/outbound"
)

// Caller calls agents. It is safe for concurrent use.
type Caller struct {
	client    *outbound.Client
	publicURL string
}

// NewCaller returns a caller whose callback addresses lie under publicURL.
func NewCaller(client *outbound.Client, publicURL string) *Caller {
	return &Caller{client: client, publicURL: strings.TrimRight(publicURL, "/")}
}

// Job is an item that an agent holds. For a ticket, Item and Ticket are the same.
type Job struct {
	Workspace    outbound.Origin
	Call         scheduler.Call
	Item, Ticket engine.Item
}

// key is the same on every attempt at a call.
func (j Job) key() string {
	return "call_" + j.Workspace.Tag("call", strconv.FormatInt(j.Call.ID, 10))
}

// Call makes one attempt, which may last until the call's deadline.
//
// It returns the command that ends the call: with an output, a hand-back or a failure for good. It
// returns no command if the agent will answer by callback, or if the deadline has passed, which
// the engine deals with. An error is an [*outbound.Error] that is worth a retry.
func (c *Caller) Call(ctx context.Context, job Job) (*engine.Answer, error) {
	if !time.Now().Before(job.Call.Until) {
		return nil, nil
	}
	call := c.webhook
	if job.Call.Agent.Kind == engine.AgentOpenAI {
		call = c.openAI
	}
	answer, err := call(ctx, job)
	if outbound.IsPermanent(err) {
		answer, err = &engine.Answer{Failure: err.Error()}, nil
	}
	if answer != nil {
		answer.Ref, answer.Call = job.Item.Ref(), job.Call.ID
	}
	return answer, err
}

// finished makes an answer of an output, unless the engine would refuse it.
func finished(output json.RawMessage) (*engine.Answer, error) {
	_ = (*jsontext.Value)(&output).Format() // it has been read as JSON, and its escapes do not count
	if len(output) > engine.MaxPayloadBytes {
		return nil, errTooLong
	}
	return &engine.Answer{Output: output}, nil
}

var errTooLong = outbound.Permanent("its output is longer than the limit of %d KiB", engine.MaxPayloadBytes>>10)

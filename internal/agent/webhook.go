package agent

import (
	"context"
	stdjson "encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
)

// Request is what a webhook agent is sent.
type Request struct {
	// ID is the same on every attempt.
	ID          string             `json:"id"`
	Workspace   string             `json:"workspace"`
	Agent       string             `json:"agent"`
	Item        engine.Item        `json:"item"`
	Ticket      engine.Item        `json:"ticket"`
	Input       stdjson.RawMessage `json:"input"`
	Outputs     []engine.Field     `json:"outputs,omitzero"`
	CallbackURL string             `json:"callback_url"`
	Deadline    time.Time          `json:"deadline"`
}

func (c *Caller) webhook(ctx context.Context, job Job) (*engine.Answer, error) {
	agent := job.Call.Agent
	body, err := json.Marshal(Request{
		ID:          job.key(),
		Workspace:   job.Workspace.ID,
		Agent:       agent.ID,
		Item:        job.Item,
		Ticket:      job.Ticket,
		Input:       job.Item.Input,
		Outputs:     job.Call.Outputs,
		CallbackURL: c.publicURL + "/v1/callbacks/" + newToken(job),
		Deadline:    job.Call.Until,
	})
	if err != nil {
		return nil, outbound.Permanent("the item could not be written as JSON: %v", err)
	}
	header, err := job.Workspace.Sign(agent.SecretEnv, job.key(), body)
	if err != nil {
		return nil, err
	}
	header.Set("Idempotency-Key", job.key())

	res, err := c.client.Post(ctx, outbound.Request{URL: agent.URL, Header: header, Body: body, Timeout: time.Until(job.Call.Until)})
	switch {
	case err != nil:
		return nil, err
	case res.Failure() != nil:
		return nil, res.Failure()
	case res.Status == http.StatusAccepted:
		return nil, nil
	case res.Truncated:
		return nil, errTooLong
	}
	return readReply(res.Body)
}

// readReply reads a webhook agent's answer, from a response or a callback. It ignores unknown keys, so that
// finished work is not lost because the agent added something such as a token count.
func readReply(body []byte) (*engine.Answer, error) {
	var reply struct {
		Output   stdjson.RawMessage `json:"output"`
		HandBack string             `json:"hand_back"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, outbound.Permanent(`its answer is not JSON of the form {"output": ...} or {"hand_back": "why"}`)
	}
	why := outbound.Excerpt(reply.HandBack)
	switch {
	case why != "" && !blank(reply.Output):
		return nil, outbound.Permanent("its answer has both output and hand_back")
	case why != "":
		return &engine.Answer{HandBack: why}, nil
	case blank(reply.Output):
		return nil, outbound.Permanent("its answer has neither an output nor a reason under hand_back")
	}
	return finished(reply.Output)
}

// blank reports whether a JSON value is missing, null or text with nothing in it.
func blank(value []byte) bool {
	var text string
	return len(value) == 0 || json.Unmarshal(value, &text) == nil && strings.TrimSpace(text) == ""
}

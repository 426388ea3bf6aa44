package agent

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/prompt"
	"github.com/allot/allot/internal/outbound"
)

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// openAI asks for one chat completion. It does not use OpenAI's SDK, whose client would send the
// operator's own OPENAI_* variables to whichever address a workspace names.
func (c *Caller) openAI(ctx context.Context, job Job) (*engine.Answer, error) {
	agent := job.Call.Agent
	prompt, err := prompt.Render(agent.Prompt, job.Item, job.Ticket)
	if err != nil {
		return nil, outbound.Permanent("its prompt could not be filled in: %s", outbound.Excerpt(err.Error()))
	}
	body, err := json.Marshal(chatRequest{Model: agent.Model, Messages: []chatMessage{{Role: "user", Content: prompt}}})
	if err != nil {
		return nil, outbound.Permanent("its prompt could not be written as JSON: %v", err)
	}
	header, apiKey := http.Header{"Idempotency-Key": {job.key()}}, ""
	if agent.SecretEnv != "" {
		if apiKey, err = job.Workspace.ReadSecret(agent.SecretEnv); err != nil {
			return nil, err
		}
		header.Set("Authorization", "Bearer "+apiKey)
	}

	res, err := c.client.Post(ctx, outbound.Request{URL: completionsURL(agent.URL), Header: header, Body: body, Timeout: time.Until(job.Call.Until)})
	if err != nil {
		return nil, err
	}
	if failure := chatFailure(res, apiKey); failure != nil {
		return nil, failure
	}
	if res.Truncated {
		return nil, errTooLong
	}
	return readCompletion(res.Body)
}

// completionsURL takes an API's base URL, or the whole address of its completions.
func completionsURL(base string) string {
	const path = "/chat/completions"
	u, err := url.Parse(base)
	if err != nil {
		return base // for the client to refuse
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), path) + path
	return u.String()
}

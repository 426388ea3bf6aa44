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
	Model    string          `json:"model"`
	Messages []chatMessage   `json:"messages"`
	Format   *responseFormat `json:"response_format,omitzero"`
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
	request, declared := chatRequest{Model: agent.Model, Messages: []chatMessage{{Role: "user", Content: prompt}}}, job.Call.Outputs != nil
	if declared {
		if err := request.askFor(job.Call.Outputs); err != nil {
			return nil, outbound.Permanent("its output's fields could not be written as JSON: %v", err)
		}
	}
	res, err := c.chat(ctx, job, request, job.key())
	if err != nil && declared && rejectsFormat(res) {
		request.Format = nil
		res, err = c.chat(ctx, job, request, job.key()+"_plain") // a key stands for one body
	}
	if err != nil {
		return nil, err
	}
	if res.Truncated {
		return nil, errTooLong
	}
	text, err := readCompletion(res.Body)
	if err != nil {
		return nil, err
	}
	if declared {
		return readObject(text)
	}
	output, err := json.Marshal(text)
	if err != nil {
		return nil, outbound.Permanent("the completion is not text: %v", err)
	}
	return finished(output)
}

// chat posts one request. If the server answers with a failure, it returns the response as well.
func (c *Caller) chat(ctx context.Context, job Job, request chatRequest, key string) (res outbound.Response, err error) {
	agent := job.Call.Agent
	body, err := json.Marshal(request)
	if err != nil {
		return res, outbound.Permanent("its prompt could not be written as JSON: %v", err)
	}
	header, apiKey := http.Header{"Idempotency-Key": {key}}, ""
	if agent.SecretEnv != "" {
		if apiKey, err = job.Workspace.ReadSecret(agent.SecretEnv); err != nil {
			return res, err
		}
		header.Set("Authorization", "Bearer "+apiKey)
	}
	res, err = c.client.Post(ctx, outbound.Request{URL: completionsURL(agent.URL), Header: header, Body: body, Timeout: time.Until(job.Call.Until)})
	if err != nil {
		return outbound.Response{}, err
	}
	if failure := chatFailure(res, apiKey); failure != nil {
		return res, failure
	}
	return res, nil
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

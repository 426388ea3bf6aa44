package agent

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
)

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Refusal string `json:"refusal,omitzero"`
}

// openAI asks for one chat completion. It does not use OpenAI's SDK, whose client would send the
// operator's own OPENAI_* variables to whichever address a workspace names.
func (c *Caller) openAI(ctx context.Context, job Job) (*engine.Answer, error) {
	agent := job.Call.Agent
	prompt, err := agent.Render(job.Item, job.Ticket)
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
	switch {
	case err != nil:
		return nil, err
	case res.Failure() != nil:
		return nil, chatFailure(res, apiKey)
	case res.Truncated:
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

// chatFailure adds the API's own explanation, and its two exceptions to the usual retries.
func chatFailure(res outbound.Response, apiKey string) error {
	failure := res.Failure()
	var body struct {
		Error struct {
			Message string `json:"message"`
			Code    any    `json:"code"`
		} `json:"error"`
	}
	_ = json.Unmarshal(res.Body, &body) // a gateway's error page has no more to say than its status
	// A spent quota is also a 429, but waiting does not refill it.
	if body.Error.Code == "insufficient_quota" || res.Header.Get("X-Should-Retry") == "false" {
		failure.Permanent = true
	}
	// The message of a 401 quotes part of the key.
	if said := body.Error.Message; said != "" && res.Status != http.StatusUnauthorized {
		if apiKey != "" {
			said = strings.ReplaceAll(said, apiKey, "[secret]")
		}
		failure.Message += ": " + outbound.Excerpt(said)
	}
	return failure
}

func readCompletion(body []byte) (*engine.Answer, error) {
	var completion struct {
		Choices []struct {
			Message      chatMessage `json:"message"`
			FinishReason string      `json:"finish_reason"`
		} `json:"choices"`
	}
	if err := json.Unmarshal(body, &completion); err != nil || len(completion.Choices) == 0 {
		return nil, outbound.Permanent("its answer holds no chat completion")
	}
	switch choice := completion.Choices[0]; {
	case choice.Message.Refusal != "":
		return nil, outbound.Permanent("the model refused: %s", outbound.Excerpt(choice.Message.Refusal))
	case !complete[choice.FinishReason]:
		return nil, outbound.Permanent("the completion was cut off (finish_reason %s)", outbound.Excerpt(choice.FinishReason))
	case strings.TrimSpace(choice.Message.Content) == "":
		return nil, outbound.Permanent("the completion is empty")
	default:
		output, err := json.Marshal(choice.Message.Content)
		if err != nil {
			return nil, outbound.Permanent("the completion is not text: %v", err)
		}
		return finished(output)
	}
}

// complete holds the finish reasons with which servers say that the model ended by itself.
var complete = map[string]bool{"stop": true, "eos": true, "eos_token": true, "stop_sequence": true, "end_turn": true, "": true}

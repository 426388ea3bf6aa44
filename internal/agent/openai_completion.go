package agent

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/internal/outbound"
)

// readCompletion returns the text of a whole completion.
func readCompletion(body []byte) (string, error) {
	var completion struct {
		Choices []struct {
			Message struct {
				Content jsontext.Value `json:"content"`
				Refusal string         `json:"refusal"`
			} `json:"message"`
			FinishReason string `json:"finish_reason"`
		} `json:"choices"`
	}
	if err := json.Unmarshal(body, &completion); err != nil || len(completion.Choices) == 0 {
		return "", outbound.Permanent("its answer holds no chat completion")
	}
	choice := completion.Choices[0]
	text, refusal, err := readContent(choice.Message.Content)
	if err != nil {
		return "", err
	}
	text, refusal = withoutReasoning(text), choice.Message.Refusal+refusal
	switch {
	case refusal != "":
		return "", outbound.Permanent("the model refused: %s", outbound.Excerpt(refusal))
	case !complete[choice.FinishReason]:
		return "", outbound.Permanent("the completion was cut off (finish_reason %s)", outbound.Excerpt(choice.FinishReason))
	case strings.TrimSpace(text) == "":
		return "", outbound.Permanent("the completion is empty")
	}
	return text, nil
}

// complete holds the finish reasons with which servers say that the model ended by itself.
var complete = map[string]bool{"stop": true, "eos": true, "eos_token": true, "stop_sequence": true, "end_turn": true, "": true}

// readContent takes text or a list of parts. Parts of other types, such as thinking, are left out.
func readContent(content jsontext.Value) (text, refusal string, err error) {
	if len(content) == 0 || json.Unmarshal(content, &text) == nil {
		return text, "", nil
	}
	var parts []struct {
		Type    string `json:"type"`
		Text    string `json:"text"`
		Refusal string `json:"refusal"`
	}
	if json.Unmarshal(content, &parts) != nil {
		return "", "", outbound.Permanent("the completion's content is neither text nor a list of parts")
	}
	var texts, refusals strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			texts.WriteString(part.Text)
		}
		refusals.WriteString(part.Refusal)
	}
	return texts.String(), refusals.String(), nil
}

// reasoning matches the <think> blocks at the start of a text. The last may lack its closing tag.
var reasoning = regexp.MustCompile(`(?s)^(?:\s*<think>.*?(?:</think>|$))+\s*`)

// withoutReasoning removes what a model thought before it answered. Tags within the answer stay.
func withoutReasoning(text string) string {
	// Some chat templates put the opening tag in the prompt, so that only the closing tag comes back.
	if thought, answer, ok := strings.Cut(text, "\n</think>\n"); ok && !strings.Contains(thought, "<think>") {
		return strings.TrimLeft(answer, "\n")
	}
	return text[len(reasoning.FindString(text)):]
}

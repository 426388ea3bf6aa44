package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"text/template"
)

// Render fills in an openai agent's prompt. The template sees the keys of the item's JSON, as in
// {{.title}}, {{.fields.genre}} and {{.input}}, and the whole ticket as {{.ticket}}. It fails
// if that takes too many steps or too much text, so any prompt is safe to render.
func (a Agent) Render(item, ticket Item) (string, error) {
	source, err := json.Marshal(struct {
		Item
		Ticket Item `json:"ticket"`
	}{item, ticket})
	if err != nil {
		return "", err
	}
	var data map[string]any
	decoder := json.NewDecoder(bytes.NewReader(source))
	decoder.UseNumber()
	if err := decoder.Decode(&data); err != nil {
		return "", err
	}
	p, err := parsePrompt(a.Prompt, sizeOf(data).longestNumber)
	if err != nil {
		return "", err
	}
	if p.deepest > maxPromptDepth {
		return "", errPromptDepth
	}
	budget := promptBudget{steps: maxPromptSteps, text: maxPromptText}
	if err := budget.spend(p.steps); err != nil {
		return "", err
	}
	var output promptOutput
	if err := p.Funcs(budget.funcs()).Execute(&output, data); err != nil {
		if limit, ok := errors.AsType[promptLimitError](err); ok {
			return "", limit // without the name of a function that the prompt's author never wrote
		}
		return "", errors.New(tidy(strings.ReplaceAll(err.Error(), " | "+chargeLength, "")))
	}
	return output.text.String(), nil
}

// prompt is a parsed template that has been rewritten to pay for its work from a promptBudget.
type prompt struct {
	*template.Template
	promptRewriter
}

func parsePrompt(text string, longestNumber int) (p prompt, err error) {
	p.longestNumber = longestNumber
	p.Template, err = template.New("prompt").Funcs(template.FuncMap{"text": asText, "json": asJSON}).Parse(text)
	if err != nil || p.Tree == nil {
		return p, err
	}
	p.list(p.Root)
	return p, p.err
}

// asText prints a missing value as nothing, and a list or an object as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	return asJSON(value)
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}

type promptOutput struct{ text strings.Builder }

func (o *promptOutput) Write(p []byte) (int, error) {
	if o.text.Len()+len(p) > maxPromptBytes {
		return 0, errPromptLength
	}
	return o.text.Write(p)
}

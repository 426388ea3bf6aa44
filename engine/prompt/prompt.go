// Package prompt fills in the prompt of an openai agent, within limits that no template can pass.
package prompt

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"text/template"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

// Render fills in a prompt. The template sees the keys of the item's JSON, as in
// {{.title}}, {{.fields.genre}} and {{.input}}, and the whole ticket as {{.ticket}}. It fails
// if that takes too many steps or too much text, so any prompt is safe to render.
func Render(text string, item, ticket engine.Item) (string, error) {
	source, err := json.Marshal(struct {
		engine.Item
		Ticket engine.Item `json:"ticket"`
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
	p, err := compile(text, sizeOf(data).longestNumber)
	if err != nil {
		return "", err
	}
	if p.deepest > maxPromptDepth {
		return "", errPromptDepth
	}
	left := budget{steps: maxPromptSteps, text: maxPromptText}
	if err := left.spend(p.steps); err != nil {
		return "", err
	}
	var output limitedOutput
	if err := p.Funcs(left.funcs()).Execute(&output, data); err != nil {
		if limit, ok := errors.AsType[limitError](err); ok {
			return "", limit // without the name of a function that the prompt's author never wrote
		}
		return "", errors.New(show.Note(strings.ReplaceAll(err.Error(), " | "+chargeLength, "")))
	}
	return output.text.String(), nil
}

// Check refuses a prompt that is not a valid template.
func Check(text string) error {
	_, err := compile(text, 0)
	return err
}

// compiled is a parsed template that has been rewritten to pay for its work from a budget.
type compiled struct {
	*template.Template
	rewriter
}

func compile(text string, longestNumber int) (p compiled, err error) {
	p.longestNumber = longestNumber
	p.Template, err = template.New("prompt").Funcs(template.FuncMap{"text": show.Text, "json": show.JSON}).Parse(text)
	if err != nil || p.Tree == nil {
		return p, err
	}
	p.list(p.Root)
	return p, p.err
}

type limitedOutput struct{ text strings.Builder }

func (o *limitedOutput) Write(p []byte) (int, error) {
	if o.text.Len()+len(p) > maxPromptBytes {
		return 0, errPromptLength
	}
	return o.text.Write(p)
}

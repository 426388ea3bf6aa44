package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"text/template"
	"text/template/parse"
)

const maxPromptBytes = 1 << 20

// parsePrompt allows no loop but one over the item's own data and no call of another template, so
// that rendering ends quickly whatever an admin writes.
func parsePrompt(text string) (*template.Template, error) {
	t, err := template.New("prompt").Funcs(template.FuncMap{"text": asText, "json": asJSON}).Parse(text)
	if err != nil || t.Tree == nil {
		return t, err
	}
	return t, prepare(t.Root)
}

// prepare checks a template's nodes, and ends each action with a call of text.
func prepare(list *parse.ListNode) error {
	if list == nil {
		return nil
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("text")}}
				node.Pipe.Cmds = append(node.Pipe.Cmds, call)
			}
		case *parse.TemplateNode:
			return errors.New("a prompt cannot call another template")
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			if _, overData := node.Pipe.Cmds[0].Args[0].(*parse.FieldNode); !overData || len(node.Pipe.Cmds) > 1 {
				return errors.New("range takes only a key of the item, such as .fields.tags")
			}
			branch = &node.BranchNode
		}
		if branch != nil {
			if err := errors.Join(prepare(branch.List), prepare(branch.ElseList)); err != nil {
				return err
			}
		}
	}
	return nil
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

// Render fills in an openai agent's prompt. The template sees the keys of the item's JSON, as in
// {{.title}}, {{.fields.genre}} and {{.input}}, and the whole ticket as {{.ticket}}.
func (a Agent) Render(item, ticket Item) (string, error) {
	t, err := parsePrompt(a.Prompt)
	if err != nil {
		return "", err
	}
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
	var prompt boundedText
	err = t.Execute(&prompt, data)
	return prompt.text.String(), err
}

type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxPromptBytes {
		return 0, errors.New("the prompt is longer than 1 MiB")
	}
	return b.text.Write(p)
}

package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

func TestPrompts(t *testing.T) {
	t.Parallel()
	item := engine.Item{Title: "{{.id}} & <b>", Fields: engine.Fields{"tags": []any{"a", "b"}}, Input: []byte(`{"words": 300}`)}
	prompt, err := engine.Agent{Prompt: `{{.title}}|{{.input}}|{{.input.words}}|{{.fields.none}}|{{range .fields.tags}}{{.}};{{end}}|{{.ticket.id}}`}.
		Render(item, engine.Item{ID: "t1"})
	require.NoError(t, err)
	assert.Equal(t, `{{.id}} & <b>|{"words":300}|300||a;b;|t1`, prompt)

	for _, endless := range []string{`{{range 1000000000000}}{{end}}`, `{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`} {
		_, err := engine.Agent{Prompt: endless}.Render(item, item)
		assert.Error(t, err, endless)
	}
}

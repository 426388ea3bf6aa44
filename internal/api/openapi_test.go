package api_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/api/apitest"
)

// servedDocument returns a function that looks up keys, separated by spaces, in /openapi.json. It
// follows each reference on the way.
func servedDocument(t *testing.T) func(keys string) any {
	document := user{apitest.Start(t).WithKey(""), t}.want(200, "GET /openapi.json", "")
	schemas := document["components"].(map[string]any)["schemas"].(map[string]any)
	return func(keys string) any {
		var value any = document
		for key := range strings.FieldsSeq(keys) {
			object, ok := value.(map[string]any)
			require.True(t, ok, "nothing holds %s in %s", key, keys)
			if ref, ok := object["$ref"].(string); ok {
				object = schemas[strings.TrimPrefix(ref, "#/components/schemas/")].(map[string]any)
			}
			value = object[key]
		}
		return value
	}
}

const bodySchema = " requestBody content application/json schema "

func TestTheDocumentNamesItsServer(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []any{map[string]any{"url": "http://allot.test"}}, servedDocument(t)("servers"))
}

func TestTheDocumentDescribesTheCallback(t *testing.T) {
	t.Parallel()
	const callback = "paths /v1/callbacks/{token} post"
	at := servedDocument(t)
	assert.Equal(t, []any{}, at(callback+" security"), "it needs no key")
	assert.Contains(t, at(callback+bodySchema+"properties"), "output")
	assert.Contains(t, at(callback+bodySchema+"properties"), "hand_back")
	for _, status := range []string{"200", "404", "409", "410", "413", "422", "503"} {
		assert.Contains(t, at(callback+" responses"), status)
	}
}

func TestTheDocumentRequiresAnIDWhereThePathHasNone(t *testing.T) {
	t.Parallel()
	at := servedDocument(t)
	assert.Equal(t, []any{"id", "type"}, at("paths /v1/tickets post"+bodySchema+"required"))
	assert.Equal(t, []any{"id"}, at("paths /v1/tickets/batch post"+bodySchema+"properties tickets items required"))
	assert.Equal(t, []any{"id"}, at("paths /v1/apply post"+bodySchema+"properties people items required"))
	assert.Nil(t, at("paths /v1/tickets/{id} patch"+bodySchema+"required"))
	assert.Nil(t, at("paths /v1/people/{id} patch"+bodySchema+"required"))
	assert.Nil(t, at("components schemas Event properties changes required"))
}

func TestTheDocumentLetsAnOverrideNameOnlyAnAgent(t *testing.T) {
	t.Parallel()
	const override = "paths /v1/tickets/{id}/override post" + bodySchema
	at := servedDocument(t)
	assert.Contains(t, at(override+"properties"), "agent")
	assert.Nil(t, at(override+"required"))
}

package validate_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
	"github.com/allot/allot/engine/validate"
)

func TestPlainSizeIsTheLengthOfTheJSON(t *testing.T) {
	t.Parallel()
	for _, value := range []any{"", "<é & 日本>", true, false, json.Number("-1.5e3"), []any{}, []any{"a"}, []any{"a", json.Number("2"), true}} {
		fields := engine.Fields{"one": value, "twö": value}
		size, plain := validate.PlainSize(fields)
		assert.True(t, plain, "%#v", value)
		assert.Len(t, show.JSON(map[string]any(fields)), size, "%#v", value)
	}
	for _, value := range []any{
		"a\x00", "a\n", `"`, `\`, "\xff", "\u2028", nil, 1, json.Number(""), json.Number("1 "), json.Number("1x"), json.Number("true"),
		[]any(nil), []any{[]any{}}, map[string]any{},
	} {
		_, plain := validate.PlainSize(engine.Fields{"one": value})
		assert.False(t, plain, "%#v", value)
	}
	_, plain := validate.PlainSize(engine.Fields{"a\x00": true})
	assert.False(t, plain)
}

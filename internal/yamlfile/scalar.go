package yamlfile

import (
	"encoding"
	"reflect"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/allot/allot/engine"
)

var (
	booleans = map[string]string{
		"true": "true", "yes": "true", "on": "true",
		"false": "false", "no": "false", "off": "false",
	}
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	// typedNumber matches +5, 05 and 5.0, and captures the parts that JSON has a place for.
	typedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d+)(?:\.0*|(\.\d+))?$`)
	// A time without a zone is in UTC, as YAML has it.
	timeLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly,
	}
	textReader = reflect.TypeFor[encoding.TextUnmarshaler]()
)

// scalar returns the JSON literal that a scalar means to the target, or else its text. Text that
// does not fit the target is left for [engine.Decode] to refuse.
func scalar(n Node, target reflect.Type) (text string, literal bool) {
	text = n.node.Value
	switch kind := target.Kind(); {
	case n.IsNull():
		return "null", true
	case target == reflect.TypeFor[time.Time]():
		return timestamp(text), false
	case kind == reflect.String || reflect.PointerTo(target).Implements(textReader):
		return text, false
	case kind == reflect.Bool && booleans[engine.Fold(text)] != "":
		return booleans[engine.Fold(text)], true
	case kind >= reflect.Int && kind <= reflect.Float64 && typedNumber.MatchString(strings.TrimSpace(text)):
		return typedNumber.ReplaceAllString(strings.TrimSpace(text), "$1$2$3"), true
	case n.node.Tag == boolTag && booleans[engine.Fold(text)] != "":
		return booleans[engine.Fold(text)], true
	}
	// Only what JSON would write as a number is one, so 007 and 0x1F stay as they were typed.
	const quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	isText := n.node.Style&quoted != 0 || n.node.Style&yaml.TaggedStyle != 0 && n.node.Tag == textTag
	return text, !isText && jsonNumber.MatchString(text)
}

func timestamp(text string) string {
	joined := strings.ReplaceAll(strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1), " ", "")
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, joined); err == nil {
			return parsed.Format(time.RFC3339Nano)
		}
	}
	return text
}

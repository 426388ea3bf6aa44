package yamlfile

import (
	"encoding"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/allot/allot/internal/parse"
)

var (
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	// typedNumber matches +5, 05 and 5.0, and captures the parts that JSON has a place for.
	typedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d+)(?:\.0*|(\.\d+))?$`)
	textReader  = reflect.TypeFor[encoding.TextUnmarshaler]()
)

// scalar returns the JSON literal that a scalar means to the target, or else its text. Text that
// does not fit the target is left for [engine.Decode] to refuse.
func scalar(n Node, target reflect.Type) (text string, literal bool) {
	text = n.node.Value
	truth, isBool := parse.Bool(text)
	switch kind := target.Kind(); {
	case n.IsNull():
		return "null", true
	case target == reflect.TypeFor[time.Time]():
		if at, ok := parse.Timestamp(text, time.UTC); ok { // without a zone it is in UTC, as YAML has it
			text = at.Format(time.RFC3339Nano)
		}
		return text, false
	case kind == reflect.String || reflect.PointerTo(target).Implements(textReader):
		return text, false
	case isBool && (kind == reflect.Bool || n.node.Tag == boolTag):
		return strconv.FormatBool(truth), true
	case kind >= reflect.Int && kind <= reflect.Float64 && typedNumber.MatchString(strings.TrimSpace(text)):
		return typedNumber.ReplaceAllString(strings.TrimSpace(text), "$1$2$3"), true
	}
	// Only what JSON would write as a number is one, so 007 and 0x1F stay as they were typed.
	const quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	isText := n.node.Style&quoted != 0 || n.node.Style&yaml.TaggedStyle != 0 && n.node.Tag == textTag
	return text, !isText && jsonNumber.MatchString(text)
}

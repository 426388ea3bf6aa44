package prompt

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"text/template"

	"github.com/allot/allot/engine/internal/show"
)

// The limits of filling in one prompt.
const (
	maxPromptBytes = 1 << 20 // of the result
	maxPromptText  = 4 << 20 // that its functions make, printed or not
	maxPromptSteps = 250_000
	maxPromptDepth = 50

	// These take about as long as one step, such as reading a key.
	bytesPerStep  = 128 // to compare or hash
	digitsPerStep = 16  // to read as a number
)

type limitError string

func (e limitError) Error() string { return string(e) }

const (
	errPromptLength limitError = "the prompt is longer than 1 MiB"
	errPromptText   limitError = "its functions, such as printf, could make more than 4 MiB of text"
	errPromptSteps  limitError = "it would take more than 250,000 steps; range over less, or do less in each iteration"
	errPromptDepth  limitError = "its ranges and parentheses are nested more than 50 levels deep"
)

// The functions that rewriter adds to a template. Each returns its last argument.
const (
	chargeRange  = "chargeRange"
	chargeLength = "chargeLength"
)

// budget is what one rendering of a prompt has left to spend.
type budget struct{ steps, text int }

// funcs returns every template function that makes text, wrapped so that it charges the budget.
func (b *budget) funcs() template.FuncMap {
	paid := func(format func(...any) string) func(...any) (string, error) {
		return func(args ...any) (string, error) {
			size := sizeOf(args)
			return b.format(size.values, size.printed(), func() string { return format(args...) })
		}
	}
	paidJSON := paid(func(args ...any) string { return show.JSON(args[0]) })
	return template.FuncMap{
		"print": paid(fmt.Sprint), "println": paid(fmt.Sprintln), "printf": b.printf,
		"html": paid(template.HTMLEscaper), "js": paid(template.JSEscaper), "urlquery": paid(template.URLQueryEscaper),
		"json": func(value any) (string, error) { return paidJSON(value) },
		"text": func(value any) (string, error) {
			if text, ok := value.(string); ok || value == nil {
				return text, nil
			}
			return paidJSON(value)
		},
		chargeRange: b.chargeRange,
		chargeLength: func(value any) (any, error) {
			if text := reflect.ValueOf(value); text.Kind() == reflect.String {
				return value, b.spend(text.Len() / bytesPerStep)
			}
			return value, nil
		},
	}
}

func (b *budget) spend(steps int) error {
	if b.steps -= steps; b.steps < 0 {
		return errPromptSteps
	}
	return nil
}

func (b *budget) chargeRange(stepsEach int, over any) (any, error) {
	iterations := magnitude(over)
	switch over := over.(type) {
	case []any:
		iterations = len(over)
	case map[string]any:
		iterations = len(over)
		for key := range over { // the keys are sorted first
			b.steps -= 4 + len(key)/bytesPerStep
		}
	}
	return over, b.spend(iterations * stepsEach)
}

// format makes a text of at most the given length. It does not start on one that could be too long.
func (b *budget) format(steps, atMost int, makeText func() string) (string, error) {
	if atMost > maxPromptText {
		return "", errPromptText
	}
	if err := b.spend(steps); err != nil {
		return "", err
	}
	text := makeText()
	if b.text -= len(text); b.text < 0 {
		return "", errPromptText
	}
	return text, nil
}

// printf allows for all that a format can multiply: a width or a precision applies to each value
// in a list, * takes one from an argument, and [1] lets every verb print the same argument. It
// takes each % for the start of a verb, which can only overestimate.
func (b *budget) printf(format string, args ...any) (string, error) {
	size, largest := sizeOf(args), 0
	for _, arg := range args {
		largest = max(largest, magnitude(arg))
	}
	verbs, padding, uses := 0, 0, 1
	for _, rest, found := strings.Cut(format, "%"); found && padding <= maxPromptText; _, rest, found = strings.Cut(rest, "%") {
		options := rest[:len(rest)-len(strings.TrimLeft(rest, "+-# .*[]0123456789"))]
		for digits := range strings.FieldsFuncSeq(options, func(c rune) bool { return c < '0' || c > '9' }) {
			number, _ := strconv.Atoi(digits) // one that overflows is the largest int
			padding += min(number, maxPromptText)
		}
		if verbs, padding = verbs+1, padding+largest*strings.Count(options, "*"); strings.Contains(options, "[") {
			uses = verbs + len(args)
		}
	}
	atMost := len(format) + 16*verbs + uses*size.printed() + min(padding, maxPromptText)*size.mostInOne
	return b.format(uses*size.values+verbs+len(format)/digitsPerStep, atMost, func() string { return fmt.Sprintf(format, args...) })
}

// magnitude returns the size of a whole number, capped above every limit, and 0 for any other value.
func magnitude(value any) int {
	const most = 2 * maxPromptText
	switch number := reflect.ValueOf(value); {
	case number.CanInt():
		n := min(max(number.Int(), -most), most)
		return int(max(n, -n))
	case number.CanUint():
		return int(min(number.Uint(), most))
	}
	return 0
}

// valueSize measures the values that a template handles: decoded JSON, and its own constants.
type valueSize struct {
	values, bytes int
	mostInOne     int // the most values in one entry of a list
	longestNumber int
}

// printed is about the longest that the values can print as. No escape is longer than six bytes.
func (s valueSize) printed() int { return 6*s.bytes + 16*s.values }

func sizeOf(value any) (s valueSize) {
	s.add(value)
	return s
}

func (s *valueSize) add(value any) {
	s.values++
	switch value := value.(type) {
	case string:
		s.bytes += len(value)
	case json.Number:
		s.bytes, s.longestNumber = s.bytes+len(value), max(s.longestNumber, len(value))
	case float64: // one such as 1e308 is slow to print, and %f prints it in full
		_, exponent := math.Frexp(value)
		s.values += 1 + max(exponent, -exponent)/8
	case complex128:
		s.add(real(value))
		s.add(imag(value))
	case []any:
		for _, entry := range value {
			before := s.values
			s.add(entry)
			s.mostInOne = max(s.mostInOne, s.values-before)
		}
	case map[string]any:
		for key, entry := range value {
			s.values, s.bytes = s.values+1, s.bytes+len(key)
			s.add(entry)
		}
	}
}

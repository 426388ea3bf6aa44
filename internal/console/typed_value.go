package console

import (
	"fmt"
	"strconv"
	"strings"
)

// typedValue returns a field's value as someone would type it. A form trims its values and a text box
// drops line breaks, so text that would suffer from either goes in double quotes.
func typedValue(value any) string {
	if value == nil {
		return ""
	}
	text := fmt.Sprint(value)
	if text != strings.TrimSpace(text) || strings.ContainsAny(text, "\r\n") || meantValue(text) != text {
		return strconv.Quote(text)
	}
	return text
}

// meantValue undoes typedValue.
func meantValue(typed string) string {
	if text, err := strconv.Unquote(typed); err == nil && typed[0] == '"' {
		return text
	}
	return typed
}

// typedValues is typedValue for one value or a list, without blanks.
func typedValues(values any) (typed []string) {
	list, isList := values.([]any)
	if !isList {
		list = []any{values}
	}
	for _, value := range list {
		if value != nil {
			typed = append(typed, typedValue(value))
		}
	}
	return typed
}

func meantValues(typed []string) (values []any) {
	for _, text := range typed {
		values = append(values, meantValue(text))
	}
	return values
}

func aloneOrList(values []any) any {
	if len(values) == 1 {
		return values[0]
	}
	return values
}

// Package show turns values into text for messages, timelines and prompts.
package show

import (
	"encoding/json"
	"strings"
)

// Clip shortens text that is quoted in a message.
func Clip(text string) string {
	const limit = 200
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Text prints a missing value as nothing, and a list or an object as JSON.
func Text(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	return JSON(value)
}

// JSON returns a value as compact JSON, or "" if it cannot be written.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// Note makes a note out of text that cannot be refused, such as another system's error message.
func Note(text string) string {
	const limit = 2000
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
}

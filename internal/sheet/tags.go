package sheet

import (
	"encoding/json"
	"slices"
	"strings"
)

// parseTags reads a list of free labels, or the JSON that tagsCell writes.
func (t *table) parseTags(text string) (labels []string, err error) {
	if json.Unmarshal([]byte(text), &labels) == nil && labels != nil {
		return labels, nil
	}
	return t.names("label", nil).list(asText)(text)
}

// tagsCell writes JSON where a plain list would not read back, as when a label has a comma.
func tagsCell(value any) string {
	labels, _ := value.([]any)
	cell := cellOf(value)
	unsafe := func(label any) bool {
		text := cellOf(label)
		return strings.ContainsAny(text, listSeparators+"\r") || cleanCell(text) != text
	}
	if slices.ContainsFunc(labels, unsafe) || strings.HasPrefix(cell, "[") || len(cell) > maxListBytes {
		data, _ := json.Marshal(labels) // they are texts
		return string(data)
	}
	return cell
}

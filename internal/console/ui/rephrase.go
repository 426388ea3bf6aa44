package ui

import (
	"fmt"
	"strings"
)

// RephraseRows says what was refused in a list's rows in the form's own words, which are given by the row's key.
// Each refusal moves to the list as a whole, and names its row by number.
func (f *Form) RephraseRows(list string, words map[string]string) {
	for _, place := range f.places() {
		of, row, rest, ok := rowOf(place)
		if says := words[strings.TrimPrefix(rest, ".")]; ok && of == list && says != "" {
			delete(f.problems, place)
			f.problems[list] = fmt.Sprintf("Row %d: %s.", row+1, says)
		}
	}
}

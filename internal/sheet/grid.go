package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The limits of a sheet.
const (
	MaxBytes   = 32 << 20 // the file, and the text of its cells
	MaxRows    = 250_000
	MaxColumns = 256
	MaxCells   = 2_000_000
)

// grid is the rows of a file that are not empty.
type grid struct {
	lines []line
	// separator is 0 for a workbook.
	separator rune
	// uncalculated holds the cells that are blank only because their formula has no stored result.
	uncalculated map[position]bool
	// fractions holds what a workbook stores as numbers with a fraction. They have a decimal point
	// wherever it was made, which text that looks the same may not.
	fractions map[string]bool

	// cellCount and textBytes are held against the limits.
	cellCount, textBytes int
}

// position is a row from 1 and a column from 0.
type position struct{ row, column int }

type line struct {
	number int
	cells  []string
}

// cell returns "" past the end of a short line.
func (l line) cell(column int) string {
	if column < len(l.cells) {
		return l.cells[column]
	}
	return ""
}

// add takes over cells, and refuses them once the grid is past a limit.
func (g *grid) add(number int, cells []string) error {
	last := -1
	for i, cell := range cells {
		if err := g.countCell(cell); err != nil {
			return err
		}
		if cells[i] = cleanCell(cell); cells[i] != "" {
			last = i
		}
	}
	switch {
	case last < 0:
		return nil
	case last >= MaxColumns:
		return tooLarge("row %d has more than the limit of %d columns", number, MaxColumns)
	case len(g.lines) > MaxRows:
		return tooLarge("the sheet has more than the limit of %d rows", MaxRows)
	}
	g.lines = append(g.lines, line{number, slices.Clip(cells)})
	return nil
}

func (g *grid) countCell(cell string) error {
	g.cellCount++
	g.textBytes += len(cell)
	if g.cellCount > MaxCells {
		return errTooManyCells
	}
	if g.textBytes > MaxBytes {
		return tooLarge("the sheet's cells hold more than the limit of %d MiB of text", MaxBytes>>20)
	}
	return nil
}

var errTooManyCells = tooLarge("the sheet has more than the limit of %d cells", MaxCells)

// cleanCell drops what cannot be seen around a cell's text, and composes accents, so that cells which
// look the same are the same.
func cleanCell(cell string) string {
	return norm.NFC.String(strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\u200b\u200e\u200f\u2060\ufeff", r)
	}))
}

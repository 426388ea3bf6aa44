package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/sheet"
)

// check holds for any file: it is refused in words, or it is imported and a second import changes nothing.
func check(t *testing.T, file string) {
	for _, kind := range sheet.Kinds {
		w := newWorkspace(t)
		imp, err := w.read(kind, file)
		if err == nil {
			_, err = w.try(imp.Command)
			err = imp.Locate(err)
		}
		if err != nil {
			require.Contains(t, []engine.Code{engine.Invalid, engine.TooLarge}, engine.CodeOf(err), err)
			continue
		}
		w.board.Flush()
		w.unchangedBy(kind, file)
	}
}

func FuzzCSV(f *testing.F) {
	f.Add(cleanPeople)
	f.Add(cleanTickets)
	f.Add("Week 9\nperson;date or days;from;to;attendance;until\nasha;Mon-Fri;9 PM;5.30;;\nben;13/3/2027;off;;leave;14 Mar 27\nben;46460;0900;24:00;p;")
	f.Fuzz(check)
}

// FuzzTab varies a tab's XML, since a changed archive would only fail its checksum.
func FuzzTab(f *testing.F) {
	b := newBook(f, []any{"id", "name", "person", "date", "attendance", formatted{"present", 14}})
	f.Add(`<row r="1"><c r="A1" t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row r="3"><c r="A3" s="1"><v>46460.5</v></c>` +
		`<c r="B3" t="inlineStr"><is><t>Zoë</t></is></c></row><row><c t="str"><f>A3</f><v>x</v></c></row><mergeCell ref="B3:B4"/>`)
	f.Fuzz(func(t *testing.T, rows string) { check(t, book{t, b.File}.with(tabOf(rows))) })
}

package sheet_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/sheet"
)

func TestOversizedAndSelfExpandingSheetsAreRefusedInBoundedMemory(t *testing.T) {
	w, b, many := newWorkspace(t), newBook(t, []any{"id"}), strings.Repeat
	repeating := func(shared string, rows int) string {
		parts := tabOf(many("<row>"+many(`<c t="s"><v>0</v></c>`, 200)+"</row>", rows))
		parts["xl/sharedStrings.xml"] = `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si>` + shared + "</si></sst>"
		return b.with(parts)
	}
	for name, file := range map[string]func() string{
		"a long file":       func() string { return many("x", sheet.MaxBytes+1) },
		"many rows":         func() string { return "id\n" + many("x\n", sheet.MaxRows+1) },
		"many columns":      func() string { return "id,name\nx" + many(",x", sheet.MaxColumns) },
		"many empty cells":  func() string { return "id,name\n" + many(",", 8<<20) },
		"a zip bomb":        func() string { return b.with(tabOf(many(" ", 65<<20))) },
		"many tags":         func() string { return b.with(tabOf(many("<c/>", 7_000_000))) },
		"many styles":       func() string { return b.with(map[string]string{"xl/styles.xml": many("<xf/>", 2_000_000)}) },
		"a far cell":        func() string { return b.with(tabOf(many(`<row><c r="XFD1"><v>1</v></c></row>`, 50_000))) },
		"far empty cells":   func() string { return b.with(tabOf(many(`<row><c r="XFD1"><f/></c></row>`, 50_000))) },
		"a repeated string": func() string { return repeating("<r><t>"+many("x", 100<<10)+"</t></r>", 100) },
		"a huge string":     func() string { return repeating("<t>"+many("x", 8<<20)+"</t>", 1) },
		"a string of runs":  func() string { return repeating(many("<r/>", 20_000), 100) },
	} {
		text := file()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := w.read(sheet.People, text)
		runtime.ReadMemStats(&after)
		assert.Equal(t, engine.TooLarge, engine.CodeOf(err), "%s: %.200v", name, err)
		assert.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(256), "MiB allocated in all for %s", name)
	}
}

func TestOnlyTheFirstProblemsAreListed(t *testing.T) {
	_, err := newWorkspace(t).read(sheet.Roster, "person,days,from,to\n"+strings.Repeat("nobody,mon,09:00,17:00\n", 1000))
	var problems *sheet.Problems
	require.ErrorAs(t, err, &problems)
	assert.Len(t, problems.List, 200)
	assert.Equal(t, 800, problems.More)
}

func TestMoreTicketsThanABatchOrPeopleThanAWorkspaceAreRefused(t *testing.T) {
	ids := func(rows int) string {
		var file strings.Builder
		file.WriteString("id\n")
		for i := range rows {
			file.WriteString(strconv.Itoa(i) + "\n")
		}
		return file.String()
	}
	w := newWorkspace(t)
	assert.Equal(t, "row 10002: one import takes at most 10000 tickets; split the sheet here", w.command(sheet.Tickets, ids(engine.MaxBatch+1)))
	assert.Equal(t, "row 50002: a workspace holds at most 50000 people, and the sheet goes on past that here", w.command(sheet.People, ids(engine.MaxPeople+1)))
}

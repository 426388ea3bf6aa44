package sheet_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/sheet"
)

func (w workspace) tables() []sheet.Table {
	file := w.board.Export()
	tickets := []engine.Item{w.ticket("007"), w.ticket("acme/app#12"), w.ticket("i1")}
	return []sheet.Table{sheet.OfPeople(file), sheet.OfRoster(file), sheet.OfTickets(file, tickets)}
}

func busyWorkspace(t *testing.T) workspace {
	w := newWorkspace(t)
	w.load(sheet.People, cleanPeople)
	w.load(sheet.Tickets, cleanTickets)
	var file engine.Workspace
	require.NoError(t, engine.Decode([]byte(`{"people": [
		{"id": "-x", "name": "=HYPERLINK(\"http://example.com\")", "groups": ["Sales, Europe", "support"], "roles": ["lead", "c"], "active": false},
		{"id": "0042", "name": "'=already", "shifts": [{"days": ["mon", "wed"], "from": "22:00", "to": "06:00"}, {"date": "2027-03-06", "from": "09:00", "to": "05:00"}],
		 "leave": [{"from": "2027-06-02"}, {"from": "2027-07-01", "to": "2027-07-09"}], "attendance": {"2027-03-06": "absent"}},
		{"id": "total", "name": "-"}, {"id": "zz", "roles": ["_x0041_"]}]}`), &file))
	w.run(engine.Apply{File: file})
	return w
}

func TestAnExportImportsUnchanged(t *testing.T) {
	for format, write := range map[string]func(sheet.Table, *strings.Builder) error{
		"csv":  func(table sheet.Table, file *strings.Builder) error { return table.WriteCSV(file) },
		"xlsx": func(table sheet.Table, file *strings.Builder) error { return table.WriteXLSX(file) },
	} {
		t.Run(format, func(t *testing.T) {
			source, fresh := busyWorkspace(t), newWorkspace(t)
			for _, table := range source.tables() {
				var file strings.Builder
				require.NoError(t, write(table, &file))
				source.unchangedBy(table.Kind, file.String())
				fresh.load(table.Kind, file.String())
			}
			assert.Equal(t, source.tables(), fresh.tables())
		})
	}
}

func TestNoCellOfAnExportedCSVIsAFormula(t *testing.T) {
	for _, table := range busyWorkspace(t).tables() {
		var file strings.Builder
		require.NoError(t, table.WriteCSV(&file))
		rows, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
		require.NoError(t, err)
		for _, cells := range rows {
			for _, cell := range cells {
				if cell != "-1234.5" {
					assert.NotRegexp(t, `^\s*[=+\-@]`, cell)
				}
			}
		}
	}
}

package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	peopleSheet  = "ID;Name;Groups;Language\nzoe;Zoë;Support;English, Hindi\n"
	rosterSheet  = "person,date,from,to\nZoë,03/04/2027,9:00 PM,5:00 AM\n"
	ticketsSheet = "id,title,group,amount\nt1,=1+1,support,12.5\nt2,Refund,billing,\n"
)

func TestASupervisorImportsAndExportsSheets(t *testing.T) {
	sh := connected(t)
	t.Setenv("ALLOT_KEY", strings.TrimSpace(sh.ok("key create --role supervisor")))

	sh.fed(peopleSheet).says("import people - --dry-run", "added person zoe Dry run")
	sh.fails("person show zoe", 4, "zoe")
	sh.fed(peopleSheet).says("import people -", "Made 1 change")
	sh.fed(peopleSheet).says("import people -", "No changes.")

	sh.fed(rosterSheet).fails("import roster -", 3, `row 2, column date: "03/04/2027" could be 3 April 2027 or 4 March 2027`)
	sh.fed(rosterSheet).says("import roster - --dates day-first", "changed person zoe")
	sh.says("export roster", "zoe,2027-04-03,,21:00,05:00")

	sh.fed(ticketsSheet).says("import tickets - --dry-run", "Dry run: it would import 2 tickets")
	sh.fails("ticket show t1", 4, "t1")
	sh.fed(ticketsSheet).says("import tickets -", "Imported 2 tickets")
	sh.says("export tickets", "t1,request,'=1+1,")

	timeline := sh.ok("timeline t1 --json")
	for _, name := range []string{"people.xlsx", "roster.XLSX", "people.csv", "roster.csv", "tickets.xlsx", "tickets.csv"} {
		kind, _, _ := strings.Cut(name, ".")
		path := filepath.Join(t.TempDir(), name)
		sh.ok("export "+kind, path)
		if out := sh.ok("import "+kind, path); kind != "tickets" {
			require.Equal(t, "No changes.\n", out)
		}
	}
	require.Equal(t, timeline, sh.ok("timeline t1 --json"))
}

func TestAnImportNamesEveryRowThatTheServerRefuses(t *testing.T) {
	sh := connected(t)
	long := strings.Repeat("x", 201)
	_, stderr, code := sh.fed("ID,group\nt1,support\n" + long + "a,support\n" + long + "b,support\n").run("import tickets -")
	require.Equal(t, 3, code)
	require.Regexp(t, "nothing was imported.*\nrow 3, column ID: .*\nrow 4, column ID: ", stderr)
	sh.fails("ticket show t1", 4, "t1")
}

package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/sheet"
)

const cleanPeople = `id,name,email,groups,roles,max_active,timezone,language
zoe,Zoë Müller,zoe@example.com,"support,tier-2",writer,8,America/New_York,"english,français"
li,李明,,tier-2,,,,hindi
`

func TestPeopleAreAddedWithAllTheirColumns(t *testing.T) {
	w := newWorkspace(t)
	assert.Equal(t, 2, w.load(sheet.People, cleanPeople).Rows)
	assert.Equal(t, engine.Profile{
		ID: "zoe", Name: "Zoë Müller", Email: "zoe@example.com", Groups: []string{"support", "tier-2"}, Roles: []string{"writer"},
		Skills: map[string][]string{"language": {"english", "français"}}, MaxActive: 8, Timezone: "America/New_York",
		Presence: engine.Offline, Active: true,
	}, w.person("zoe"))
	assert.Equal(t, "李明", w.person("li").Name)
}

func TestAFileAsPeopleSaveItReadsAsACleanOne(t *testing.T) {
	w := newWorkspace(t)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanPeople) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanPeople)
	require.NoError(t, err)
	separated := func(by string) string { return swap("t,t", "t,t", "h,f", "h,f", ",", by) }

	for name, file := range map[string]string{
		"semicolons":        "sep=;\n" + strings.ReplaceAll(separated(";"), `"`, ""),
		"tabs":              separated("\t"),
		"byte-order mark":   "\ufeff" + cleanPeople,
		"UTF-16":            utf16,
		"Windows line ends": swap("\n", "\r\n"),
		"Mac line ends":     swap("\n", "\r"),
		"title":             "Team; the \"new\" one\nExported:,1 Mar\n\n" + cleanPeople,
		"empty rows":        swap("\n", "\n,,,\n  \n"),
		"trailing commas":   swap("\n", ",\n"),
		"spaces":            swap(",", ", ", "\n", "\u00a0\n"),
		"headings":          swap("id,", "ID ,", "email,", "E-mail (work),", "max_active", "Max Active", "timezone", "Time Zone"),
		"spellings":         swap("support,tier-2", "SUPPORT; Tier 2", "America/New_York", "america/new york", ",8,", ",8.0,", "hindi", "Ｈindi"),
		"loose accents":     swap("ë", "e\u0308", "ç", "c\u0327"),
		"a repeated header": swap("\nli,", "\n"+strings.SplitN(cleanPeople, "\n", 2)[0]+"\nli,"),
		"another column":    swap("id,", "seat,id,", "\nzoe", "\n4,zoe", "\nli", "\n5,li"),
	} {
		assert.Equal(t, w.command(sheet.People, cleanPeople), w.command(sheet.People, file), name)
	}
}

func TestTextIsNeverGarbledSilently(t *testing.T) {
	w := newWorkspace(t)
	const latin = "id,name\nzoe,Zo\xeb\n"
	assert.Contains(t, w.command(sheet.People, latin), "row 2, column name: \"Zo\ufffd\" is not UTF-8 text")
	assert.Contains(t, w.command(sheet.People, "\ufeff"+latin), "is not UTF-8 text")
	w.load(sheet.People, latin, sheet.Options{Encoding: "windows-1252"})
	assert.Equal(t, "Zoë", w.person("zoe").Name)

	w.load(sheet.People, "id,name,groups\nzoe,Zoë \"Z\" Müller,\"Sales, Europe\"\n")
	assert.Equal(t, `Zoë "Z" Müller`, w.person("zoe").Name)
	assert.Equal(t, []string{"Sales, Europe"}, w.person("zoe").Groups)
}

func TestABlankKeepsAndADashClears(t *testing.T) {
	w := newWorkspace(t)
	imp := w.load(sheet.People, "id,name,groups,language\nASHA,,-,hindi\n")
	assert.Equal(t, []string{`Blank cells under "name" left the stored values as they are; a dash (-) clears one.`}, imp.Notes)
	asha := w.person("asha")
	assert.Equal(t, "Asha Rao", asha.Name)
	assert.Empty(t, asha.Groups)
	assert.Equal(t, map[string][]string{"genre": {"drama"}, "language": {"hindi"}}, asha.Skills)

	w.load(sheet.People, "id,genre\nasha,-\n")
	assert.Equal(t, map[string][]string{"language": {"hindi"}}, w.person("asha").Skills)
}

func TestEveryBadCellIsNamed(t *testing.T) {
	_, err := newWorkspace(t).read(sheet.People, `Our team

ID,Name,Email,Groups,Max Active,Timezone,Language
zoe,"Zoë
Müller",zoe@,supporr,0,Mars/Olympus,hindu

ZOE,#REF!,,,,,
,Nobody,,,,,
1.23457E+11,Rounded,,,,,
sam,Smith, Sam,,,,,
Exported on Monday
Total,,,,12,,
`)
	assert.Equal(t, engine.Invalid, engine.CodeOf(err))
	require.EqualError(t, err, `row 4, column Email: "zoe@" is not a mail address
row 4, column Groups: unknown group "supporr"; did you mean "support"?
row 4, column Max Active: "0" is not a whole number from 1
row 4, column Timezone: unknown time zone "Mars/Olympus"; use a name such as Asia/Kolkata or UTC
row 4, column Language: unknown option "hindu"; did you mean "hindi"?
row 6, column ID: "ZOE" is also in row 4
row 6, column Name: #REF! is a spreadsheet's error, not a value
row 7, column ID: it must have a value
row 8, column ID: 1.23457E+11 is a long number that a spreadsheet has rounded; format the column as text and enter it again
row 9: it has 8 cells, and the header has 7; put quotes around a cell that holds ','
row 10: "Exported on Monday" has no ',' in it, so it is not a row of the table; complete or remove it
row 11, column ID: "Total" looks like a row of totals; remove it`)
}

func TestAFileThatIsNoSheetSaysWhy(t *testing.T) {
	w := newWorkspace(t)
	for file, want := range map[string]string{
		"":                             "the sheet is empty",
		"id,name\n":                    "no rows under its header",
		"zoe,Zoë\n":                    `no header row has the column "id"`,
		"id,emial\nzoe,z@example.com":  `row 1: unknown column "emial"; did you mean "email"?`,
		"id,group,Groups\nzoe,,":       `"group" and "Groups" are the same column`,
		"id,name\nzoe,\"Zoë\nli,Li\n":  "row 2: a quoted cell is not closed",
		"id,name,roles\na,b\"c,\"d\ne": "row 2: a quoted cell is not closed",
		"i\x00d\x00":                   "not UTF-8 text",
		"\xd0\xcf\x11\xe0":             "an old .xls workbook",
		"PK\x03\x04 and no more":       "is not an xlsx workbook",
	} {
		assert.Contains(t, w.command(sheet.People, file), want)
	}
}

func TestTheEnginesRefusalIsPlacedInTheSheet(t *testing.T) {
	w := newWorkspace(t)
	imp, err := w.read(sheet.People, "Team\nID,Role\nzoe,writer\n\nli,"+strings.Repeat("x", 101))
	require.NoError(t, err)
	_, err = w.try(imp.Command)
	require.ErrorContains(t, imp.Locate(err), "row 5, column Role: is 101 bytes long")
	_, err = w.board.Person("zoe")
	require.Error(t, err, "it is all or nothing")
}

func TestCapsShareDeputyAndCalendar(t *testing.T) {
	w := newWorkspace(t)
	w.load(sheet.People, "id;name;caps;share;deputy;calendar\nben;;Support: 4;50%;Zoë Li;Office\nzoe;Zoë Li;;1,5;asha@example.com;")
	w.unchangedBy(sheet.People, "id,caps,share\nben,,")
	ben, zoe := w.person("ben"), w.person("zoe")
	assert.Equal(t, []any{map[string]int{"support": 4}, 0.5, "zoe", "office", 1.5, "asha"}, []any{ben.Caps, ben.Share, ben.Deputy, ben.Calendar, zoe.Share, zoe.Deputy})

	w.load(sheet.People, "id,caps,share,deputy,calendar\nben,-,-,-,-")
	assert.Equal(t, newWorkspace(t).person("ben"), w.person("ben"))
	assert.Equal(t, `row 2, column caps: "3" is not a list of rules with their caps, such as chat=2, email=5
row 2, column share: "0" is not a share from 0.01 to 100, such as 0.5 or 50%
row 3, column caps: unknown rule "sopport"; did you mean "support"?`, w.command(sheet.People, "id,caps,share\nben,3,0\nzoe,sopport=1,"))
}

package cli_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/api/apitest"
)

const desk = `
groups: [support, billing]
types: [{id: request, statuses: [new, done], done: [done], fields: [{id: labels, kind: tags}, {id: customer, kind: text}]}]
calendars: [{id: office}]
people: [{id: asha, groups: [support]}, {id: ben, groups: [support]}]
rules:
  - {id: vip, type: request, groups: [support], statuses: [new], when: {labels: vip}, pull: true}
  - {id: rest, type: request, groups: [support], statuses: [new], unless: {labels: vip}}
slas: [{id: reply, type: request, within: 1h}]`

func atTheDesk(t *testing.T) shell {
	sh := connected(t)
	sh.fed(desk).ok("apply - --prune")
	return sh
}

func TestNextAndTransfer(t *testing.T) {
	sh := atTheDesk(t)
	item := sh.item("ticket create t1 --type request --group support --field labels=VIP,refund --field customer=Rao,Asha")
	require.Equal(t, []any{[]any{"VIP", "refund"}, "Rao,Asha"}, []any{item.Fields["labels"], item.Fields["customer"]})
	sh.fails("next", 3, "belongs to no person")

	t.Setenv("ALLOT_KEY", strings.TrimSpace(sh.ok("key create --role member --person asha")))
	sh.says("next", "t1 is assigned to asha.")
	sh.says("next", "There is nothing that asha can take now.")
	require.Equal(t, "null\n", sh.ok("next --json"))
	sh.fails("transfer t1 --to=", 2, "leave the flag out")
	sh.fails("transfer t1 ben --group billing", 2, "only one of")
	sh.says("transfer t1 ben --note lunch", "t1 is assigned to ben.")

	t.Setenv("ALLOT_KEY", apitest.RootKey)
	sh.fails("transfer t1 --person asha", 5, "not held by asha")
	sh.says("transfer t1 --to asha", "t1 is assigned to asha.")
	sh.says("transfer t1", "t1 has no holder")
	sh.says("next ben", "t1 is assigned to ben.")
	require.EqualValues(t, "billing", sh.item("transfer t1 --group billing").Group)
}

func TestDueTimes(t *testing.T) {
	sh := atTheDesk(t)
	sh.says("due", "No item has an SLA running.")
	sh.says("ticket create t1 --type request --group support", "t1 is assigned to asha. It is due in ")
	sh.says("ticket create t2 --type request --created-at "+time.Now().Add(-73*time.Hour).Format(time.RFC3339), "It was due 3d ago. Missed: reply.")
	require.Regexp(t, `FOR +DUE +MISSED +TITLE\nt2 .* 3d ago +reply\nt1 .* in \w+ +-\n`, sh.ok("due"))
	sh.says("ticket show t2", "(3d ago) missed reply")
	sh.says("why t2", "reply running, missed")
	sh.says("why t1", "Rule vip does not cover it: only when labels")
	sh.fed(strings.Replace(desk, "slas: [{id: reply, type: request, within: 1h}]", "", 1)).says("apply - --prune", "removed sla reply")
}

func TestCapsAndLeaveChangeOneEntryAtATime(t *testing.T) {
	sh := atTheDesk(t)
	sh.ok("person add cy --cap vip=1 --share 0.5 --calendar office --leave 2031-06-02..2031-06-04")
	sh.ok("person update cy --cap rest=3")
	sh.says("person show cy", "calendar office share 0.5 caps.rest 3 caps.vip 1 leave 2031-06-02 to 2031-06-04")
	sh.ok("person update cy --cap VIP=")
	sh.says("__complete person update cy --cap v", "vip=")

	t.Setenv("ALLOT_KEY", strings.TrimSpace(sh.ok("key create --role member --person cy")))
	for range 2 {
		sh.ok("person update cy --deputy ben --leave 2031-3-17T13:00..17:00")
	}
	require.Regexp(t, `deputy +ben\n.*\n.*caps.rest +3\n.*2031-06-04\n +leave +2031-03-17T13:00 to 2031-03-17T17:00\n$`, sh.ok("person show cy"))
	sh.ok("person update cy --cancel-leave 2031-03-17")
	sh.fails("person update cy --cancel-leave 2031-03-17", 4, "cy has no leave that begins on 2031-03-17")
	sh.fails("person update cy --leave 2031-06-04..2031-06-02", 2, "before the first day")
	sh.fails("person update cy --share 2", 6, "supervisor")
	sh.ok("person update cy --leave=")
	require.NotContains(t, sh.ok("person show cy"), "leave")
}

func TestImportingICalendar(t *testing.T) {
	sh := atTheDesk(t).fed("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Holiday\nDTSTART:20311225\nDTEND:20311227\nEND:VEVENT\nEND:VCALENDAR\n")
	sh.says("import holidays office - --dry-run", "holiday 2031-12-25 to 2031-12-26 changed calendar office Dry run")
	sh.says("import holidays office -", "Made 1 change")
	sh.says("import holidays office -", "No changes.")
	sh.says("__complete import holidays o", "office")
	sh.fails("import roster -", 3, `event 1, "Holiday" on 2031-12-25: it names no known person`)
	sh.ok("import roster - --person ben")
	sh.says("person show ben", "leave 2031-12-25 to 2031-12-26")
}

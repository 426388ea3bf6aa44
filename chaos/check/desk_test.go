package check_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/chaos/check"
)

// deskStory is another honest log. Triage makes t1 pressing, and Asha lets it breach, so it goes to her deputy, who
// passes it to Ben. Once he has wrapped it up he gets t4, which is due before t3, and loses it by being absent.
// Asha pulls t5 and sends it to another group.
const deskStory = `
"kind":"applied","workspace":{DESK}
"kind":"person","person":"lead","profile":{"email":"lead@example.com"}
"kind":"person","person":"asha","profile":{"email":"asha@example.com","groups":["east","inbox"],"calendar":"office","deputy":"cara"}
"kind":"person","person":"ben","profile":{"groups":["east"],"shifts":[{"days":["mon"],"from":"00:00","to":"08:00","starting":"2027-02-17","every":2}]}
"kind":"person","person":"cara","profile":{"groups":["east"],"calendar":"always"}

"kind":"created","ticket":"t1","changes":{"title":"d1","type":"request","status":"new","fields":{"labels":["VIP"],"author":"dev"}}
"kind":"updated","ticket":"t1","how":"triage","changes":{"group":"east","priority":"high"}
"kind":"assigned","ticket":"t1","assignee":"asha","how":"auto","rule":"desk"

"kind":"notified","ticket":"t1","person":"asha"

"kind":"sla_warning","ticket":"t1","sla":"reply","due_at":"2027-03-01T00:00:05Z"

"kind":"sla_breached","ticket":"t1","sla":"reply","due_at":"2027-03-01T00:00:05Z"
"kind":"unassigned","ticket":"t1","previous":"asha","how":"reclaimed","sla":"reply"
"kind":"assigned","ticket":"t1","assignee":"cara","how":"auto","rule":"desk"

"kind":"notified","ticket":"t1","person":"lead","sla":"reply","how":"digest"

"kind":"assigned","ticket":"t1","assignee":"ben","previous":"cara","how":"transfer","note":"d2"

"kind":"person","person":"cara","profile":{"leave":[{"from":"2027-03-01T00:00","to":"2027-03-01T00:05"}]}
"kind":"created","ticket":"t2","changes":{"type":"request","group":"east","status":"new"}
"kind":"assigned","ticket":"t2","assignee":"asha","how":"auto","rule":"desk"
"kind":"created","ticket":"t3","changes":{"type":"request","group":"east","status":"new"}
"kind":"created","ticket":"t4","changes":{"type":"request","group":"east","status":"new","priority":"low"}

"kind":"updated","ticket":"t1","changes":{"status":"done"}
"kind":"closed","ticket":"t1","assignee":"ben"

"kind":"notified","ticket":"t2","person":"asha"

"kind":"assigned","ticket":"t4","assignee":"ben","how":"auto","rule":"desk"

"kind":"created","ticket":"t5","changes":{"type":"request","group":"inbox","status":"new"}
"kind":"created","ticket":"t6","changes":{"type":"request","group":"inbox","status":"new"}

"kind":"assigned","ticket":"t5","assignee":"asha","how":"pull","rule":"inbox"

"kind":"person","person":"ben","profile":{"attendance":{"2027-03-01":"absent"}}

"kind":"waiting","ticket":"t3"

"kind":"unassigned","ticket":"t4","previous":"ben","how":"reclaimed","rule":"desk","note":"ben was absent for 2s"

"kind":"unassigned","ticket":"t5","previous":"asha","how":"transfer","note":"d3"
"kind":"updated","ticket":"t5","how":"transfer","changes":{"group":"east"}

"kind":"waiting","ticket":"t6"`

const deskConfig = `"types":[{"id":"request","done":["done"],"parked":["pending"],` +
	`"triage":[{"when":{"labels":"vip"},"set":{"priority":"high"}},{"set":{"group":"east"}}]}],` +
	`"calendars":[{"id":"office","hours":[{"days":["mon"],"from":"00:00","to":"09:00"}]},{"id":"always"},` +
	`{"id":"later","hours":[{"days":["mon"],"from":"00:01","to":"09:00"}]}],` +
	`"rules":[{"id":"desk","type":"request","groups":["east"],"statuses":["new"],"unless":{"labels":"spam"},"exclude_fields":["author"],` +
	`"roster":"on-shift","max_active":1,"wrap_up":"2s","order":[{"by":"due_at"}],"notify_holder":true,"reclaim":{"absent":"2s"}},` +
	`{"id":"inbox","type":"request","groups":["inbox"],"statuses":["new"],"pull":true}],` +
	`"slas":[{"id":"reply","type":"request","when":{"priority":"high"},"within":"3s","warn":"1s","notify":["lead"],"reclaim":true},` +
	`{"id":"solve","type":"request","when":{"priority":"low"},"within":"1m"}]`

func honestDesk(t *testing.T, edits ...string) *check.Evidence {
	t.Helper()
	e := logOf(t, strings.Replace(deskStory, "DESK", deskConfig, 1), edits)
	e.Acks = []check.Ack{
		{Mark: "d2", Ticket: "t1", Effect: check.Sure, Door: "Temporal", Person: "ben"},
		{Mark: "d3", Ticket: "t5", Effect: check.Sure, Door: "HTTP", Group: "east"},
		{Mark: "d4", Effect: check.Pulls, Person: "asha", Told: check.Hold{Item: check.Ref{Ticket: "t5"}, Holder: "asha"}},
		{Mark: "d5", Effect: check.Pulls, Person: "ben"},
	}
	for i := range e.Acks {
		e.Acks[i].Outcome, e.Acks[i].Attempts = check.Accepted, 1
	}
	for _, id := range []string{"t2", "t3", "t4", "t5", "t6"} {
		e.Running = append(e.Running, check.Run{Workflow: "allot/default/ticket/" + id})
	}
	e.Mails = []check.Mail{
		{ID: "m1", To: "asha@example.com", Tickets: []string{"t1"}},
		{ID: "m2", To: "lead@example.com", Tickets: []string{"t1"}},
		{ID: "m3", To: "asha@example.com", Tickets: []string{"t2"}},
	}
	return e
}

func TestAnHonestDeskPassesAndItsFeaturesAreCounted(t *testing.T) {
	e, checker := honestDesk(t), new(check.Checker)
	require.NoError(t, checker.Check(e).Err())
	counts := checker.Counts(e)
	for _, feature := range []string{"triage", "pull", "SLA breach", "pick of a deputy", "transfer to a person through Temporal", "transfer to a group through HTTP"} {
		assert.Equal(t, 1, counts[feature], feature)
		assert.NotContains(t, counts.Missing(), feature)
	}
	assert.Contains(t, counts.Missing(), "transfer to a person through HTTP")
}

func TestCatchesFaultsPlantedInADesksLog(t *testing.T) {
	const (
		last     = `"kind":"waiting","ticket":"t6"`
		deputy   = `"deputy":"cara"`
		reclaim  = `"reclaim":{"absent":"2s"}`
		triage   = `"kind":"updated","ticket":"t1","how":"triage"`
		warning  = `"kind":"sla_warning","ticket":"t1","sla":"reply","due_at":"2027-03-01T00:00:05Z"`
		breach   = `"kind":"sla_breached","ticket":"t1","sla":"reply","due_at":"2027-03-01T00:00:05Z"`
		toldLead = `"kind":"notified","ticket":"t1","person":"lead"`
		toldAsha = `"kind":"notified","ticket":"t1","person":"asha"`
		transfer = `"assignee":"ben","previous":"cara"`
		absent   = `"note":"ben was absent for 2s"`
		parkT2   = `"kind":"updated","ticket":"t2","changes":{"status":"pending"}`
	)
	for name, fault := range map[string]struct {
		edits   []string
		promise check.Promise
		detail  string
	}{
		"past an unless":        {[]string{`["VIP"]`, `["VIP","Spam"]`}, check.Eligible, "does not stand"},
		"past a contains":       {[]string{`"unless"`, `"when":{"title":{"contains":["refund"]}},"unless"`}, check.Eligible, "does not stand"},
		"past a range":          {[]string{`"unless"`, `"when":[{"amount":{"min":5}}],"unless"`, `"author":"dev"`, `"amount":4`}, check.Eligible, "does not stand"},
		"past a blank":          {[]string{`"unless"`, `"when":{"author":null},"unless"`}, check.Eligible, "does not stand"},
		"to its author":         {[]string{`"dev"`, `"dev, Asha"`}, check.Eligible, "exclude_fields filter"},
		"on a holiday":          {[]string{`{"id":"office",`, `{"id":"office","holidays":[{"from":"2027-03-01","to":"2027-03-01"}],`}, check.Eligible, "holiday filter"},
		"before the opening":    {[]string{`"calendar":"office"`, `"calendar":"later"`}, check.Eligible, "opening hours filter"},
		"in the wrong week":     {[]string{`2027-02-17`, `2027-02-22`}, check.Eligible, "rota filter"},
		"before starting":       {[]string{`2027-02-17`, `2027-03-02`}, check.Eligible, "rota filter"},
		"after until":           {[]string{`"every":2`, `"until":"2027-02-28"`}, check.Eligible, "rota filter"},
		"on part-day leave":     {[]string{deputy, deputy + `,"leave":[{"from":"2027-02-28T23:00","to":"2027-03-01T00:01"}]`}, check.Eligible, "leave filter"},
		"after, while closed":   {[]string{`"pull":true`, `"pull":true,"after":"1s","calendar":"later"`}, check.Eligible, "does not stand"},
		"past a personal cap":   {[]string{deputy, deputy + `,"caps":{"inbox":1}`, `"group":"inbox"`, `"group":"inbox","weight":2`}, check.Eligible, "personal cap filter"},
		"a pull past a cap":     {[]string{deputy, deputy + `,"max_active":1`}, check.Eligible, "the cap filter of inbox"},
		"during wrap-up":        {[]string{`"wrap_up":"2s"`, `"wrap_up":"3s"`}, check.Eligible, "wrap-up filter"},
		"back after a breach":   {[]string{`"assignee":"cara"`, `"assignee":"asha"`}, check.Eligible, "taken back filter"},
		"back after a transfer": {[]string{last, parkT2 + "\n" + `"kind":"assigned","ticket":"t5","assignee":"asha","how":"auto","rule":"desk"`}, check.Eligible, "taken back filter"},
		"a transfer to outside": {[]string{transfer, `"assignee":"lead","previous":"cara"`}, check.Eligible, `transfers t1 to lead`},
		"a transfer past a bar": {[]string{transfer, `"assignee":"asha","previous":"cara"`}, check.Eligible, `["taken back"]`},
		"pushed, not pulled":    {[]string{`"how":"pull"`, `"how":"auto"`}, check.Eligible, "has pull: true"},
		"pulled, not pushed":    {[]string{`"how":"auto"`, `"how":"pull"`}, check.Eligible, "has pull: false"},

		"a higher cap unused":     {[]string{deputy, deputy + `,"caps":{"desk":2}`}, check.Settled, "t3 waits though asha"},
		"parked work counted":     {[]string{deputy, deputy + `,"max_active":1`, last, parkT2}, check.Settled, "t3 waits though asha"},
		"a wrap-up too long":      {[]string{`"wrap_up":"2s"`, `"wrap_up":"1s"`}, check.Settled, "waits though ben"},
		"leave that is yet to be": {[]string{`"from":"2027-03-01T00:00"`, `"from":"2027-03-01T00:01"`}, check.Settled, "waits though cara"},
		"a pull of the second":    {[]string{`"ticket":"t5","assignee"`, `"ticket":"t6","assignee"`}, check.InOrder, "t5 comes first"},
		"later due first":         {[]string{`"ticket":"t4","assignee"`, `"ticket":"t3","assignee"`}, check.InOrder, "t4 comes first"},
		"the deputy passed over":  {[]string{deputy, `"deputy":"ben"`}, check.Chosen, "the deputy ben"},
		"a share ignored": {[]string{
			`"max_active":1`, `"max_active":3`, `"shifts"`, `"share":2,"shifts"`,
			`"kind":"created","ticket":"t4"`, `"kind":"assigned","ticket":"t3","assignee":"asha","how":"auto","rule":"desk"` + "\n" + `"kind":"created","ticket":"t4"`,
		}, check.Chosen, "ben has less"},

		"triage overwrites":      {[]string{`"title":"d1"`, `"title":"d1","priority":"low"`}, check.Triaged, "only these blanks"},
		"triage past its when":   {[]string{`["VIP"]`, `["other"]`}, check.Triaged, "only these blanks"},
		"triage of a sorted one": {[]string{last, `"kind":"updated","ticket":"t6","how":"triage","changes":{"group":"east"}`}, check.Triaged, "only these blanks"},
		"no triage":              {[]string{triage, `"kind":"waiting","ticket":"t1"`}, check.Triaged, "has not set"},

		"a second warning":      {[]string{warning, warning + "\n" + warning}, check.Timed, "had that already"},
		"a second breach":       {[]string{toldLead, breach + "\n" + toldLead}, check.Timed, "had that already"},
		"an early warning":      {[]string{`"warn":"1s"`, `"warn":"500ms"`}, check.Timed, "sla_warning of t1 under reply, which is not due"},
		"an early breach":       {[]string{warning, breach}, check.Timed, "sla_breached of t1 under reply, which is not due"},
		"a breach while closed": {[]string{`"within":"3s"`, `"within":"3s","calendar":"later"`}, check.Timed, "sla_breached of t1 under reply, which is not due"},
		"a pause ignored": {[]string{
			toldAsha, `"kind":"updated","ticket":"t1","changes":{"priority":"low"}`, warning, `"kind":"updated","ticket":"t1","changes":{"priority":"high"}`,
		}, check.Timed, "sla_breached of t1 under reply, which is not due"},
		"a wrong due time":    {[]string{`00:00:05Z`, `00:00:06Z`}, check.Timed, "and not at"},
		"no warning":          {[]string{warning, `"kind":"waiting","ticket":"t1"`}, check.Timed, "lacks its sla_warning"},
		"no breach":           {[]string{`"within":"1m"`, `"within":"5s"`}, check.Timed, "t4 lacks its sla_breached"},
		"created_at ignored":  {[]string{`"status":"new","priority":"low"`, `"status":"new","priority":"low","created_at":"2027-02-28T00:00:00Z"`}, check.Timed, "t4 lacks"},
		"a due field ignored": {[]string{`"when":{"priority":"low"},"within":"1m"`, `"due":"by"`, `"author":"dev"`, `"by":"2027-03-01T00:00:03Z"`}, check.Timed, "under solve"},

		"taken by an SLA that may not": {[]string{`,"reclaim":true`, ``}, check.Reclaimed, "too soon or without cause"},
		"kept after a breach":          {[]string{`"kind":"unassigned","ticket":"t1"`, `"kind":"waiting","ticket":"t1"`, `"kind":"assigned","ticket":"t1","assignee":"cara"`, `"kind":"waiting","ticket":"t1"`}, check.Reclaimed, "has not been taken back"},
		"taken by the wrong rule":      {[]string{`"rule":"desk",` + absent, `"rule":"inbox",` + absent}, check.Reclaimed, "not the first rule"},
		"taken though locked":          {[]string{`"kind":"waiting","ticket":"t3"`, `"kind":"updated","ticket":"t4","changes":{"locked":true}`}, check.Reclaimed, "not the first rule"},
		"absent too briefly":           {[]string{reclaim, `"reclaim":{"absent":"4s"}`}, check.Reclaimed, "too soon"},
		"unavailable too briefly":      {[]string{reclaim, `"reclaim":{"unavailable":"4s"}`, absent, `"note":"ben was unavailable"`}, check.Reclaimed, "too soon"},
		"untouched too briefly":        {[]string{reclaim, `"reclaim":{"untouched":"1m"}`, absent, `"note":"no update"`}, check.Reclaimed, "too soon"},
		"kept while absent":            {[]string{reclaim, `"reclaim":{"absent":"1s"}`}, check.Reclaimed, "t4 has not been taken back"},
		"kept while unavailable":       {[]string{reclaim, `"reclaim":{"unavailable":"1s"}`}, check.Reclaimed, "t4 has not been taken back"},
		"kept while untouched":         {[]string{reclaim, `"reclaim":{"untouched":"9s"}`}, check.Reclaimed, "t2 has not been taken back"},

		"a transfer done twice": {[]string{last, `"kind":"unassigned","ticket":"t2","previous":"asha","how":"transfer","note":"d3"`}, check.Once, "d3 took effect at each"},
		"a lost transfer":       {[]string{`,"note":"d2"`, ``}, check.Durable, "d2 on"},
		"a next done twice":     {[]string{last, `"kind":"assigned","ticket":"t6","assignee":"asha","how":"pull","rule":"inbox"`}, check.Once, "no next was answered"},
		"a holder never told":   {[]string{`"kind":"notified","ticket":"t2"`, `"kind":"waiting","ticket":"t2"`}, check.Mailed, "asha has not been told"},
		"a breach never mailed": {[]string{toldLead, `"kind":"waiting","ticket":"t1"`, `"status":"done"`, `"status":"new"`, `"kind":"closed"`, `"kind":"waiting"`}, check.Mailed, "lead has not been told"},
	} {
		t.Run(name, func(t *testing.T) { requireCaught(t, honestDesk(t, fault.edits...), fault.promise, fault.detail) })
	}
}

func TestCatchesFaultsPlantedAroundADesksLog(t *testing.T) {
	for name, fault := range map[string]struct {
		plant   func(*check.Evidence)
		promise check.Promise
		detail  string
	}{
		"a transfer to another person": {func(e *check.Evidence) { e.Acks[0].Person = "cara" }, check.Durable, "and it went to"},
		"a transfer to another group":  {func(e *check.Evidence) { e.Acks[1].Group = "west" }, check.Durable, "and it went to"},
		"a pull nobody asked for":      {func(e *check.Evidence) { e.Acks = e.Acks[:2] }, check.Once, "no next was answered"},
		"a lost pull":                  {func(e *check.Evidence) { e.Acks[3].Told.Item.Ticket = "t6" }, check.Durable, "ben pulled t6"},
		"no breach by the end":         {func(e *check.Evidence) { e.Quiet = e.Quiet.Add(time.Minute) }, check.Timed, "t4 has not breached"},
		"a lost mail to the holder":    {func(e *check.Evidence) { e.Mails = e.Mails[1:] }, check.Mailed, "asha was told of t1"},
		"a lost digest about an SLA":   {func(e *check.Evidence) { e.Mails = slices.Delete(e.Mails, 1, 2) }, check.Mailed, "lead was told of t1"},
	} {
		t.Run(name, func(t *testing.T) {
			e := honestDesk(t)
			fault.plant(e)
			requireCaught(t, e, fault.promise, fault.detail)
		})
	}
}

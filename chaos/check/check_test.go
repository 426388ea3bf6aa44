package check_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/chaos/check"
)

// story is an honest log: an event a line, and a blank line between commits, which are a second apart.
// Asha takes t1, then t3 since it is urgent; t2 waits and the lead hears of it. Then she translates,
// Ben accepts the review, and an agent gets a second review that only Ben, who is full, could do.
const story = `
"kind":"applied","workspace":{"agents":[{"id":"bot","max_active":1}],"rules":[RULES]}
"kind":"person","person":"lead","profile":{"email":"lead@example.com"}
"kind":"person","person":"ben","profile":{"roles":["editor"]}
"kind":"person","person":"asha","profile":{"groups":["east"],"roles":["editor"],"presence":"online","ready":true,ASHA}

"kind":"created","ticket":"t1","changes":{"title":"c1","type":"request","group":"east","status":"new","fields":{"language":"hindi"}}
"kind":"assigned","ticket":"t1","assignee":"asha","how":"auto","rule":"support"

"kind":"created","ticket":"t2","changes":{"title":"c2","type":"request","group":"east","status":"new"}

"kind":"notified","ticket":"t2","person":"lead","reason":"at_capacity"

"kind":"created","ticket":"t3","changes":{"title":"c3","type":"request","group":"east","status":"new","priority":"urgent"}

"kind":"updated","ticket":"t1","changes":{"title":"c4","status":"done"}
"kind":"closed","ticket":"t1","assignee":"asha"
"kind":"assigned","ticket":"t3","assignee":"asha","how":"auto","rule":"support"

"kind":"activated","ticket":"t3","stage":"translate:hindi","instance":1
"kind":"assigned","ticket":"t3","stage":"translate:hindi","instance":1,"assignee":"asha","how":"override","note":"c5"
"kind":"completed","ticket":"t3","stage":"translate:hindi","instance":1,"assignee":"asha"

"kind":"activated","ticket":"t3","stage":"review:hindi","instance":1
"kind":"offered","ticket":"t3","stage":"review:hindi","instance":1,"person":"ben","rule":"review"

"kind":"assigned","ticket":"t3","stage":"review:hindi","instance":1,"assignee":"ben","how":"auto","rule":"review"

"kind":"person","person":"asha","profile":{"roles":null}
"kind":"activated","ticket":"t3","stage":"review:tamil","instance":1
"kind":"assigned","ticket":"t3","stage":"review:tamil","instance":1,"agent":"bot","how":"fallback","rule":"review"

"kind":"refused","ticket":"t2"`

const (
	rules = `{"id":"support","type":"request","groups":["east"],"statuses":["new"],"max_active":1,"language":"language","min_level":2,` +
		`"roster":"on-shift","require_ready":true,"require_online":true,"pace":{"count":2,"per":"1m"},"order":[{"by":"priority"}],"notify":["lead"]},` +
		`{"id":"review","type":"request","stage":"review","role":"editor","not_holder_of":["translate"],"max_active":1,"offer":"1m","fallback":{"agent":"bot"}}`
	asha = `"skills":{"language":["hindi"]},"levels":{"language":{"hindi":2}},"timezone":"Asia/Kolkata","shifts":[{"days":["sun"],"from":"22:00","to":"06:00"}]`
)

// logOf returns evidence with only a story's log, in which each old text of the edits is replaced by the next.
func logOf(t *testing.T, text string, edits []string) *check.Evidence {
	t.Helper()
	text = strings.TrimSpace(text)
	for edit := range slices.Chunk(edits, 2) {
		require.Contains(t, text, edit[0])
		text = strings.Replace(text, edit[0], edit[1], 1)
	}
	now := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC) // half past five on a Monday morning for Asha
	e := new(check.Evidence)
	for commit := range strings.SplitSeq(text, "\n\n") {
		now = now.Add(time.Second)
		cause := int64(len(e.Log) + 1)
		for line := range strings.Lines(commit) {
			event := check.Event{Seq: int64(len(e.Log) + 1), Cause: cause, At: now}
			require.NoError(t, json.Unmarshal([]byte("{"+line+"}"), &event))
			e.Log = append(e.Log, event)
		}
	}
	e.Quiet = now
	return e
}

// honest returns the evidence of the story, with the edits.
func honest(t *testing.T, edits ...string) *check.Evidence {
	t.Helper()
	e := logOf(t, strings.NewReplacer("RULES", rules, "ASHA", asha).Replace(story), edits)
	e.ReadAt = int64(len(e.Log))
	e.Acks = []check.Ack{
		{Mark: "c1", Ticket: "t1", Effect: check.Sure, Version: 1, Told: check.Hold{Item: check.Ref{Ticket: "t1"}, Holder: "asha"}},
		{Mark: "c2", Ticket: "t2", Effect: check.Sure},
		{Mark: "c4", Ticket: "t1", Effect: check.Sure, Version: 5},
		{Mark: "late", Ticket: "t1", Effect: check.Sure, Version: 3},
		{Mark: "signal", Ticket: "t2", Effect: check.SureOrRefused},
		{Mark: "c5", Ticket: "t3", Effect: check.Maybe},
	}
	for i := range e.Acks {
		e.Acks[i].Outcome, e.Acks[i].Attempts = check.Accepted, 1
	}
	e.Seen = []check.Sighting{{Seq: 6, At: e.Log[5].At, Kind: e.Log[5].Kind}}
	e.Open = []check.Hold{
		{Item: check.Ref{Ticket: "t2"}},
		{Item: check.Ref{Ticket: "t3"}, Holder: "asha"},
		{Item: check.Ref{Ticket: "t3", Stage: "review:hindi", Instance: 1}, Holder: "ben"},
		{Item: check.Ref{Ticket: "t3", Stage: "review:tamil", Instance: 1}, Holder: "bot"},
	}
	for _, id := range []string{"ticket/t2", "ticket/t3", "stage/review:hindi/t3", "stage/review:tamil/t3", "clock"} {
		e.Running = append(e.Running, check.Run{Workflow: "allot/default/" + id})
	}
	e.Mails = []check.Mail{{ID: "m1", To: "lead@example.com", Tickets: []string{"t2"}}}
	return e
}

func requireCaught(t *testing.T, e *check.Evidence, promise check.Promise, detail string) {
	t.Helper()
	found := new(check.Checker).Check(e)
	caught := slices.ContainsFunc(found, func(v check.Violation) bool { return v.Promise == promise && strings.Contains(v.Detail, detail) })
	require.True(t, caught, "want [%s] with %q, got: %v", promise, detail, found.Err())
}

func TestAnHonestRunPasses(t *testing.T) {
	require.NoError(t, new(check.Checker).Check(honest(t)).Err())
}

func TestLaterEvidenceMakesGoodWhatWasPending(t *testing.T) {
	var checker check.Checker
	early := honest(t)
	early.Log, early.Open, early.Running, early.ReadAt = early.Log[:6], nil, nil, 0
	found := checker.Check(early)
	assert.NotEmpty(t, found)
	assert.False(t, found.Lasting(), found.Err())
	assert.NoError(t, checker.Check(honest(t)).Err())
}

func TestCatchesFaultsPlantedInTheLog(t *testing.T) {
	const (
		giveT3  = `"ticket":"t3","assignee":"asha","how":"auto"`
		refusal = `"kind":"refused","ticket":"t2"`
	)
	for name, fault := range map[string]struct {
		old, planted string
		promise      check.Promise
		detail       string
	}{
		"a second holder":           {refusal, `"kind":"assigned","ticket":"t3","assignee":"ben","how":"manual"`, check.Once, "while asha holds it"},
		"a stolen offer":            {`"assignee":"ben","how":"auto"`, `"assignee":"asha","how":"auto"`, check.Once, "on offer to ben"},
		"a repeat with an effect":   {refusal, `"kind":"updated","ticket":"t2","changes":{"title":"c2"}`, check.Once, "c2 took effect at each"},
		"a late version applied":    {refusal, `"kind":"updated","ticket":"t1","changes":{"title":"late"}`, check.Once, "after version 5"},
		"a stage opened twice":      {refusal, `"kind":"activated","ticket":"t3","stage":"review:hindi","instance":2`, check.Once, "which is open"},
		"past the rule's cap":       {refusal, `"kind":"assigned","ticket":"t2","assignee":"asha","how":"auto","rule":"support"`, check.Eligible, "cap filter"},
		"too heavy for the cap":     {`"priority":"urgent"`, `"priority":"urgent","weight":2`, check.Eligible, "cap filter"},
		"outside the group":         {`{"groups":["east"]`, `{"groups":["west"]`, check.Eligible, "group filter"},
		"outside the overflow":      {`"min_level"`, `"from_groups":["west"],"min_level"`, check.Eligible, "group filter"},
		"someone who has left":      {`"ready":true`, `"ready":true,"active":false`, check.Eligible, "group filter"},
		"someone excluded":          {`"min_level"`, `"exclude":["asha"],"min_level"`, check.Eligible, "exclusion filter"},
		"without the role":          {`{"roles":["editor"]}`, `{}`, check.Eligible, "role filter"},
		"without the language":      {`"language":"hindi"`, `"language":"tamil"`, check.Eligible, "language filter"},
		"below the level":           {`"language":"language","min_level":2`, `"skills":["language"],"min_level":3`, check.Eligible, "skill filter"},
		"reviewing their own work":  {`"person":"ben","rule"`, `"person":"asha","rule"`, check.Eligible, "four eyes filter"},
		"after the shift":           {`"to":"06:00"`, `"to":"05:30"`, check.Eligible, "roster filter"},
		"absent on the night":       {`"timezone"`, `"attendance":{"2027-02-28":"absent"},"timezone"`, check.Eligible, "roster filter"},
		"not ready":                 {`"ready":true`, `"ready":false`, check.Eligible, "ready filter"},
		"not online":                {`"presence":"online"`, `"presence":"away"`, check.Eligible, "online filter"},
		"past the pace":             {`"count":2`, `"count":1`, check.Eligible, "pace filter"},
		"a locked ticket":           {`"priority":"urgent"`, `"locked":true`, check.Eligible, "does not stand"},
		"before the rule's after":   {`"min_level"`, `"after":"1m","min_level"`, check.Eligible, "does not stand"},
		"an assignment, no offer":   {`"min_level"`, `"offer":"1m","min_level"`, check.Eligible, "has an offer"},
		"a fallback too early":      {`{"agent":"bot"}`, `{"agent":"bot","after":"1m"}`, check.Eligible, "is not due"},
		"a free slot left unused":   {`"max_active":1,"language"`, `"max_active":2,"language"`, check.Settled, "t2 waits though asha"},
		"an idle agent":             {`"min_level"`, `"agent":"bot","min_level"`, check.Settled, "its agent can take it"},
		"low before urgent":         {giveT3, strings.Replace(giveT3, "t3", "t2", 1), check.InOrder, "t3 comes first"},
		"new before old":            {`,"priority":"urgent"`, ``, check.InOrder, "t2 comes first"},
		"priority that is outworn":  {`{"by":"priority"}`, `{"by":"priority","worth":"100ms"}`, check.InOrder, "t2 comes first"},
		"an agent before a person":  {`{"roles":null}`, `{}`, check.InOrder, "though asha can take it"},
		"a change without an entry": {`"kind":"closed","ticket":"t1","assignee":"asha"`, `"kind":"closed","ticket":"t1","assignee":"ben"`, check.Recorded, "last entry named"},
		"an entry without a change": {refusal, `"kind":"unassigned","ticket":"t2"`, check.Recorded, "to the same"},
		"a broken chain of holders": {refusal, `"kind":"unassigned","ticket":"t3","previous":"ben"`, check.Recorded, "last entry named"},
		"a lost write":              {`"title":"c2",`, ``, check.Durable, "c2 on"},
		"a lost signal":             {refusal, `"kind":"waiting","ticket":"t2"`, check.Durable, "signal on"},
		"a mail never sent":         {`"kind":"notified"`, `"kind":"waiting"`, check.Mailed, "has not been told"},
	} {
		t.Run(name, func(t *testing.T) { requireCaught(t, honest(t, fault.old, fault.planted), fault.promise, fault.detail) })
	}
}

func TestCatchesFaultsPlantedAroundTheLog(t *testing.T) {
	for name, fault := range map[string]struct {
		plant   func(*check.Evidence)
		promise check.Promise
		detail  string
	}{
		"a refusal with an effect":    {func(e *check.Evidence) { e.Acks[1].Outcome = check.Refused }, check.Once, "yet took effect"},
		"a holder not on record":      {func(e *check.Evidence) { e.Open[1].Holder = "ben" }, check.Recorded, "by the log"},
		"an answer that was untrue":   {func(e *check.Evidence) { e.Acks[0].Told.Holder = "ben" }, check.Durable, "never says"},
		"a lost deletion":             {func(e *check.Evidence) { e.Acks[4].Effect = check.Deletes }, check.Durable, "not in the log"},
		"a gap in the log":            {func(e *check.Evidence) { e.Log = slices.Delete(e.Log, 7, 8) }, check.Durable, "follows event 7"},
		"an event rewritten":          {func(e *check.Evidence) { e.Seen[0].Kind = "waiting" }, check.Durable, "no longer says"},
		"a lost item":                 {func(e *check.Evidence) { e.Open = e.Open[1:] }, check.Durable, "does not show it"},
		"no workflow":                 {func(e *check.Evidence) { e.Running = e.Running[1:] }, check.Workflows, "has 0 running"},
		"a workflow left over":        {func(e *check.Evidence) { e.Running[4].Workflow = "allot/default/ticket/t1" }, check.Workflows, "is not open"},
		"a failed workflow":           {func(e *check.Evidence) { e.Failed = []string{"allot/default/clock"} }, check.Workflows, "failed"},
		"a mail that never arrived":   {func(e *check.Evidence) { e.Mails = nil }, check.Mailed, "no such mail"},
		"a command without an answer": {func(e *check.Evidence) { e.Acks[1].Outcome = check.Unanswered }, check.Answered, "no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			e := honest(t)
			fault.plant(e)
			requireCaught(t, e, fault.promise, fault.detail)
		})
	}
}

package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/tracker"
	"github.com/allot/allot/internal/tracker/github"
	"github.com/allot/allot/internal/tracker/github/githubtest"
	"github.com/allot/allot/protocol"
)

const hookSecret = "bench"

// emptyHookSignature is what a tracker sends with a webhook that has no body.
func emptyHookSignature() string {
	return "sha256=" + hex.EncodeToString(hmac.New(sha256.New, []byte(hookSecret)).Sum(nil))
}

// forge is the stand-in for GitHub, with a delay on each answer.
type forge struct {
	*githubtest.Server
	url string
	// polls counts the listings of what has changed, and calls all requests.
	delay, polls, calls atomic.Int64
	written             chan time.Time
}

func (b *bench) forge() *forge {
	f := &forge{Server: githubtest.New(), written: make(chan time.Time, 1000)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.calls.Add(1); r.URL.Query().Has("since") {
			f.polls.Add(1)
		}
		time.Sleep(time.Duration(f.delay.Load()))
		if f.ServeHTTP(w, r); r.Method == http.MethodPost {
			f.written <- time.Now()
		}
	}))
	b.later(server.Close)
	f.url = server.URL
	return f
}

// connect starts allot dev, and returns a workspace file for two people and some repositories.
func (b *bench) connect(poll time.Duration, projects ...*githubtest.Site) (*site, engine.Workspace) {
	c := projects[0].Connector()
	c.ID, c.SecretEnv, c.WebhookSecretEnv, c.Projects = "forge", "ALLOT_SECRET_FORGE", "ALLOT_SECRET_HOOK", nil
	c.Type, c.Group, c.Poll, c.Fields = "issue", "dev", engine.Duration(poll), map[string]string{"labels": "labels"}
	file := engine.Workspace{
		Groups: []string{"dev"}, Types: []engine.Type{{ID: "issue", Statuses: []string{"open", "closed"}, Done: []string{"closed"}}},
		Rules: []engine.Rule{{ID: "issues", Type: "issue", Groups: []string{"dev"}, Statuses: []string{"open"}, MaxActive: new(100)}},
	}
	for _, name := range []string{"asha", "ben"} {
		file.People = append(file.People, engine.Person{ID: name, Groups: engine.Set(file.Groups)})
	}
	for _, project := range projects {
		c.Projects = append(c.Projects, project.Connector().Projects[0])
		project.AddUser("asha", true)
		project.AddUser("ben", true)
	}
	file.Connectors = []engine.Connector{c}
	return b.launch("dev", harness.Options{Env: []string{c.SecretEnv + "=" + projects[0].Token(), c.WebhookSecretEnv + "=" + hookSecret}}), file
}

func (b *bench) awaitFirstRead(s *site, file engine.Workspace) {
	must(s.Client().Apply(b.ctx, file, client.ApplyOptions{}))
	b.await("the first read", func() bool { return !must(s.Client().Connectors(b.ctx)).Connectors[0].ReadAt.IsZero() })
}

func connector(b *bench) {
	for _, part := range []func(){
		func() { b.firstRead(1_000, 0) }, func() { b.firstRead(10_000, 0) }, func() { b.firstRead(10_000, 200*time.Millisecond) },
		b.idleConnector, b.connectorDelays,
	} {
		part()
		b.cleanUp()
	}
}

// firstRead compares the time until every issue is a ticket with that of only listing them.
func (b *bench) firstRead(size int, delay time.Duration) {
	f, issues := b.forge(), b.size(size)
	project := f.NewSite(f.url, failf)
	for i := range issues {
		project.SetDetails(project.Create(fmt.Sprint("Issue ", i)), githubtest.Details{Labels: []string{"bug"}, Body: strings.Repeat("Words. ", 100)})
	}
	s, file := b.connect(time.Hour, project)
	file.Connectors[0].Observe = true
	f.delay.Store(int64(delay))
	name := file.Connectors[0].Projects[0]
	adapter := must(github.New(file.Connectors[0], tracker.NewTransport(outbound.New(outbound.Loopback), project.Token())))
	alone := timed(func() {
		must(adapter.Check(b.ctx, name))
		for page := must(adapter.List(b.ctx, name, tracker.Query{})); page.Next != ""; {
			page = must(adapter.List(b.ctx, name, tracker.Query{Page: page.Next}))
		}
	})
	c := b.dial(s.workspace)
	whole := timed(func() {
		c.post("/v1/apply", file)
		b.await("the tickets", func() bool { return c.stats().Open == issues })
	})
	target := ""
	if delay > 0 {
		target = verdict("1.2x", ratio(whole, alone) <= 1.2)
	}
	b.row(connectors, fmt.Sprintf("A first read of %s issues, at %d ms a request", count(issues), delay.Milliseconds()),
		fmt.Sprintf("%s, which is %s the %s of only listing them", took(whole), times(ratio(whole, alone)), took(alone)), target)
}

// idleConnector counts the requests of a poll each second, and the heartbeats and events that reach Temporal.
func (b *bench) idleConnector() {
	f := b.forge()
	projects := []*githubtest.Site{f.NewSite(f.url, failf), f.NewSite(f.url, failf), f.NewSite(f.url, failf)}
	for i := range 900 {
		projects[i%3].Create("Imported in one second")
	}
	s, file := b.connect(time.Second, projects...)
	file.Connectors[0].Observe = true
	b.awaitFirstRead(s, file)
	b.sleep(8 * time.Second)

	temporal := b.temporal(s)
	beats, events := map[time.Time]bool{}, map[int64]bool{}
	polls, calls, began := f.polls.Load(), f.calls.Load(), time.Now()
	for until := began.Add(max(b.span(time.Minute), 35*time.Second)); time.Now().Before(until); b.sleep(200 * time.Millisecond) {
		run := must(temporal.DescribeWorkflowExecution(b.ctx, protocol.ConnectorsID(""), ""))
		beats[run.GetPendingActivities()[0].GetLastHeartbeatTime().AsTime()], events[run.GetWorkflowExecutionInfo().GetHistoryLength()] = true, true
	}
	perProject := func(requests int64) float64 {
		return float64(requests) / float64(len(projects)) / time.Since(began).Seconds()
	}
	each := perProject(f.polls.Load() - polls)
	b.row(connectors, "Requests for each project in an idle poll", fmt.Sprintf("%.2f, and %.2f with the full passes over 300 issues", each, perProject(f.calls.Load()-calls)),
		verdict("1", math.Round(each*10) == 10))
	all := slices.SortedFunc(maps.Keys(beats), time.Time.Compare)
	gap := all[len(all)-1].Sub(all[0]) / time.Duration(len(all)-1)
	b.row(connectors, "Temporal actions a day while idle",
		fmt.Sprintf("%s: a heartbeat every %s, and %d events", count(int(24*time.Hour/gap)), took(gap), len(events)-1), "")
}

// connectorDelays times each change until the tracker has the assignee that follows from it.
func (b *bench) connectorDelays() {
	const poll = 2 * time.Second
	f := b.forge()
	project := f.NewSite(f.url, failf)
	s, file := b.connect(poll, project)
	b.awaitFirstRead(s, file)
	f.delay.Store(int64(50 * time.Millisecond))
	measure := func(what string, allowed time.Duration, change func(i int)) {
		var all samples
		for i := range 20 {
			b.sleep(500*time.Millisecond + time.Duration(i)*poll/20) // so that they fall all over the time between two polls
			began := time.Now()
			change(i)
			select {
			case at := <-f.written:
				all = append(all, at.Sub(began))
			case <-time.After(time.Minute):
				failf("%s never reached the tracker", what)
			}
		}
		slices.Sort(all)
		b.row(connectors, what+", at 50 ms a request", fmt.Sprintf("p50 %s, and at most %s", took(all.p50()), took(all.p99())), verdict(took(allowed), all.p99() <= allowed))
	}
	var key string
	measure("From a new issue to its assignee, with polls 2 s apart", poll+time.Second, func(int) { key = project.Create("New") })
	holders := []string{"asha", "ben"}
	if project.Assignees(key)[0] == holders[0] {
		slices.Reverse(holders)
	}
	file.Connectors[0].Poll = engine.Duration(time.Hour)
	b.awaitFirstRead(s, file)
	measure("From an override to the tracker, between two polls", time.Second, func(i int) {
		must(s.Client().Do(b.ctx, engine.Override{Ref: engine.Ref{Ticket: "forge:" + key}, Assignee: holders[i%2]}))
	})
	measure("From a new issue's webhook to its assignee", time.Second, func(int) {
		project.Create("New")
		request := must(http.NewRequestWithContext(b.ctx, http.MethodPost, s.URL+"/v1/hooks/default/forge", nil))
		request.Header.Set("X-Hub-Signature-256", emptyHookSignature())
		answer, err := http.DefaultClient.Do(request)
		check(err)
		check(answer.Body.Close())
	})
}

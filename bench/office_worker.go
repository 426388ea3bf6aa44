package main

import (
	"fmt"

	"go.uber.org/zap"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/store"
)

// addWorker lets an office send the commands that have no HTTP route, as the activities of a second process would.
func (b *bench) addWorker(s *site, o *office) *office {
	st := must(store.Open(b.ctx, s.DatabaseURL))
	b.later(st.Close)
	dispatcher := dispatch.New(st, zap.NewNop(), nil)
	b.later(dispatcher.Close)
	o.send = func(command engine.Command) scheduler.Result {
		return must(dispatcher.Do(b.ctx, o.id, dispatch.Request{Command: command}))
	}
	return o
}

func (o *office) newestRef() engine.Ref { return engine.Ref{Ticket: officeTicket(o.made - 1)} }

func (o *office) look() *scheduler.Work { return o.send(scheduler.Look{Ref: o.newestRef()}).Work }

func (o *office) bringIssue(connector string, number int) {
	project := "acme/" + connector
	ticket := engine.Ticket{ID: fmt.Sprint(connector, ":", project, "#", number), Type: engine.Set("request"), Group: engine.Set("side")}
	issue := scheduler.Sighting{Ticket: ticket, Link: &scheduler.Link{Connector: connector, Project: project}}
	if refused := o.send(scheduler.Sync{Connector: connector, Issues: []scheduler.Sighting{issue}}).Refused; len(refused) > 0 {
		failf("an issue was refused: %s", refused[0].Message)
	}
}

// mailing records a mail as sent. Each goes to a new person, since one who gets many gets a digest.
var mailing = chore{
	name: "record a mail",
	prepare: func(o *office, i int) {
		id, groups := fmt.Sprint("reader", i), []string{"readers"}
		o.apply(engine.Workspace{
			Groups: groups, People: []engine.Person{{ID: id, Email: engine.Set(id + "@example.com"), Groups: engine.Set(groups)}},
			Rules: []engine.Rule{{ID: "readers", Type: "request", Groups: groups, Statuses: []string{"new"}, MaxActive: new(1), NotifyHolder: true}},
		})
		o.post("/v1/tickets", engine.Ticket{ID: id, Type: engine.Set("request"), Group: engine.Set("readers")})
		o.mail = o.send(scheduler.Look{Ref: engine.Ref{Ticket: id}}).Work.Mails[0]
	},
	do: func(o *office, _ int) { o.send(scheduler.Mailed{Ref: engine.Ref{Ticket: o.mail.To}, ID: o.mail.ID}) },
}

// workerChores come last in a mix, since a second process makes the first one read before it decides.
var workerChores = []chore{
	{name: "a workflow reads its ticket", do: func(o *office, _ int) { o.look() }},
	{name: "a tick of the clock", do: func(o *office, _ int) { o.send(scheduler.Tick{}) }},
	{
		name:    "an agent hands a ticket back",
		prepare: func(o *office, _ int) { o.send(engine.Override{Ref: o.newestRef(), Agent: "bot"}) },
		do: func(o *office, _ int) {
			work := o.look()
			o.send(engine.Answer{Ref: work.Item.Ref(), Call: work.Call.ID, HandBack: "not for me"})
		},
	},
	{name: "record a refused signal", do: func(o *office, _ int) { o.send(scheduler.Refuse{Ref: o.newestRef(), Note: "no such person"}) }},
	{
		name:    "a pipeline leaves its stage",
		prepare: func(o *office, _ int) { o.post(o.newest()+"/stages/check/activate", struct{}{}) },
		do: func(o *office, _ int) {
			o.send(scheduler.Leave{Ref: engine.Ref{Ticket: o.newestRef().Ticket, Stage: "check"}, Waiter: "pipeline"})
		},
	},
	{name: "a pipeline closes its ticket", do: func(o *office, _ int) {
		o.send(scheduler.Close{Ref: engine.Ref{Ticket: officeTicket(o.oldest)}})
		o.oldest++
	}},
	mailing,
	{name: "a connector brings an issue", do: func(o *office, i int) { o.bringIssue("forge", i) }},
	{
		name: "remove a connector that has a ticket",
		prepare: func(o *office, i int) {
			o.bringIssue(fmt.Sprint("connector", i), 1)
			o.get("/v1/unrouted?limit=1") // so that the first process has caught up
		},
		do: removing("", "connectors", "connector").do,
	},
	{name: "catch up with another process's new rule", prepare: reorderingSide.do, do: func(o *office, _ int) { o.look() }},
}

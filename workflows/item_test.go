package workflows_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
)

func TestATicketIsAssignedAtOnceAndEndsWhenDone(t *testing.T) {
	s := newSuite(t)
	s.at(time.Minute, func() { require.EqualValues(t, "asha", s.state().Assignee) })
	s.signal(time.Hour, protocol.StatusChanged, resolved)
	item := s.mustRun(protocol.Start{Ticket: request("t1")})
	require.Equal(t, "resolved", item.Status)
	require.False(t, item.Open)
	require.Empty(t, s.Mails())
}

func TestAWaitingTicketIsMailedAboutAndGetsTheFreedSlot(t *testing.T) {
	s := newSuite(t)
	s.must(engine.Create{Ticket: request("t0")})
	awaited := s.update(time.Minute, protocol.AwaitAssignment, "null")
	s.at(2*time.Hour, func() { s.must(engine.Delete{Ticket: "t0"}) })
	s.signal(3*time.Hour, protocol.StatusChanged, resolved)
	s.mustRun(protocol.Start{Ticket: request("t1")})

	require.NoError(t, awaited.err)
	require.EqualValues(t, "asha", awaited.item.Assignee)
	require.Equal(t, 2*time.Hour, awaited.after)
	require.Len(t, s.Mails(), 1)
	require.Equal(t, 30*time.Minute, s.Mails()[0].At.Sub(monday))
	require.Len(t, s.Events(engine.EventNotified), 1)
}

func TestPresenceHandsOutWorkUnlessItIsOld(t *testing.T) {
	s := newSuite(t)
	s.must(engine.Create{Ticket: request("t0")})
	s.signal(1*time.Minute, protocol.PresenceChanged, `{"person": "ben", "presence": "away", "at": "2027-03-01T09:01:00Z"}`)
	s.signal(2*time.Minute, protocol.PresenceChanged, `{"person": "ben", "presence": "online", "at": "2027-03-01T09:00:30Z"}`)
	s.at(3*time.Minute, func() { require.Equal(t, engine.ReasonAtCapacity, s.state().Reason) })
	s.signal(4*time.Minute, protocol.PresenceChanged, `{"person": "Ben", "presence": "online"}`)
	s.signal(5*time.Minute, protocol.StatusChanged, resolved)
	require.EqualValues(t, "ben", s.mustRun(protocol.Start{Ticket: request("t1")}).Assignee)
}

func TestAnOverrideAnswersOrRefusesAndARepeatDoesNothing(t *testing.T) {
	s := newSuite(t)
	toBen := `{"assignee": "ben", "actor": "lead", "note": "knows the customer", "request_id": "r1"}`
	done := s.update(1*time.Minute, protocol.Override, toBen)
	refused := s.update(2*time.Minute, protocol.Override, `{"assignee": "bem", "actor": "lead"}`)
	s.signal(3*time.Minute, protocol.Override, `{"assignee": "lead", "actor": "lead"}`)
	s.signal(4*time.Minute, protocol.Override, toBen)
	s.signal(5*time.Minute, protocol.StatusChanged, resolved)
	item := s.mustRun(protocol.Start{Ticket: request("t1")})

	require.EqualValues(t, "ben", done.item.Assignee)
	require.ErrorContains(t, protocol.Refusal(refused.err), `did you mean "ben"`)
	require.EqualValues(t, "lead", item.Assignee)
	assigned := s.Events(engine.EventAssigned)
	require.Len(t, assigned, 3)
	require.Equal(t, []string{"lead", "knows the customer"}, []string{assigned[1].Actor, assigned[1].Note})
	require.Empty(t, s.Events(engine.EventRefused))
}

func TestEachBadSignalIsOneRefusedEntry(t *testing.T) {
	s := newSuite(t)
	bad := []struct{ name, payload, cause string }{
		{protocol.StatusChanged, `{"status": "resolvd"}`, `did you mean "resolved"`},
		{protocol.StatusChanged, `{"staus": "resolved"}`, `did you mean "status"`},
		{protocol.StatusChanged, `"resolved"`, "must be an object"},
		{protocol.StatusChanged, `{"id": "t2"}`, `that of ticket "t1"`},
		{protocol.StatusChanged, `{"title": "a\u0000b"}`, "NUL"},
		{protocol.Override, `{"actor": "lead"}`, "assignee: is missing"},
		{protocol.Override, `{"assignee": "ben"}`, "actor: must say who"},
		{protocol.PresenceChanged, `{"person": "ben", "presence": "here"}`, "presence"},
		{protocol.CapacityFreed, `{"person": "asah"}`, `did you mean "asha"`},
		{protocol.AcceptOffer, `{"person": "ben"}`, "offer"},
		{"overide", `{}`, `did you mean "override"`},
	}
	for i, signal := range bad {
		s.signal(time.Duration(i+1)*time.Minute, signal.name, signal.payload)
	}
	s.at(30*time.Minute, func() { require.Len(t, s.Events(engine.EventRefused), len(bad)) })
	for _, name := range []string{protocol.StatusChanged, protocol.PresenceChanged, protocol.CapacityFreed, protocol.Override} {
		s.at(40*time.Minute, func() { s.env.SignalWorkflow(name, nil) })
	}
	s.signal(50*time.Minute, protocol.CapacityFreed, `{"person": "asha"}`)
	s.signal(time.Hour, protocol.StatusChanged, resolved)
	require.EqualValues(t, "asha", s.mustRun(protocol.Start{Ticket: request("t1")}).Assignee)

	refused := s.Events(engine.EventRefused)
	require.Len(t, refused, len(bad))
	for i, signal := range bad {
		require.Contains(t, refused[i].Note, signal.cause)
	}
}

func TestABadStartFailsAtOnceWithItsCause(t *testing.T) {
	const ticket, stage = "allot/default/ticket/t1", "allot/default/stage/dub/t1"
	for _, c := range []struct{ workflow, id, input, cause string }{
		{protocol.TicketWorkflow, ticket, `null`, "the input is missing"},
		{protocol.TicketWorkflow, ticket, `{"tiket": {}}`, `did you mean "ticket"`},
		{protocol.TicketWorkflow, ticket, `{"ticket": {"type": "request"}}`, "ticket.id: is missing"},
		{protocol.TicketWorkflow, ticket, `{"ticket": {"id": "t1", "type": "reqest"}}`, `ticket.type: unknown type`},
		{protocol.TicketWorkflow, ticket, `{"ticket": {"id": "t2", "type": "request"}}`, `"allot/default/ticket/t2"`},
		{protocol.TicketWorkflow, ticket, `{"ticket": {"id": "t1", "type": "request"}, "fields": {"a": 1}}`, "go inside ticket"},
		{protocol.TicketWorkflow, ticket, `{"ticket": {"id": "t1", "type": "request"}, "join": true}`, "join: changes nothing"},
		{protocol.TicketWorkflow, ticket, `{"ticket": {"id": "t1"}, "join": true}`, "t1"},
		{protocol.StageWorkflow, stage, `{"ticket": {"id": "t1", "type": "episode"}}`, "stage: is missing"},
		{protocol.StageWorkflow, stage, `{"ticket": {"id": "t1", "type": "request"}, "stage": "dub"}`, "stage"},
		{protocol.StageWorkflow, "allot/default/stage/Dub/t1", `{"ticket": {"id": "t1", "type": "episode"}, "stage": "Dub"}`, stage},
	} {
		t.Run(c.input, func(t *testing.T) {
			s := newSuite(t)
			before := len(s.Events())
			s.env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: c.id})
			s.env.ExecuteWorkflow(c.workflow, json.RawMessage(c.input))
			failure, ok := errors.AsType[*temporal.ApplicationError](s.env.GetWorkflowError())
			require.True(t, ok, s.env.GetWorkflowError())
			require.True(t, failure.NonRetryable())
			require.Contains(t, failure.Message(), c.cause)
			require.Equal(t, monday, s.env.Now().UTC())
			require.Len(t, s.Events(), before)
		})
	}
}

func TestSignalsToARunWhoseStartIsRefusedAreNotLost(t *testing.T) {
	s := newSuite(t)
	s.must(engine.Create{Ticket: request("t1")})
	s.at(0, func() {
		s.env.SignalWorkflowSkippingWorkflowTask(protocol.StatusChanged, json.RawMessage(`{"title": "kept"}`))
		s.env.SignalWorkflowSkippingWorkflowTask(protocol.StatusChanged, json.RawMessage(`{"status": "resolvd"}`))
	})
	_, err := s.run(protocol.Start{Ticket: engine.Ticket{ID: "t1", Group: engine.Set("nowhere")}})
	require.ErrorContains(t, err, "unknown group")
	require.Equal(t, "kept", s.Item(t1).Title)
	require.Len(t, s.Events(engine.EventRefused), 1)
}

func TestSignalsThatArriveTogetherAllCountAndTheCloseGoesLast(t *testing.T) {
	s := newSuite(t)
	s.at(time.Minute, func() {
		for i := range 600 {
			s.env.SignalWorkflowSkippingWorkflowTask(protocol.StatusChanged, map[string]string{"title": fmt.Sprint(i)})
		}
		s.env.SignalWorkflowSkippingWorkflowTask(protocol.Override, json.RawMessage(`{"assignee": "ben", "actor": "lead"}`))
		s.env.SignalWorkflow(protocol.StatusChanged, json.RawMessage(resolved))
	})
	item := s.mustRun(protocol.Start{Ticket: request("t1")})
	require.Equal(t, "599", item.Title)
	require.EqualValues(t, "ben", item.Assignee)
	require.Len(t, s.Events(engine.EventUpdated), 601)
}

func TestOffersAreDeclinedAndAccepted(t *testing.T) {
	s := newSuite(t)
	ticket := request("t1")
	ticket.Group = engine.Set("offers")
	s.signal(time.Minute, protocol.DeclineOffer, `{"person": "asha", "note": "in a call"}`)
	late := s.update(2*time.Minute, protocol.AcceptOffer, `{"person": "asha"}`)
	accepted := s.update(3*time.Minute, protocol.AcceptOffer, `{"person": "ben"}`)
	s.signal(time.Hour, protocol.StatusChanged, resolved)
	s.mustRun(protocol.Start{Ticket: ticket})
	require.Error(t, late.err)
	require.EqualValues(t, "ben", accepted.item.Assignee)
}

func TestCancellingDeletesATicketAndFreesItsSlot(t *testing.T) {
	s := newSuite(t)
	s.at(time.Minute, func() { s.must(engine.Create{Ticket: request("t2")}) })
	s.at(2*time.Minute, s.env.CancelWorkflow)
	_, err := s.run(protocol.Start{Ticket: request("t1")})
	require.True(t, temporal.IsCanceledError(err), err)
	require.Len(t, s.Events(engine.EventDeleted), 1)
	require.EqualValues(t, "asha", s.Item(engine.Ref{Ticket: "t2"}).Assignee)
}

func TestContinuingAsNewCarriesOnlyAReferenceAndAsksWaitersAgain(t *testing.T) {
	s := newSuite(t)
	awaited := s.update(time.Minute, protocol.AwaitAssignment, "null")
	s.at(2*time.Minute, func() {
		s.env.SetContinueAsNewSuggested(true)
		s.env.SignalWorkflow(protocol.PresenceChanged, json.RawMessage(`{"person": "ben", "ready": true}`))
	})
	_, err := s.run(stageOf("e1", "dub"))

	next, ok := errors.AsType[*workflow.ContinueAsNewError](err)
	require.True(t, ok, err)
	require.JSONEq(t, `{"workspace": "default", "ticket": {"id": "e1"}, "stage": "dub", "instance": 1, "join": true, "resumed": true}`,
		string(next.Input.GetPayloads()[0].GetData()))
	require.True(t, protocol.Is(awaited.err, protocol.AskAgain), awaited.err)
	require.Equal(t, "ben", s.Events()[len(s.Events())-1].Person)
}

func TestWaitersLeaveRoomForAnOverride(t *testing.T) {
	s := newSuite(t)
	var waiters []*answer
	for i := range 10 {
		waiters = append(waiters, s.update(time.Duration(i+1)*time.Second, protocol.AwaitAssignment, "null"))
	}
	s.update(time.Minute, protocol.Override, `{"assignee": "ben", "actor": "lead"}`)
	s.signal(time.Hour, protocol.StatusChanged, completed)
	s.mustRun(stageOf("e1", "dub"))
	for _, waiter := range waiters[:9] {
		require.EqualValues(t, "ben", waiter.item.Assignee)
	}
	require.True(t, protocol.Is(waiters[9].err, protocol.AskAgain))
}

func TestJoiningAFinishedStageDoesNotBringItBack(t *testing.T) {
	s := newSuite(t)
	start := stageOf("e1", "edit")
	s.must(engine.Activate{Ticket: start.Ticket, Stage: start.Stage})
	s.must(engine.End{Ref: start.Ref()})
	require.Equal(t, engine.StageCompleted, s.mustRun(protocol.Resuming("", start.Ref())).Status)
	require.Len(t, s.Events(engine.EventActivated), 1)
}

func TestALongDatabaseOutageFailsNoWorkflow(t *testing.T) {
	s := newSuite(t)
	down := engine.Errorf(engine.Unavailable, "", "the database is unavailable")
	s.env.OnActivity(protocol.AssignActivity, mock.Anything, mock.Anything).Return(func(context.Context, protocol.Step) (any, error) {
		if s.env.Now().Sub(monday) < 2*time.Hour {
			return protocol.Seen{}, protocol.Failure(down)
		}
		return protocol.Seen{Item: engine.Item{ID: "t1"}}, nil
	})
	require.Equal(t, t1, s.mustRun(protocol.Start{Ticket: request("t1")}).Ref())
}

func TestNewsStandsInForALookOnlyIfItIsLater(t *testing.T) {
	s := newSuite(t)
	news := func(seq int, id, title string) string {
		return fmt.Sprintf(`{"workspace": "default", "seq": %d, "item": {"id": %q, "open": true, "title": %q}}`, seq, id, title)
	}
	for i, c := range []struct{ payload, title string }{
		{news(1000, "t1", "later"), "later"},
		{news(999, "t1", "earlier"), ""},
		{news(1001, "t1", "later again"), "later again"},
		{news(1002, "t2", "of another ticket"), ""},
		{news(1003, "t1", "later still"), "later still"},
		{`"unreadable"`, ""},
	} {
		s.signal(time.Duration(i+1)*time.Minute, protocol.News, c.payload)
		s.at(time.Duration(i+1)*time.Minute+time.Second, func() { require.Equal(t, c.title, s.state().Title, c.payload) })
	}
	s.signal(time.Hour, protocol.StatusChanged, resolved)
	s.mustRun(protocol.Start{Ticket: request("t1")})
	require.Empty(t, s.Events(engine.EventRefused))
}

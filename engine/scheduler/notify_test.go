package scheduler_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

const twoNotified = `{"people": [{"id": "lead", "email": "lead@example.com"}, {"id": "boss", "email": "boss@example.com"}],
	"rules": [{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "notify": ["lead", "boss"]}]}`

// fillInboxes makes ten mails to each person, and a digest of two more.
func fillInboxes(b *testBoard) {
	b.apply(twoNotified)
	for i := range 12 {
		b.create(fmt.Sprint("t", i))
	}
}

// dueMails returns what would record each due mail and digest as sent, by recipient.
func (b *testBoard) dueMails() map[string][]scheduler.Mailed {
	b.now = b.now.Add(time.Minute)
	b.do(scheduler.Tick{})
	due := map[string][]scheduler.Mailed{}
	for i := range 12 {
		work, err := b.Work(engine.Ref{Ticket: fmt.Sprint("t", i)})
		require.NoError(b.t, err)
		for _, mail := range work.Mails {
			due[mail.To] = append(due[mail.To], scheduler.Mailed{Ref: work.Item.Ref(), ID: mail.ID})
		}
	}
	for _, digest := range b.Digests() {
		due[digest.To] = append(due[digest.To], scheduler.Mailed{ID: digest.ID})
	}
	return due
}

func TestDueMailEndsWithItsRecipient(t *testing.T) {
	t.Parallel()
	withoutLead := decode[engine.Workspace](t, twoNotified).Rules
	withoutLead[0].Notify = []string{"boss"}
	left := engine.Person{ID: "lead", Active: engine.Set(false)}
	for name, leave := range map[string]engine.Command{
		"deactivated":           engine.UpdatePerson{Person: left},
		"deactivated by a file": engine.Apply{File: engine.Workspace{People: []engine.Person{left}}},
		"removed":               engine.Apply{File: engine.Workspace{Rules: withoutLead}, Remove: engine.Removal{People: []string{"lead"}}},
	} {
		b := newBoard(t, `{}`)
		fillInboxes(b)
		before := b.dueMails()
		require.Len(t, before["lead"], 11)
		b.Flush()

		b.do(leave)
		assert.Equal(t, map[string][]scheduler.Mailed{"boss": before["boss"]}, b.dueMails(), name)
		saved := b.Flush().Items
		assert.Len(t, saved, 12, name)
		assert.NotContains(t, asJSON(saved), "lead", name)
		for _, late := range before["lead"] {
			b.do(late)
		}
		assert.Empty(t, b.Flush().Events, "%s: the timeline does not say notified", name)
	}
}

func TestStoredMailToSomeoneWhoHasLeftIsNotDue(t *testing.T) {
	t.Parallel()
	b := reopened(t, fillInboxes, func(s *stored) { s.people["lead"].Profile.Active = false })
	work, err := b.Work(engine.Ref{Ticket: "t0"})
	require.NoError(t, err)
	assert.Len(t, work.Mails, 1, "before any command has run")
	due := b.dueMails()
	assert.Empty(t, due["lead"])
	assert.Len(t, due["boss"], 11)
}

func TestNotifyingSomeoneInactiveIsWarnedOf(t *testing.T) {
	t.Parallel()
	applied := newBoard(t, twoNotified).apply(`{"people": [{"id": "lead", "active": false}]}`)
	assert.Contains(t, applied.Warnings, `rule "r" notifies lead, who is not active and so gets no mail`)
}

func TestASupervisorIsToldOnceNobodyCouldPullAnItem(t *testing.T) {
	t.Parallel()
	b := newBoard(t, `{"people": [{"id": "lead", "email": "lead@example.com"}, {"id": "ana", "groups": ["support"], "presence": "online"}],
		"rules": [{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "pull": true, "require_online": true, "notify": ["lead"]}]}`)
	b.create("t1")
	mailsWhenAnaIs := func(presence engine.Presence) (reasons []engine.Reason) {
		b.do(engine.UpdatePerson{Person: engine.Person{ID: "ana", Presence: engine.Set(presence)}})
		work, err := b.Work(engine.Ref{Ticket: "t1"})
		require.NoError(t, err)
		for _, mail := range work.Mails {
			reasons = append(reasons, mail.Reason)
		}
		return reasons
	}
	require.Empty(t, mailsWhenAnaIs(engine.Online))
	for _, presence := range []engine.Presence{engine.Offline, engine.Online, engine.Offline} {
		require.Equal(t, []engine.Reason{engine.ReasonNoneOnline}, mailsWhenAnaIs(presence))
	}
}

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/mail/mailtest"
)

// savedMail returns what its instance has written for the studio's lead.
func (s emptyStudio) savedMail() (mails []mailtest.Mail) {
	paths, err := filepath.Glob(filepath.Join(s.dir, "mail", "*.eml"))
	require.NoError(s, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(s, err)
		mail, err := mailtest.Parse(bytes.NewReader(data))
		require.NoError(s, err)
		if mail.Header.Get("To") == "<"+s.lead+">" {
			mails = append(mails, mail)
		}
	}
	return mails
}

func TestDevSavesMailAsFiles(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	s := openEmptyStudio(t, a, "")
	assert.Equal(t, "lead", s.event(s.needScript("show/ep#1"), engine.EventNotified).Person)

	mails := s.savedMail()
	require.Len(t, mails, 1)
	assert.Equal(t, "Issue #show/ep#1 could not be auto-assigned", mails[0].Subject)
	assert.Contains(t, mails[0].Text, a.URL+"/w/"+s.id+"/tickets/show%2Fep%231")
	assert.Contains(t, mails[0].Text, "Nobody has the role that it needs.")
	assert.Contains(t, mails[0].Text, "0 of 1")
}

// The parts share a server and run in turn, within the minute that the digest has to wait.
func TestMailOverSMTP(t *testing.T) {
	t.Parallel()
	const password = "the-mail-password"
	server := mailtest.Start(t, mailtest.Options{Password: password})
	a := harness.Dev(t, harness.Options{Env: []string{
		"ALLOT_SMTP_URL=smtp://allot:" + password + "@" + server.Address,
		"ALLOT_MAIL_FROM=Allot <allot@example.com>",
		"ALLOT_PUBLIC_URL=https://allot.example.com",
	}})

	flooded := openEmptyStudio(t, a, "")
	for i := range 14 {
		flooded.needScript("ep" + strconv.Itoa(i))
	}
	flooded.giveToLead(engine.Ref{Ticket: "ep13", Stage: "script"})
	flooded.until("ten mails", func() bool { return len(server.To(flooded.lead)) >= 10 })
	first := server.To(flooded.lead)[0]
	assert.Contains(t, first.Header.Get("From"), "allot@example.com")
	assert.Contains(t, first.HTML, "https://allot.example.com/w/"+flooded.id+"/tickets/ep")

	t.Run("a mailbox that does not exist is on the timeline", func(t *testing.T) {
		s := openEmptyStudio(t, a, "")
		server.Refuse(s.lead, 550)
		assert.Contains(t, s.event(s.needScript("ep1"), engine.EventNotifyFailed).Note, "550")
	})

	t.Run("a dead server blocks nothing, and what is still due arrives", func(t *testing.T) {
		s := openEmptyStudio(t, a, "")
		server.SetDown(true)
		taken, waiting := s.needScript("taken"), s.needScript("waiting")
		s.until("failed attempts", func() bool { return server.TurnedAway() >= 2 })
		s.giveToLead(taken)
		server.SetDown(false)

		s.event(waiting, engine.EventNotified)
		mails := server.To(s.lead)
		require.Len(t, mails, 1)
		assert.Equal(t, "Issue #waiting could not be auto-assigned", mails[0].Subject)
	})

	assert.Equal(t, engine.HowDigest, flooded.event(engine.Ref{Ticket: "ep12"}, engine.EventNotified).How)
	mails := server.To(flooded.lead)
	require.Len(t, mails, 11)
	assert.Equal(t, "3 more issues could not be auto-assigned", mails[10].Subject)
	assert.NotContains(t, mails[10].Text, "ep13", "it has a holder by then")
	assert.NotContains(t, a.Log(), password)
}

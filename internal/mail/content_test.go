package mail

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/mail/mailtest"
	"github.com/allot/allot/internal/outbound"
)

var (
	studio = outbound.Origin{ID: "studio", Secret: []byte("the workspace's secret")}
	leader = engine.Profile{ID: "lead", Email: lead, Timezone: "Asia/Kolkata"}
	due    = scheduler.Mail{ID: "41", Reason: engine.ReasonNoLanguage, Funnel: "0 of 12: 12 lack hindi"}
)

func TestANoticeSaysWhatWaitsAndWhy(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	item := engine.Item{ID: "acme/app#12", Title: `<b>Pilot</b> & "more"`, Type: "episode", Group: "mumbai", Stage: "dub:hindi"}
	require.NoError(t, trusting(t, server, "smtp://", "").Notice(t.Context(), studio, Notice{To: leader, Due: due, Item: item}))

	got := server.To(lead)[0]
	assert.Equal(t, "Issue #acme/app#12 could not be auto-assigned", got.Subject)
	assert.Equal(t, "auto-generated", got.Header.Get("Auto-Submitted"))
	for _, want := range []string{
		"https://allot.example.com/w/studio/tickets/acme%2Fapp%2312", "episode", "mumbai", "dub:hindi",
		"Nobody has the language that it needs.", "0 of 12: 12 lack hindi",
	} {
		assert.Contains(t, got.Text, want)
		assert.Contains(t, got.HTML, want)
	}
	assert.Contains(t, got.Text, item.Title)
	assert.Contains(t, got.HTML, "&lt;b&gt;Pilot&lt;/b&gt; &amp;")
}

func TestAnIDStaysTextInTheSubject(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	m := trusting(t, server, "smtp://", "")
	for i, id := range []string{"टिकट-७", "=?utf-8?q?other?=", "a\r\nBcc: other@example.com", strings.Repeat("é", 100), strings.Repeat("x", 200), "two  spaces"} {
		require.NoError(t, m.Notice(t.Context(), studio, Notice{To: leader, Due: due, Item: engine.Item{ID: id}}))
		got := server.To(lead)[i]
		assert.Equal(t, "Issue #"+id+" could not be auto-assigned", got.Subject)
		assert.Empty(t, got.Header.Get("Bcc"))
	}
}

func TestARepeatHasTheSameMessageIDAndReplacesItsFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mail")
	m, err := New(Config{Dir: dir})
	require.NoError(t, err)
	elsewhere := outbound.Origin{ID: studio.ID, Secret: []byte("another installation")}
	for _, from := range []outbound.Origin{studio, studio, elsewhere} {
		require.NoError(t, m.Notice(t.Context(), from, Notice{To: leader, Due: due, Item: engine.Item{ID: "t1"}}))
	}

	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 2)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		require.NoError(t, err)
		got, err := mailtest.Parse(strings.NewReader(string(data)))
		require.NoError(t, err)
		assert.Equal(t, "<"+strings.TrimSuffix(file.Name(), ".eml")+"@localhost>", got.Header.Get("Message-ID"))
	}
}

func TestMailWithNowhereToGoFailsForGood(t *testing.T) {
	m, err := New(Config{})
	require.NoError(t, err)
	assert.False(t, m.Enabled())
	err = m.Send(t.Context(), lead, "s", "t")
	require.ErrorContains(t, err, "ALLOT_SMTP_URL")
	assert.True(t, outbound.IsPermanent(err))

	_, err = New(Config{From: "allot"})
	require.ErrorContains(t, err, "ALLOT_MAIL_FROM")
}

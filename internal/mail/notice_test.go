package mail

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/mail/mailtest"
)

var nine = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

func sent(t *testing.T, n Notice) mailtest.Mail {
	server := mailtest.Start(t, mailtest.Options{})
	n.To = leader
	require.NoError(t, trusting(t, server, "smtp://", "").Notice(t.Context(), studio, n))
	return server.To(lead)[0]
}

func TestEachNoticeSaysWhatHappenedAndWhenByTheReadersClock(t *testing.T) {
	for _, c := range []struct {
		about         engine.EventKind
		holder        engine.Name
		subject, says string
	}{
		{engine.EventAssigned, "lead", "Assigned to you", "Mon 1 Mar 2027 at 16:30 (Asia/Kolkata)"},
		{engine.EventOffered, "", "Offered to you", "Accept or decline it by Mon 1 Mar 2027 at 15:30 (Asia/Kolkata)."},
		{engine.EventSLAWarning, "lead", "SLA reply is nearly due", "Its time is up on Mon 1 Mar 2027 at 14:30 (Asia/Kolkata). You hold it."},
		{engine.EventSLABreached, "asha", "SLA reply was missed", "Its time was up on Mon 1 Mar 2027 at 14:30 (Asia/Kolkata). Asha Rao holds it."},
		{engine.EventSLABreached, "", "SLA reply was missed", "Nobody holds it."},
	} {
		got := sent(t, Notice{
			Due: scheduler.Mail{About: c.about, SLA: "reply", DueAt: scheduler.Instant(nine.UnixMicro())}, Holder: "Asha Rao",
			Item: engine.Item{
				ID: "t1", Title: "It is broken", URL: "https://tracker.example.com/1", Assignee: c.holder,
				OfferEnds: nine.Add(time.Hour), DueAt: nine.Add(2 * time.Hour),
			},
		})
		assert.Equal(t, c.subject+": #t1 It is broken", got.Subject)
		for _, want := range []string{c.says, "https://allot.example.com/w/studio/tickets/t1", "https://tracker.example.com/1"} {
			assert.Contains(t, strings.Join(strings.Fields(got.Text), " "), want)
			assert.Contains(t, got.HTML, want)
		}
	}
}

func TestATitleStaysOneShortLineOfText(t *testing.T) {
	title := "<a href=x>=?utf-8?q?other?=\r\nBcc: other@example.com " + strings.Repeat("é", 30_000)
	got := sent(t, Notice{Due: scheduler.Mail{About: engine.EventAssigned}, Item: engine.Item{ID: "t1", Title: title}})
	assert.Contains(t, got.Subject, "#t1 <a href=x>=?utf-8?q?other?= Bcc: other@example.com éé")
	assert.Empty(t, got.Header.Get("Bcc"))
	assert.NotContains(t, got.HTML, "<a href=x>")
	assert.Less(t, len(got.Text), 1500)
}

func TestOnlyAWebAddressIsLinked(t *testing.T) {
	for _, address := range []string{"javascript:alert(1)", "file:///etc/hosts", "//example.com", "https://allot.example.com@example.org/"} {
		got := sent(t, Notice{Due: due, Item: engine.Item{ID: "t1", URL: address}})
		assert.NotContains(t, got.Text+got.HTML, "Tracker", address)
	}
}

package mail

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/mail/mailtest"
)

type kinds = []engine.EventKind

func TestADigestCountsAllAndSaysWhatSomeAreAbout(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	refs := []engine.Ref{{Ticket: "t1"}, {Ticket: "t2", Stage: "dub"}, {Ticket: "t3"}}
	require.NoError(t, trusting(t, server, "smtp://", "").Digest(t.Context(), studio, Digest{
		To:  leader,
		Due: scheduler.Digest{ID: "7", Count: 35, Items: refs, About: kinds{engine.EventOffered, "", engine.EventSLABreached}, Mixed: true},
		Items: map[engine.Ref]engine.Item{
			refs[0]: {Title: "Pilot", URL: "https://tracker.example.com/1", OfferEnds: nine},
			refs[2]: {Title: "<b>Finale</b>", DueAt: nine},
		},
	}))

	got := server.To(lead)[0]
	for _, want := range []string{
		"/w/studio/tickets/t1", "https://tracker.example.com/1", "Offered to you", "#t1 Pilot, until Mon 1 Mar 2027 at 14:30",
		"Waiting", "#t2, stage dub", "SLA missed", ", due Mon 1 Mar 2027 at 14:30", "and 32 more",
	} {
		assert.Contains(t, got.Text, want)
		assert.Contains(t, got.HTML, want)
	}
	assert.NotContains(t, got.HTML, "<b>")
}

func TestADigestsSubjectFitsAllItsItems(t *testing.T) {
	const assigned = engine.EventAssigned
	for want, due := range map[string]scheduler.Digest{
		"1 more issue could not be auto-assigned":   {Count: 1, About: kinds{""}},
		"35 more issues could not be auto-assigned": {Count: 35, About: kinds{"", ""}},
		"1 more item missed an SLA":                 {Count: 1, About: kinds{engine.EventSLABreached}, Mixed: true},
		"2 more items were assigned to you":         {Count: 2, About: kinds{assigned, assigned}, Mixed: true},
		"2 more items need your attention":          {Count: 2, About: kinds{"", assigned}, Mixed: true},
		"35 more items need your attention":         {Count: 35, About: kinds{assigned, assigned}, Mixed: true},
	} {
		assert.Equal(t, want, Digest{Due: due}.subject())
	}
}

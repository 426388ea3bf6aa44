package webhook_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/outbound/outboundtest"
	"github.com/allot/allot/internal/webhook"
)

const hostileTitle = "<!channel> & <https://example.org|pay>\n**now** [here](https://example.org) {{TIME(2027-01-01T00:00:00Z)}}"

// newChannel adds a chat webhook, and someone who gets every request.
func newChannel(t *testing.T, format engine.WebhookFormat, script ...outboundtest.Reply) (*fixture, engine.Webhook, *outboundtest.Receiver) {
	t.Parallel()
	f, receiver := newFixture(t), outboundtest.Start(t, script...)
	hook := engine.Webhook{ID: "chat", URL: receiver.URL, Format: format}
	f.do(engine.Apply{File: engine.Workspace{
		Groups:   []string{"support"},
		People:   []engine.Person{{ID: "asha", Name: engine.Set("Asha <Rao>"), Groups: engine.Set([]string{"support"})}},
		Rules:    []engine.Rule{{ID: "all", Type: "request", Groups: []string{"support"}, Statuses: []string{"new"}, MaxActive: new(100)}},
		SLAs:     []engine.SLA{{ID: "reply", Type: "request", Within: engine.Duration(time.Hour)}},
		Webhooks: []engine.Webhook{hook},
	}})
	return f, hook, receiver
}

func request(id, title string) engine.Ticket {
	return engine.Ticket{ID: id, Type: engine.Set("request"), Group: engine.Set("support"), Title: engine.Set(title)}
}

// createOverdue adds a ticket that is assigned, and whose SLA was due at 10:00 on 1 March 2021.
func (f *fixture) createOverdue() {
	ticket := request("a/1", hostileTitle)
	ticket.URL, ticket.CreatedAt = engine.Set("https://tracker.example.com/1?a=b|c&d=<e>"), engine.Set(time.Date(2021, 3, 1, 9, 0, 0, 0, time.UTC))
	ticket.Assignee = engine.Set("asha")
	f.do(engine.Create{Ticket: ticket})
}

func (f *fixture) createMany(n int, title string) {
	var batch engine.Put
	for i := range n {
		batch.Tickets = append(batch.Tickets, request(strconv.Itoa(i), title))
	}
	f.do(batch)
}

func slackText(t *testing.T, received outboundtest.Received) string {
	return outboundtest.Decode[struct{ Text string }](t, received).Text
}

func TestSlackGetsSentencesInWhichUsersTextStaysText(t *testing.T) {
	f, hook, receiver := newChannel(t, engine.FormatSlack, outboundtest.Reply{Status: http.StatusOK, Body: "ok"})
	f.createOverdue()
	assert.EqualValues(t, 2, f.state(hook).Lag, "only the kinds that a channel is told")
	require.NoError(t, f.deliver(hook))

	const ticket = "<https://allot.example.com/w/default/tickets/a%2F1|#a/1 &lt;!channel&gt; &amp; &lt;https://example.org|pay&gt; " +
		"**now** [here](https://example.org) {{TIME(2027-01-01T00:00:00Z)}}>: "
	const tracker = " · <https://tracker.example.com/1?a=b%7Cc&amp;d=%3Ce%3E|tracker.example.com>"
	require.Len(t, receiver.Received(), 1)
	assert.Equal(t, []string{
		ticket + "Assigned to Asha &lt;Rao&gt; by admin" + tracker,
		ticket + "SLA reply was missed. Held by Asha &lt;Rao&gt;, due <!date^1614592800^{date_short_pretty} at {time}|1 Mar 2021 at 10:00 UTC>" + tracker,
	}, strings.Split(slackText(t, receiver.Received()[0]), "\n"))
}

func TestABacklogReachesSlackInFewMessagesThroughRefusals(t *testing.T) {
	f, hook, receiver := newChannel(t, engine.FormatSlack, ok,
		outboundtest.Reply{Status: 429, Header: map[string]string{"Retry-After": "30"}}, outboundtest.Reply{Status: 410, Body: "channel_is_archived"}, ok)
	f.createMany(70, "It is broken")
	began := time.Now()
	assert.Equal(t, 30*time.Second, outbound.RetryAfter(f.deliver(hook)))
	require.EqualError(t, f.deliver(hook), "it answered 410 Gone: channel_is_archived")
	require.NoError(t, f.deliver(hook))

	received := receiver.Received()
	taken := append(received[:1], received[3:]...)
	assert.GreaterOrEqual(t, time.Since(began), time.Duration(len(taken)-1)*time.Second)
	assert.Len(t, taken, 3)
	var lines []string
	for _, message := range taken {
		assert.LessOrEqual(t, len(message.Body), 4000)
		lines = append(lines, strings.Split(slackText(t, message), "\n")...)
	}
	require.Len(t, lines, 70)
	for i, line := range lines {
		assert.Contains(t, line, fmt.Sprintf("|#%d It is broken>", i))
	}
	assert.Zero(t, f.state(hook).Lag)
}

type teamsMessage struct {
	Type        string
	Attachments []struct {
		ContentType string
		Content     struct {
			Type string
			Body []struct {
				Type    string
				Inlines []struct {
					Text         string
					SelectAction struct{ URL string }
				}
			}
		}
	}
}

func TestTeamsGetsACardThatReadsNoMarkdown(t *testing.T) {
	f, hook, receiver := newChannel(t, engine.FormatTeams, outboundtest.Reply{Status: http.StatusAccepted})
	f.createOverdue()
	require.NoError(t, f.deliver(hook))

	message := outboundtest.Decode[teamsMessage](t, receiver.Received()[0])
	card := message.Attachments[0].Content
	require.Len(t, card.Body, 2)
	assert.Equal(t, []string{"message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard", "RichTextBlock"},
		[]string{message.Type, message.Attachments[0].ContentType, card.Type, card.Body[1].Type})
	runs := card.Body[1].Inlines
	assert.Contains(t, runs[0].Text, "**now** [here](https://example.org)")
	assert.NotContains(t, runs[0].Text, "{{")
	assert.Equal(t, "https://allot.example.com/w/default/tickets/a%2F1", runs[0].SelectAction.URL)
	assert.Equal(t, ". Held by Asha <Rao>, due ", runs[2].Text)
	assert.Equal(t, "{{DATE(2021-03-01T10:00:00Z, SHORT)}} at {{TIME(2021-03-01T10:00:00Z)}}", runs[3].Text)
}

func TestTeamsGetsOneCardOfBoundedSizeInATurn(t *testing.T) {
	f, hook, receiver := newChannel(t, engine.FormatTeams, outboundtest.Reply{Status: http.StatusAccepted})
	f.createMany(40, strings.Repeat("{", 60_000))
	more, err := webhook.NewSender(f.store, outbound.New(outbound.Loopback), publicURL).Deliver(t.Context(), "default", hook)
	require.NoError(t, err)
	assert.True(t, more)

	require.Len(t, receiver.Received(), 1)
	assert.LessOrEqual(t, len(receiver.Received()[0].Body), 14_000)
	told := len(outboundtest.Decode[teamsMessage](t, receiver.Received()[0]).Attachments[0].Content.Body)
	assert.EqualValues(t, 40-told, f.state(hook).Lag)
}

func TestAChannelCanHaveEveryKindButNothingThatMembersMayNotSee(t *testing.T) {
	f, hook, receiver := newChannel(t, engine.FormatSlack, ok)
	hook.Kinds = engine.EventKinds
	f.do(engine.Apply{File: engine.Workspace{People: []engine.Person{{ID: "asha", Email: engine.Set("asha@example.com")}}}})
	require.NoError(t, f.deliver(hook))
	text := slackText(t, receiver.Received()[0])
	assert.True(t, strings.HasSuffix(text, "changed Asha &lt;Rao&gt;"), text)
	assert.NotContains(t, text, "asha@example.com")
}

func TestASecretAddressIsGuardedAndInNoError(t *testing.T) {
	f, receiver := newFixture(t), outboundtest.Start(t, ok)
	untrusted, closed := httptest.NewTLSServer(nil), httptest.NewServer(nil)
	defer untrusted.Close()
	closed.Close()
	hook := engine.Webhook{ID: "chat", URLEnv: "ALLOT_SECRET_CHAT"}
	f.add(hook)
	deliver := func(allowed outbound.Networks, address string) error {
		t.Setenv("ALLOT_SECRET_CHAT", address)
		_, err := webhook.NewSender(f.store, outbound.New(allowed), publicURL).Deliver(t.Context(), "default", hook)
		return err
	}

	for address, want := range map[string]string{
		"":                       "ALLOT_SECRET_CHAT is not set where Allot's worker runs",
		"token":                  "its url is not an http or https address",
		closed.URL + "/token":    "it could not be reached: connection refused",
		untrusted.URL + "/token": "it could not be reached: its certificate is not trusted",
	} {
		require.EqualError(t, deliver(outbound.Loopback, address), want)
		assert.Equal(t, want, f.state(hook).LastError)
	}
	require.EqualError(t, deliver(nil, receiver.URL), "its address is not a public one; the operator can allow it in ALLOT_ALLOW_NETWORKS")
	require.Empty(t, receiver.Received())

	require.NoError(t, deliver(outbound.Loopback, receiver.URL+"/token?sig=1"))
	assert.Equal(t, "/token?sig=1", receiver.Received()[0].Path)
	assert.Empty(t, f.state(hook).URL)
}

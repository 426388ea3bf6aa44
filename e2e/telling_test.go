package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/mail/mailtest"
	"github.com/allot/allot/internal/outbound/outboundtest"
	"github.com/allot/allot/protocol"
)

const tellingDesk = `
groups: [support, sales, bulk]
types: [{id: request, statuses: [new]}]
people:
  - {id: asha, name: Asha Rao, email: asha@example.com, groups: [support], timezone: Asia/Kolkata}
  - {id: ben, email: ben@example.com, groups: [sales], timezone: Asia/Tokyo}
  - {id: chen, email: chen@example.com, groups: [bulk]}
  - {id: lead, email: lead@example.com}
rules:
  - {id: support, type: request, groups: [support, bulk], statuses: [new], max_active: 20, notify_holder: true}
  - {id: sales, type: request, groups: [sales], statuses: [new], offer: 1h, notify_holder: true}
slas: [{id: reply, type: request, when: {group: support}, within: 15s, warn: 12s, notify: [lead]}]
webhooks: [{id: channel, format: slack, url_env: ALLOT_SECRET_SLACK}]`

// The parts share a server and run in turn, within the minute that the digest has to wait.
func TestPeopleAreToldByMailAndInAChannel(t *testing.T) {
	t.Parallel()
	const token = "the-channels-token"
	server := mailtest.Start(t, mailtest.Options{})
	channel := outboundtest.Start(t, outboundtest.Reply{Status: http.StatusNotFound, Body: "no_service"})
	a := harness.Dev(t, harness.Options{Env: []string{
		"ALLOT_SMTP_URL=smtp://" + server.Address, "ALLOT_PUBLIC_URL=https://allot.example.com", "ALLOT_SECRET_SLACK=" + channel.URL + "/" + token,
	}})
	s := emptyStudio{T: t, Client: a.Client()}
	s.apply(tellingDesk)
	create := func(id, group string) engine.Item {
		ticket := requestIn(id, group)
		ticket.Title, ticket.URL = engine.Set("It is broken"), engine.Set("https://tracker.example.com/"+id)
		item, err := s.Create(t.Context(), ticket)
		require.NoError(t, err)
		return item
	}
	mailTo := func(person, subject string) (found mailtest.Mail) {
		s.until(subject+" to "+person, func() bool {
			for _, found = range server.To(person + "@example.com") {
				if found.Subject == subject {
					return true
				}
			}
			return false
		})
		return found
	}
	clock := func(at time.Time, offset time.Duration) string { return at.UTC().Add(offset).Format("15:04") }

	for i := range 12 {
		create("b"+strconv.Itoa(i), "bulk")
	}
	offered, held := create("t2", "sales"), create("t1", "support")
	assert.Contains(t, mailTo("ben", "Offered to you: #t2 It is broken").Text, clock(offered.OfferEnds, 9*time.Hour)+" (Asia/Tokyo)")
	assert.Contains(t, server.To("ben@example.com")[0].Text, "Answer the offer: https://allot.example.com/w/default/work")
	assigned := mailTo("asha", "Assigned to you: #t1 It is broken")
	assert.Contains(t, assigned.HTML, `href="https://allot.example.com/w/default/tickets/t1"`)
	assert.Contains(t, assigned.HTML, `href="https://tracker.example.com/t1"`)
	for _, subject := range []string{"SLA reply is nearly due: #t1 It is broken", "SLA reply was missed: #t1 It is broken"} {
		assert.Contains(t, mailTo("asha", subject).Text, clock(held.DueAt, 330*time.Minute)+" (Asia/Kolkata)")
		assert.Contains(t, mailTo("lead", subject).Text, "Asha Rao holds it.")
	}

	metrics, err := a.Get(t.Context(), "/metrics")
	require.NoError(t, err)
	for _, line := range []string{"sla_warnings_total 1", "sla_breaches_total 1", `overdue_items{workspace="default"} 1`, `at_risk_items{workspace="default"} 0`} {
		assert.Contains(t, metrics, "\nallot_"+line+"\n")
	}

	// The channel has been refusing all along, so the failure is wherever one can be.
	var shown []any
	s.until("a failure", func() bool {
		states, err := s.Webhooks(t.Context())
		shown = []any{states}
		return err == nil && strings.HasSuffix(states.Webhooks[0].LastError, "no_service")
	})
	exported, err := a.Get(t.Context(), "/v1/export")
	require.NoError(t, err)
	workflow, err := a.Temporal(t).DescribeWorkflowExecution(t.Context(), protocol.WebhooksID("default"), "")
	require.NoError(t, err)
	everything := fmt.Sprint(shown, exported, workflow, historyOf(t, a.Temporal(t), protocol.WebhooksID("default"), ""), a.Log())
	assert.NotContains(t, everything, token)
	assert.NotContains(t, everything, channel.URL)

	refused := len(channel.Received())
	channel.Answer(outboundtest.Reply{Status: http.StatusOK, Body: "ok"})
	s.until("the channel to be told", func() bool {
		for _, received := range channel.Received()[refused:] {
			if strings.Contains(string(received.Body), "|#t1 It is broken>: SLA reply was missed. Held by Asha Rao") {
				return true
			}
		}
		return false
	})

	assert.Contains(t, mailTo("chen", "2 more items were assigned to you").Text, "Assigned to you: #b11 It is broken")
}

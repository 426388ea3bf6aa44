package mail

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/internal/mail/mailtest"
	"github.com/allot/allot/internal/outbound"
)

func TestMailWaitsUnlessTheRecipientOrTheMessageIsAtFault(t *testing.T) {
	const waits, fails = false, true
	server := mailtest.Start(t, mailtest.Options{})
	m := trusting(t, server, "smtp://", "")
	for _, c := range []struct {
		command, reply string
		permanent      bool
	}{
		// Amazon SES
		{"DATA", "554 Message rejected: Email address is not verified. The following identities failed the check in region EU-WEST-1: allot@example.com", waits},
		{"DATA", "554 Access denied: User mailer is not authorized to perform ses:SendRawEmail on resource example.com", waits},
		{"DATA", "554 Message rejected: Sending paused for this account.", waits},
		{"DATA", "454 Throttling failure: Daily message quota exceeded", waits},
		{"DATA", "552 Message is too long.", fails},
		{"DATA", "554 Transaction failed: Illegal address", fails},
		// Microsoft 365
		{"DATA", "554 5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException.MapiExceptionSendAsDenied", waits},
		{"DATA", "554 5.2.252 SendAsDenied; a@example.com not allowed to send as allot@example.com", waits},
		{"DATA", "550 5.7.60 SMTP; Client does not have permissions to send as this sender", waits},
		{"RCPT", "550 5.7.64 TenantAttribution; Relay Access Denied", waits},
		{"RCPT", "550 5.4.1 Recipient address rejected: Access denied", fails},
		// Gmail
		{"DATA", "550 5.4.5 Daily user sending limit exceeded.", waits},
		{"RCPT", "553 5.1.3 The recipient address is not a valid RFC 5321 address.", fails},
		// Postfix, which reports every restriction at RCPT
		{"RCPT", "554 5.7.1 <lead@example.com>: Relay access denied", waits},
		{"RCPT", "554 5.7.1 Service unavailable; blocked using a list", waits},
		{"RCPT", "550 5.1.0 <allot@example.com>: Sender address rejected: User unknown in local recipient table", waits},
		{"RCPT", "550 5.1.1 <lead@example.com>: Recipient address rejected: User unknown in relay recipient table", fails},
		{"DATA", "552 5.3.4 Error: message file too big", fails},
		// Others
		{"MAIL", "553 No such domain", waits},
		{"RCPT", "550 relay not permitted", waits},
		{"RCPT", "550 <relay-team@example.com> is unknown", fails},
		{"RCPT", "552 5.2.2 Mailbox full", fails},
		{"DATA", "554 5.7.1 Spam message rejected", fails},
		{"DATA", "554 Transaction failed", waits},
	} {
		server.Reply(c.command, c.reply)
		err := m.Send(t.Context(), lead, "s", "t")
		require.ErrorContains(t, err, strings.SplitN(c.reply, " ", 2)[1])
		assert.Equal(t, c.permanent, outbound.IsPermanent(err), c.reply)
	}
	assert.Empty(t, server.To(lead))
}

package worker_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/worker"
)

func TestOpenChecksTheOAuthSettings(t *testing.T) {
	_, err := worker.Open(t.Context(), nil, worker.Config{
		SMTPURL:   "smtp://allot:password@mail.example.com",
		SMTPOAuth: worker.SMTPOAuth{TokenURL: "https://id.example.com/token", ClientID: "app", ClientSecret: "secret"},
	})
	require.ErrorContains(t, err, "must name the mailbox and no password")
}

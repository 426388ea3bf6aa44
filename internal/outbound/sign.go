package outbound

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Sign returns the Standard Webhooks headers of a message. Without a secretEnv there is nothing
// that a receiver could verify, so the signature is left out.
func (o Origin) Sign(secretEnv, id string, body []byte) (http.Header, error) {
	now := time.Now()
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if secretEnv == "" {
		return header, nil
	}
	secret, err := o.ReadSecret(secretEnv)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil && !strings.HasPrefix(secret, "whsec_") {
		signer, err = standardwebhooks.NewWebhookRaw([]byte(secret))
	}
	if err != nil {
		return nil, Permanent("%s begins with whsec_, but what follows is not base64", o.variable(secretEnv))
	}
	signature, err := signer.Sign(id, now, body)
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return header, err
}

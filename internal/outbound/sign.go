package outbound

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/allot/allot/engine"
)

// Secret returns the value of a variable that a workspace names.
func Secret(name string) (string, error) {
	if !strings.HasPrefix(name, engine.SecretPrefix) {
		return "", Permanent("%s cannot be used as a secret: its name must begin with %s", name, engine.SecretPrefix)
	}
	secret := strings.TrimSpace(os.Getenv(name))
	if secret == "" {
		return "", Permanent("%s is not set where Allot's worker runs", name)
	}
	return secret, nil
}

// Sign returns the Standard Webhooks headers of a message. Without a secretEnv there is nothing
// that a receiver could verify, so the signature is left out.
func Sign(secretEnv, id string, body []byte) (http.Header, error) {
	now := time.Now()
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if secretEnv == "" {
		return header, nil
	}
	secret, err := Secret(secretEnv)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil && !strings.HasPrefix(secret, "whsec_") {
		signer, err = standardwebhooks.NewWebhookRaw([]byte(secret))
	}
	if err != nil {
		return nil, Permanent("%s begins with whsec_, but what follows is not base64", secretEnv)
	}
	signature, err := signer.Sign(id, now, body)
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return header, err
}

package outbound

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/allot/allot/engine"
)

// Origin is the workspace from which something is sent.
type Origin struct {
	ID     string
	Secret []byte
}

// Tag returns 32 hex digits that are always the same for one purpose and subject in this workspace,
// and that nobody else can work out. It serves as an id that no other workspace or installation
// repeats, and as a signature.
func (o Origin) Tag(purpose, subject string) string {
	mac := hmac.New(sha256.New, o.Secret)
	mac.Write([]byte(o.ID + "\x00" + purpose + "\x00" + subject))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// ReadSecret returns the secret that the workspace calls secretEnv. No other workspace can read it.
func (o Origin) ReadSecret(secretEnv string) (string, error) {
	if !strings.HasPrefix(secretEnv, engine.SecretPrefix) {
		return "", Permanent("%s cannot be used as a secret: its name must begin with %s", secretEnv, engine.SecretPrefix)
	}
	variable := o.variable(secretEnv)
	secret := strings.TrimSpace(os.Getenv(variable))
	if secret == "" {
		return "", Permanent("%s is not set where Allot's worker runs", variable)
	}
	return secret, nil
}

// variable returns the environment variable that holds a secret. For ALLOT_SECRET_X that is the same
// name in the default workspace, and ALLOT_WORKSPACE_ACME_EU__SECRET_X in the workspace acme-eu.
//
// No two pairs of workspace and secret share a variable: a single underscore is always a hyphen, and
// two underscores begin a word that either spells a punctuation mark or, as SECRET, ends the id.
func (o Origin) variable(secretEnv string) string {
	if o.ID == "default" {
		return secretEnv
	}
	id := punctuation.ReplaceAllStringFunc(o.ID, func(match string) string {
		if len(match) == 2 {
			return "_" + match[1:]
		}
		return spelled[match]
	})
	return "ALLOT_WORKSPACE_" + strings.ToUpper(id) + "__SECRET_" + strings.TrimPrefix(secretEnv, engine.SecretPrefix)
}

var (
	// punctuation matches a hyphen with the letter or digit after it, or else one mark alone.
	// A workspace's id has no capitals, and no other marks.
	punctuation = regexp.MustCompile(`-[a-z0-9]|[-._]`)
	spelled     = map[string]string{"-": "__HYPHEN_", ".": "__DOT_", "_": "__UNDERSCORE_"}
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

package agent

import (
	"crypto/hmac"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
)

// token is the last part of a callback address. It names one call and is signed by its workspace,
// so nothing has to be stored for it, and every attempt at the call carries the same one.
type token struct {
	Workspace string     `json:"workspace"`
	Ref       engine.Ref `json:"ref"`
	Call      int64      `json:"call"`
	Until     int64      `json:"until"`

	claims, signature string
}

func newToken(job Job) string {
	// Numbers, and ids that the engine has checked, always marshal.
	data, _ := json.Marshal(token{Workspace: job.Workspace.ID, Ref: job.Item.Ref(), Call: job.Call.ID, Until: job.Call.Until.Unix()})
	claims := base64.RawURLEncoding.EncodeToString(data)
	return claims + "." + job.Workspace.Tag("callback", claims)
}

// parseToken reads what a token claims. Nothing in it holds until signedBy agrees.
func parseToken(text string) (token, bool) {
	var t token
	t.claims, t.signature, _ = strings.Cut(text, ".")
	data, err := base64.RawURLEncoding.DecodeString(t.claims)
	ok := err == nil && json.Unmarshal(data, &t) == nil
	return t, ok
}

func (t token) signedBy(workspace outbound.Origin) bool {
	return hmac.Equal([]byte(t.signature), []byte(workspace.Tag("callback", t.claims)))
}

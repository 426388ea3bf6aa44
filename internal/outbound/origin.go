package outbound

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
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

package api

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
)

// scope says whose an idempotency key is. It leaves out the API key and its name, so that a caller
// can replace their key between a request and its retry.
func (c *call) scope() string { return string(c.caller.Role) + " " + engine.Fold(c.caller.Person) }

// once makes a write that is not a command, such as creating a key, idempotent. Its answer may hold a secret, so
// it is stored encrypted under the caller's API key, which the database does not have.
func once[A any](c *call, body any, write func(store.Tx) (A, error)) (answer A, err error) {
	// A write may take a second connection, so many at once could each hold one and wait for another.
	select {
	case c.onceTurn <- struct{}{}:
		defer func() { <-c.onceTurn }()
	case <-c.ctx().Done():
		return answer, c.ctx().Err()
	}
	block, err := aes.NewCipher(c.derive("seal", c.idempotencyKey))
	if err != nil {
		return answer, err
	}
	seal, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return answer, err
	}
	sent, err := json.Marshal(body)
	if err != nil {
		return answer, err
	}
	asked := store.NewRequestKey(c.scope(), c.idempotencyKey, c.derive(c.r.Method, c.r.URL.Path, string(sent)),
		func() []byte { return c.derive(c.r.Method, c.r.URL.Path, version1Body(body)) })
	stored, err := c.config.Store.Once(c.ctx(), c.caller.Workspace, asked, func(tx store.Tx) ([]byte, error) {
		first, err := write(tx)
		if err != nil {
			return nil, err
		}
		plain, err := json.Marshal(first)
		if err != nil {
			return nil, err
		}
		return json.Marshal(seal.Seal(nil, nil, plain, nil))
	})
	if err != nil {
		return answer, err
	}
	if !asked.Repeats(stored) {
		return answer, engine.Errorf(engine.Invalid, idempotencyHeader, "this key was used for a different request")
	}
	return unseal[A](seal, stored.Result)
}

// version1Body spells out the text that format version 1 hashed for a body. It never changes.
func version1Body(body any) string {
	switch b := body.(type) {
	case client.NewKey:
		return fmt.Sprintf("wire.NewKey{Role:%q, Person:%q, Name:%q}", b.Role, b.Person, b.Name)
	case client.NewSignIn:
		return fmt.Sprintf("wire.NewSignIn{Role:%q, Person:%q}", b.Role, b.Person)
	case client.NewWorkspace:
		return fmt.Sprintf("wire.NewWorkspace{ID:%q}", b.ID)
	}
	return "<nil>"
}

func unseal[A any](seal cipher.AEAD, stored []byte) (answer A, err error) {
	var sealed []byte
	if err := json.Unmarshal(stored, &sealed); err != nil {
		return answer, err
	}
	plain, err := seal.Open(nil, nil, sealed, nil)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(plain, &answer)
	return answer, err
}

// derive returns a hash of the parts that only the holder of the caller's key can make.
func (c *call) derive(parts ...string) []byte {
	mac := hmac.New(sha256.New, []byte(c.secret))
	_, _ = fmt.Fprintf(mac, "%q", parts)
	return mac.Sum(nil)
}

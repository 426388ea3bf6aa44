package outbound

import (
	"os"
	"regexp"
	"strings"

	"github.com/allot/allot/engine"
)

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

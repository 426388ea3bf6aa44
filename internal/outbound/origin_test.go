package outbound

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
)

func TestAMissingSecretNamesTheVariableToSet(t *testing.T) {
	for workspace, variable := range map[string]string{
		"default": "ALLOT_SECRET_OPEN_AI",
		"acme":    "ALLOT_WORKSPACE_ACME__SECRET_OPEN_AI",
		"acme-eu": "ALLOT_WORKSPACE_ACME_EU__SECRET_OPEN_AI",
		"acme.eu": "ALLOT_WORKSPACE_ACME__DOT_EU__SECRET_OPEN_AI",
		"acme_eu": "ALLOT_WORKSPACE_ACME__UNDERSCORE_EU__SECRET_OPEN_AI",
		"acme--2": "ALLOT_WORKSPACE_ACME__HYPHEN__2__SECRET_OPEN_AI",
	} {
		_, err := Origin{ID: workspace}.ReadSecret("ALLOT_SECRET_OPEN_AI")
		assert.EqualError(t, err, variable+" is not set where Allot's worker runs")
	}
}

// joined returns every way to put up to n parts after a prefix.
func joined(prefix string, n int, parts ...string) []string {
	all := []string{prefix}
	if n > 0 {
		for _, part := range parts {
			all = append(all, joined(prefix+part, n-1, parts...)...)
		}
	}
	return all
}

func TestNoTwoSecretsShareAVariable(t *testing.T) {
	settable := regexp.MustCompile(`^[A-Z0-9_]+$`)
	owners := map[string][2]string{}
	for _, workspace := range joined("a", 5, "-", ".", "_", "secret", "dot", "hyphen") {
		for _, name := range joined(engine.SecretPrefix, 3, "_", "SECRET") {
			variable := Origin{ID: workspace}.variable(name)
			if other, taken := owners[variable]; taken {
				t.Fatalf("%s in %s and %s in %s are both %s", name, workspace, other[0], other[1], variable)
			}
			if !settable.MatchString(variable) || strings.HasPrefix(variable, engine.SecretPrefix) {
				t.Fatalf("%s cannot be set in a shell, or can be read by the default workspace", variable)
			}
			owners[variable] = [2]string{name, workspace}
		}
	}
}

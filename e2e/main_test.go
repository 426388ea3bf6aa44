// Package e2e tests the allot program from outside, on real PostgreSQL and real Temporal.
package e2e

import (
	"testing"

	"github.com/allot/allot/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

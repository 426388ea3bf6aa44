package parse_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/internal/parse"
)

// Package sheet tests the many spellings of a time of day.
func TestATimestampNeedsAZoneOfItsOwnOrAGivenOne(t *testing.T) {
	for _, text := range []string{"2027-03-01T09:00:00Z", " 2027-03-01 14:30 +05:30", "2027-03-01t10:00:00+01"} {
		at, ok := parse.Timestamp(text, nil)
		assert.True(t, ok && at.Equal(time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)), text)
	}
	_, ok := parse.Timestamp("2027-03-01 09:00", nil)
	assert.False(t, ok)
	at, _ := parse.Timestamp("2027-03-01 09:00", time.FixedZone("", 3600))
	assert.Equal(t, "2027-03-01T09:00:00+01:00", at.Format(time.RFC3339))
}

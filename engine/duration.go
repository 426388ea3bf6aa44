package engine

import (
	"fmt"
	"strings"
	"time"
)

// Duration is a length of time that reads and writes as 45s, 10m or 1h30m.
type Duration time.Duration

// String returns the shortest form of d.
func (d Duration) String() string {
	text := time.Duration(d).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as 45s, 10m or 1h30m", text)
	}
	*d = Duration(parsed)
	return nil
}

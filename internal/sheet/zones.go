package sheet

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

var zoneWord = regexp.MustCompile(`[a-z]+`)

// loadZone also finds asia/kolkata and America/New York.
func loadZone(name string) (*time.Location, error) {
	joined := strings.ReplaceAll(strings.ReplaceAll(strings.Join(strings.Fields(plainly(name)), "_"), "_/", "/"), "/_", "/")
	titled := zoneWord.ReplaceAllStringFunc(joined, func(word string) string {
		switch word {
		case "utc", "gmt", "us":
			return strings.ToUpper(word)
		case "au", "es", "of":
			return word
		}
		return strings.ToUpper(word[:1]) + word[1:]
	})
	for _, spelling := range []string{titled, name} {
		if zone, err := time.LoadLocation(spelling); err == nil && spelling != "Local" {
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%s is not a time zone such as Asia/Kolkata", quote(name))
}

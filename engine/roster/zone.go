package roster

import (
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/internal/show"
)

var zones sync.Map

// name to *time.Location

func zone(name string) (*time.Location, error) {
	if known, ok := zones.Load(name); ok {
		return known.(*time.Location), nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return time.UTC, engine.Errorf(engine.Invalid, "timezone", "unknown time zone %q; use a name such as Asia/Kolkata or UTC", show.Clip(name))
	}
	zones.Store(name, location)
	return location, nil
}

var zoneWord = regexp.MustCompile(`[a-z]+`)

// Zone finds a time zone as people type it: asia/kolkata and America/New York too.
func Zone(typed string) (*time.Location, error) {
	if known, ok := zones.Load(typed); ok {
		return known.(*time.Location), nil
	}
	joined := strings.NewReplacer("_/_", "/", "_/", "/", "/_", "/").Replace(strings.Join(strings.Fields(engine.Fold(show.Clip(typed))), "_"))
	usual := zoneWord.ReplaceAllStringFunc(joined, func(word string) string {
		switch word {
		case "utc", "gmt", "us":
			return strings.ToUpper(word)
		case "au", "es", "of":
			return word
		}
		return strings.ToUpper(word[:1]) + word[1:]
	})
	if location, err := zone(usual); err == nil {
		return location, nil
	}
	return zone(strings.TrimSpace(typed))
}

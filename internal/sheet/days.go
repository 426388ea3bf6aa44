package sheet

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/allot/allot/engine"
)

var (
	dayRange = regexp.MustCompile(`\s*(\p{Pd}|\.\.|\b(to|through|thru)\b)\s*`)
	dayGap   = regexp.MustCompile(`[\s,;|/&+.]+|\band\b`)
	dayWords = strings.NewReplacer("weekdays", "mon-fri", "weekday", "mon-fri", "weekends", "sat-sun", "weekend", "sat-sun",
		"daily", "mon-sun", "every day", "mon-sun", "everyday", "mon-sun")
)

// parseWeekday reads an English day's name, its plural, or its first two or more letters.
func parseWeekday(word string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 2 && strings.HasPrefix(strings.ToLower(day.String())+"s", word) {
			return day, true
		}
	}
	return 0, false
}

// parseDays reads Mon-Fri, "sat, sun", weekdays and the like. It returns them from Monday on.
func parseDays(text string) ([]string, error) {
	bad := fmt.Errorf("%s is not a list of days such as mon-fri or \"sat, sun\"", quote(text))
	if len(text) > engine.MaxNameBytes {
		return nil, bad
	}
	var on [7]bool
	for _, entry := range dayGap.Split(dayRange.ReplaceAllString(dayWords.Replace(normalize(text)), "-"), -1) {
		if entry == "" {
			continue
		}
		from, to, isRange := strings.Cut(entry, "-")
		if !isRange {
			to = from
		}
		day, knownFirst := parseWeekday(from)
		last, knownLast := parseWeekday(to)
		if !knownFirst || !knownLast {
			return nil, bad
		}
		for on[last] = true; day != last; day = (day + 1) % 7 {
			on[day] = true
		}
	}
	var days []string
	for i := 1; i <= 7; i++ {
		if on[i%7] {
			days = append(days, engine.Weekdays[i%7])
		}
	}
	if days == nil {
		return nil, bad
	}
	return days, nil
}

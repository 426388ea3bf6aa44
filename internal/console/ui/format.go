// Package ui holds the console's building blocks: forms and their controls, charts, icons and the
// formatting of numbers. It knows nothing of requests or pages.
package ui

import (
	"fmt"
	"hash/crc32"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Number formats 12345 as 12,345.
func Number[N int | int64](n N) string { return message.NewPrinter(language.English).Sprint(n) }

// Counted returns a count with its noun, such as 1 item, 2 items or 3 people.
func Counted(n int, noun string) string {
	switch {
	case n == 1:
	case noun == "person":
		noun = "people"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Brief formats a length of time in at most two units: 45s, 12m, 2h 5m, 3d 4h.
func Brief(d time.Duration) string {
	const day = 24 * time.Hour
	pair := func(large time.Duration, unit string, small time.Duration, smallUnit string) string {
		if rest := d % large / small; rest > 0 && d < 10*large {
			return fmt.Sprintf("%d%s %d%s", d/large, unit, rest, smallUnit)
		}
		return fmt.Sprintf("%d%s", d/large, unit)
	}
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d, 0)/time.Second)
	case d < time.Hour:
		return pair(time.Minute, "m", time.Second, "s")
	case d < day:
		return pair(time.Hour, "h", time.Minute, "m")
	}
	return pair(day, "d", time.Hour, "h")
}

// Words turns a name such as at_capacity into At capacity.
func Words[T ~string](name T) string {
	letters := []rune(strings.NewReplacer("_", " ", "-", " ").Replace(string(name)))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	if rest, ok := strings.CutPrefix(string(letters), "Sla "); ok {
		return "SLA " + rest
	}
	return string(letters)
}

func initials(name string) string {
	var letters []rune
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if letters = append(letters, unicode.ToUpper([]rune(word)[0])); len(letters) == 2 {
			break
		}
	}
	return string(letters)
}

// hue gives a person the same colour on every page.
func hue(id string) string { return fmt.Sprint("hue-", crc32.ChecksumIEEE([]byte(id))%6) }

func percent(part, whole float64) string {
	if whole <= 0 {
		return "0%"
	}
	return fmt.Sprintf("%.2f%%", 100*min(part/whole, 1))
}

package sheet

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/allot/allot/engine"
)

// capEntry ends at the number, since a rule's id may hold a separator.
var capEntry = regexp.MustCompile(`^(.+?)\s*[=:]\s*(\d+)[ \t]*(?:[` + listSeparators + `]\s*|$)`)

// capsReader makes a reader of "chat=2, email=5".
func (t *table) capsReader(workspace engine.Workspace) func(string) (map[string]int, error) {
	var known []string
	for _, rule := range workspace.Rules {
		known = append(known, rule.ID)
	}
	rules, limit := t.names("rule", known), wholeNumber(t, 1, math.MaxInt32)
	return func(text string) (map[string]int, error) {
		caps := map[string]int{}
		for rest := text; rest != ""; {
			match := capEntry.FindStringSubmatch(rest)
			if match == nil {
				return nil, fmt.Errorf("%s is not a list of rules with their caps, such as chat=2, email=5", quote(text))
			}
			rule, err := rules.one(match[1])
			if err != nil {
				return nil, err
			}
			if caps[rule] > 0 {
				return nil, fmt.Errorf("it has two caps for %s", quote(rule))
			}
			if caps[rule], err = limit(match[2]); err != nil {
				return nil, err
			}
			rest = rest[len(match[0]):]
		}
		return caps, nil
	}
}

func capsCell(caps map[string]int) string {
	var entries []string
	for _, rule := range slices.Sorted(maps.Keys(caps)) {
		entries = append(entries, fmt.Sprintf("%s=%d", rule, caps[rule]))
	}
	return strings.Join(entries, ", ")
}

// parseShare reads 0.5 or 50%.
func (t *table) parseShare(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
	number, err := t.parseNumber(strings.TrimSpace(digits))
	if err != nil {
		return 0, err
	}
	if percent {
		number += "e-2"
	}
	share, _ := strconv.ParseFloat(string(number), 64) // one that overflows is refused below
	if share < 0.01 || share > engine.MaxShare {
		return 0, fmt.Errorf("%s is not a share from 0.01 to %d, such as 0.5 or 50%%", quote(text), engine.MaxShare)
	}
	return share, nil
}

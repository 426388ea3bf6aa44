package console

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/console/ui"
)

// Criteria is a when and an unless as a form shows them. A form embeds it, and the form library
// fills only what is exported.
type Criteria struct {
	Only   []testRow `json:"only"`
	Except []testRow `json:"except"`
}

// testRow is one key of a condition.
type testRow struct {
	// Or starts another alternative.
	Or     bool     `json:"or"`
	Key    string   `json:"key"`
	Test   string   `json:"test"`
	Values []string `json:"values"`
	// OrBlank adds the blank to the values.
	OrBlank bool   `json:"or_blank"`
	Min     string `json:"min"`
	Max     string `json:"max"`
	// Stored is the test as JSON, which is saved again if the row still says the same. The controls
	// alone would lose the order of values, and whether a single one stood in a list.
	Stored string `json:"stored"`
}

// The values of testRow.Test.
const (
	testOneOf    = ""
	testBetween  = "between"
	testContains = "contains"
	testBlank    = "blank"
)

func criteriaOf(when, unless engine.Conditions) Criteria {
	return Criteria{testRows(when), testRows(unless)}
}

func testRows(conditions engine.Conditions) (rows []testRow) {
	for i, condition := range conditions {
		for j, key := range slices.Sorted(maps.Keys(condition)) {
			row := rowOfTest(key, condition[key])
			stored, _ := json.Marshal(engine.Fields{key: condition[key]}) // it was read from JSON
			row.Or, row.Stored = i > 0 && j == 0, string(stored)
			rows = append(rows, row)
		}
	}
	return rows
}

func rowOfTest(key string, test any) testRow {
	keys, isMap := test.(map[string]any)
	list, _ := test.([]any)
	switch {
	case keys["contains"] != nil:
		return testRow{Key: key, Test: testContains, Values: typedValues(keys["contains"])}
	case isMap:
		return testRow{Key: key, Test: testBetween, Min: typedValue(keys["min"]), Max: typedValue(keys["max"])}
	case len(typedValues(test)) == 0:
		return testRow{Key: key, Test: testBlank}
	}
	return testRow{Key: key, Values: typedValues(test), OrBlank: slices.Contains(list, nil)}
}

// read returns the when and the unless whose controls begin with the prefix.
func (c Criteria) read(d *draft, prefix string) (when, unless engine.Conditions) {
	return readConditions(d, prefix+"when", prefix+"only", c.Only), readConditions(d, prefix+"unless", prefix+"except", c.Except)
}

func readConditions(d *draft, place, list string, rows []testRow) (conditions engine.Conditions) {
	d.shows(place, list)
	for i, row := range rows {
		if i == 0 || row.Or {
			conditions = append(conditions, engine.Fields{})
		}
		name, last := ui.RowName(list, i), len(conditions)-1
		if _, twice := conditions[last][row.Key]; twice {
			d.Refuse(name+".key", "tests "+row.Key+" twice; put its values in one row, or join the rows with or")
		} else if lack := row.lack(); lack != "" {
			d.Refuse(name+".key", lack+", or remove the row")
		}
		conditions[last][row.Key] = row.test()
		// The engine numbers the alternatives only when there are several.
		d.shows(place+"."+row.Key, name+".key")
		d.shows(ui.RowName(place, last)+"."+row.Key, name+".key")
	}
	return conditions
}

// lack says what an unfinished row needs.
func (r testRow) lack() string {
	switch {
	case r.Key == "":
		return "choose what to test"
	case r.Test == testBetween && r.Min == "" && r.Max == "":
		return "give " + r.Key + " a lower or an upper end"
	case r.Test != testBetween && r.Test != testBlank && len(r.Values) == 0 && !r.OrBlank:
		return "give " + r.Key + " a value"
	}
	return ""
}

// test returns the row's part of a condition. Its values are text, which the engine reads by the field's kind.
func (r testRow) test() any {
	var was engine.Fields
	_ = json.Unmarshal([]byte(r.Stored), &was) // a new row has none
	if stored, has := was[r.Key]; has && r.saysSame(rowOfTest(r.Key, stored)) {
		return stored
	}
	values := meantValues(r.Values)
	switch {
	case r.Test == testBlank:
		return nil
	case r.Test == testBetween:
		return map[string]any{"min": meantValue(r.Min), "max": meantValue(r.Max)}
	case r.Test == testContains:
		return map[string]any{"contains": aloneOrList(values)}
	case r.OrBlank:
		values = append(values, nil)
	}
	return aloneOrList(values)
}

func (r testRow) saysSame(other testRow) bool {
	set := func(values []string) map[string]bool {
		folded := map[string]bool{}
		for _, value := range values {
			folded[engine.Fold(value)] = true
		}
		return folded
	}
	return r.Test == other.Test && r.OrBlank == other.OrBlank && r.Min == other.Min && r.Max == other.Max &&
		maps.Equal(set(r.Values), set(other.Values))
}

// conditionsInWords continues a sentence that says which work is meant.
func conditionsInWords(when, unless engine.Conditions) (text string) {
	if len(when) > 0 {
		text = ", when " + when.String()
	}
	if len(unless) > 0 {
		text += ", unless " + unless.String()
	}
	return text
}

package console

import (
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
	"github.com/allot/allot/internal/console/ui"
)

// subject is something that a condition can test.
type subject struct {
	key, label string
	kind       engine.FieldKind
	// choices is empty when values are typed.
	choices    []ui.Option
	neverBlank bool
}

// subjectsOf returns what conditions can test on tickets of these types, or on their stages.
func subjectsOf(groups []string, ofStage bool, types ...engine.Type) []subject {
	subjects := []subject{
		{engine.KeyPriority, "Priority", engine.FieldDropdown, ui.Worded(engine.Priorities), true},
		{engine.KeyTitle, "Title", engine.FieldText, nil, false},
		{engine.KeyGroup, "Group", engine.FieldText, choicesOf(engine.Field{Options: groups}), false},
	}
	// Where several types have a subject, their choices count together.
	add := func(s subject) {
		i := slices.IndexFunc(subjects, func(known subject) bool { return sameName(known.key, s.key) })
		if i < 0 {
			subjects = append(subjects, s)
			return
		}
		for _, choice := range s.choices {
			if !slices.ContainsFunc(subjects[i].choices, func(known ui.Option) bool { return sameName(known.Value, choice.Value) }) {
				subjects[i].choices = append(subjects[i].choices, choice)
			}
		}
	}
	if ofStage {
		add(subject{engine.KeyInstance, "Round of the stage", engine.FieldNumber, nil, true})
	}
	for _, t := range types {
		add(subject{engine.KeyStatus, "Status", engine.FieldText, choicesOf(engine.Field{Options: t.Statuses}), true})
		for _, field := range t.Fields {
			key, label := validate.ConditionKey(field.ID), field.ID
			if key != field.ID {
				label += " (field)"
			}
			add(subject{key, label, field.Kind, choicesOf(field), false})
		}
	}
	return subjects
}

// choicesOf returns the values that a field can have, or none if they are typed.
func choicesOf(field engine.Field) (choices []ui.Option) {
	if field.Kind == engine.FieldBoolean {
		return []ui.Option{{Value: "true", Label: "Yes"}, {Value: "false", Label: "No"}}
	}
	for _, option := range field.Options {
		choices = append(choices, ui.Option{Value: typedValue(option), Label: option})
	}
	return choices
}

// tests returns those that suit the subject, and the one that a row already has.
func (s subject) tests(held string) (options []ui.Option) {
	add := func(test, label string, suits bool) {
		if suits || test == held {
			options = append(options, ui.Option{Value: test, Label: label})
		}
	}
	wordy := s.kind == engine.FieldText || s.kind.IsList()
	add(testOneOf, "is one of", true)
	add(testBetween, "is between", !wordy && s.kind != engine.FieldBoolean)
	add(testContains, "contains", wordy || s.kind.HasOptions() && s.key != engine.KeyPriority)
	add(testBlank, "is blank", !s.neverBlank)
	return options
}

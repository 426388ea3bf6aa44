package ui

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/a-h/templ"
)

// around draws its children first and their frame afterwards, so that the frame can depend on the fields among them.
func (f *Form) around(frame func(fields []Option, content templ.Component) templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children, before := templ.GetChildren(ctx), len(f.drawn)
		ctx = templ.ClearChildren(ctx)
		var content strings.Builder
		if err := children.Render(ctx, &content); err != nil {
			return err
		}
		return frame(f.drawn[before:], templ.Raw(content.String())).Render(ctx, w)
	})
}

// Fold hides the fields that are its children behind a title, unless one has a value or was refused.
func (f *Form) Fold(title, hint string) templ.Component {
	return f.around(func(fields []Option, content templ.Component) templ.Component {
		return fold(title, hint, slices.ContainsFunc(fields, func(field Option) bool { return f.InUse(field.Value) }), content)
	})
}

// ProblemsAbove is Problems followed by its children, whose labels it can then use.
func (f *Form) ProblemsAbove(outcome string) templ.Component {
	return f.around(func(_ []Option, content templ.Component) templ.Component {
		return templ.Join(f.Problems(outcome), content)
	})
}

// InUse reports whether there is a value or a refusal at a place or inside it.
func (f *Form) InUse(place string) bool {
	for name := range f.values {
		if _, ok := Inside(name, place); ok && f.Get(name) != "" {
			return true
		}
	}
	return f.problem(place) != ""
}

// labelOf returns the label of the innermost field that has been drawn around a place.
func (f *Form) labelOf(place string) (label string) {
	for _, field := range f.drawn {
		if _, ok := Inside(place, field.Value); ok {
			label = field.Label
		}
	}
	return label
}

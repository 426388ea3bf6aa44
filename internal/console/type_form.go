package console

import (
	"maps"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/console/ui"
)

var typeEditor = editor[engine.Type]{
	noun: "type", list: "/setup/types", page: (*visit).typePage,
	in:  func(w *engine.Workspace) *[]engine.Type { return &w.Types },
	out: func(r *engine.Removal) *[]string { return &r.Types },
	id:  func(t *engine.Type) *string { return &t.ID },
	initial: func(*visit, engine.Workspace) engine.Type {
		return engine.Type{Statuses: []string{"new", "in-progress", "resolved"}, Done: []string{"resolved"}}
	},
	toForm: formOfType, fromForm: readType,
}

type typeForm struct {
	engine.Type
	Steps  []triageRow `json:"triage"`
	Output []outputRow `json:"output"`
}

// outputRow is one field of a stage's output.
type outputRow struct {
	Stage string `json:"stage"`
	engine.Field
}

// triageRow has the fields that it sets in a list, since a control's name cannot hold a user's text.
type triageRow struct {
	Criteria
	Set    engine.Defaults `json:"set"`
	Fields []valuesRow     `json:"fields"`
}

func formOfType(t engine.Type) any {
	var steps []triageRow
	for _, entry := range t.Triage {
		step := triageRow{Criteria: criteriaOf(entry.When, entry.Unless), Set: entry.Set}
		for _, id := range slices.Sorted(maps.Keys(entry.Set.Fields)) {
			step.Fields = append(step.Fields, valuesRow{id, typedValues(entry.Set.Fields[id])})
		}
		step.Set.Fields = nil
		steps = append(steps, step)
	}
	var outputs []outputRow
	for _, stage := range t.Stages {
		for _, field := range t.OutputsOf(stage) {
			outputs = append(outputs, outputRow{stage, field})
		}
	}
	t.Triage, t.Outputs = nil, nil
	return typeForm{t, steps, outputs}
}

func readType(d *draft) engine.Type {
	var form typeForm
	d.Decode(&form)
	form.Triage = nil
	for i, step := range form.Steps {
		form.Triage = append(form.Triage, step.entry(d, ui.RowName("triage", i)))
	}
	form.Outputs = readOutputs(d, form.Output)
	return form.Type
}

func readOutputs(d *draft, rows []outputRow) map[string][]engine.Field {
	outputs := map[string][]engine.Field{}
	for i, output := range rows {
		row, stage := ui.RowName("output", i), engine.Fold(output.Stage)
		if stage == "" {
			d.Refuse(row+".stage", "name the stage that each field belongs to")
		}
		d.shows("outputs."+stage, row+".stage")
		for _, key := range []string{".id", ".kind", ".options"} {
			d.shows(ui.RowName("outputs."+stage, len(outputs[stage]))+key, row+key)
		}
		outputs[stage] = append(outputs[stage], output.Field)
	}
	return outputs
}

func (r triageRow) entry(d *draft, row string) engine.Triage {
	entry := engine.Triage{Set: r.Set}
	entry.When, entry.Unless = r.read(d, row+".")
	entry.Set.Fields = engine.Fields{}
	for i, field := range r.Fields {
		name := ui.RowName(row+".fields", i) + ".field"
		if _, twice := entry.Set.Fields[field.Field]; twice {
			d.Refuse(name, "sets "+field.Field+" twice")
		} else if len(field.Values) == 0 {
			d.Refuse(name, "give "+field.Field+" a value, or remove the row")
		}
		entry.Set.Fields[field.Field] = aloneOrList(meantValues(field.Values))
		d.shows(row+".set.fields."+field.Field, name)
	}
	return entry
}

// typeAsDrafted returns the statuses and fields that the form has now, so that triage can use them before they are saved.
func typeAsDrafted(d *draft) engine.Type {
	t := engine.Type{Statuses: d.All("statuses")}
	for _, row := range d.RowNames("fields") {
		if id := d.Get(row + ".id"); id != "" {
			t.Fields = append(t.Fields, engine.Field{ID: id, Kind: engine.FieldKind(d.Get(row + ".kind")), Options: d.All(row + ".options")})
		}
	}
	return t
}

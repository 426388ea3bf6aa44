package console

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/console/ui"
)

// stageForm is what starts a stage, or with only Fields or Output what completes one.
type stageForm struct {
	Stage  string      `json:"stage"`
	Key    string      `json:"key"`
	Fields []valuesRow `json:"fields"`
	Input  string      `json:"input"`
	Output string      `json:"output"`
}

func startID(ticket string) string { return "start-" + elementID(ticket) }

// endID differs between instances, so that what was typed for one is not kept for the next.
func endID(item engine.Item) string {
	return "end-" + elementID(item.Ref().String()) + "-" + strconv.Itoa(item.Instance)
}

// draft shows the form with a row for each of the fields, which may have changed since it was drawn.
func (f stageForm) draft(id string, fields []engine.Field) *draft {
	typed := f.Fields
	f.Fields = make([]valuesRow, len(fields))
	for i, field := range fields {
		if j := slices.IndexFunc(typed, func(row valuesRow) bool { return sameName(row.Field, field.ID) }); j >= 0 {
			f.Fields[i] = typed[j]
		}
	}
	return &draft{Form: ui.FormOf(f).Within(id)}
}

// readStageForm returns what was posted, the item that it is about and that item's type.
func (v *visit) readStageForm(ref engine.Ref) (form stageForm, item engine.Item, kind engine.Type, err error) {
	ui.Posted(v.r.PostForm).Decode(&form)
	err = v.read(func(b *scheduler.Board) (err error) {
		item, err = b.Item(ref)
		kind, _ = typeEditor.find(b.Config(), item.Type) // a closed ticket may have outlived its type
		return err
	}, ref.Ticket)
	return form, item, kind, err
}

func (v *visit) activate() error {
	form, ticket, kind, err := v.readStageForm(engine.Ref{Ticket: v.param("ticket")})
	if err != nil {
		return err
	}
	d := form.draft(startID(ticket.ID), kind.Fields)
	cmd := engine.Activate{
		Ticket: engine.Ticket{ID: ticket.ID}, Stage: form.Stage,
		Fields: fieldsOf(form.Fields, kind.Fields), Input: d.payload("input"),
	}
	if form.Key != "" {
		cmd.Stage += ":" + form.Key
	}
	// The engine would answer with the open instance, and drop the fields and the input.
	if err := v.look(func(b *scheduler.Board) {
		if open, _ := b.Item(engine.Ref{Ticket: ticket.ID, Stage: cmd.Stage}); open.Open && open.Stage != "" {
			d.Refuse("stage", open.Stage+" is open already; complete or cancel it first, or give another key")
		}
	}); err != nil {
		return err
	}
	return v.sendForm(d, cmd, "Started "+cmd.Stage+".", v.startForm(d, ticket.ID, kind))
}

func (v *visit) endStage() error {
	cmd := engine.End{Ref: v.ref(), Cancel: v.param("do") == "cancel"}
	if cmd.Cancel {
		return v.act(cmd, "Cancelled "+cmd.String()+".")
	}
	form, item, kind, err := v.readStageForm(cmd.Ref)
	if err != nil {
		return err
	}
	declared := kind.OutputsOf(item.Stage)
	d := form.draft(endID(item), declared)
	if cmd.Output = d.payload("output"); len(form.Fields) > 0 {
		if cmd.Output, err = json.Marshal(fieldsOf(form.Fields, declared)); err != nil {
			return err
		}
	}
	return v.sendForm(d, cmd, "Completed "+cmd.String()+".", v.endForm(d, item, declared, v.param("from")))
}

// sendForm is act for a form within a live page. A refusal of what was typed redraws that form alone.
func (v *visit) sendForm(d *draft, cmd engine.Command, done string, form templ.Component) error {
	if d.Valid() {
		err := v.act(cmd, done)
		if code := engine.CodeOf(err); code != engine.Invalid && code != engine.TooLarge {
			return err
		}
		if err := d.note(err); err != nil {
			return err
		}
	}
	v.w.Header().Set("HX-Retarget", "#"+d.ID())
	v.w.Header().Set("HX-Reswap", "outerHTML")
	return v.renderAs(http.StatusUnprocessableEntity, form)
}

// meantAsJSON matches the start of an object, or of a list that words in brackets would not be mistaken for.
var meantAsJSON = regexp.MustCompile(`^(\{|\[\s*["{])`)

// payload reads a control as a stage's input or output: a JSON object or list as it is, and anything else as text.
func (d *draft) payload(name string) json.RawMessage {
	text := d.Get(name)
	if text == "" {
		return nil
	}
	var data json.RawMessage
	err := json.Unmarshal([]byte(text), &data)
	if err == nil && strings.ContainsAny(text[:1], "{[") {
		return data
	}
	if meantAsJSON.MatchString(text) {
		d.Refuse(name, "starts like JSON but is not: "+err.Error()+". Fix it, or start with a word to pass it on as text")
	}
	data, _ = json.Marshal(text) // a string always marshals
	return data
}

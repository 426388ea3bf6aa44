package console

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
)

// studioSite has chen hold an episode's script, which takes any output, and its review, which declares one.
func studioSite(t *testing.T) *site {
	s := newSite(t)
	s.apply(`
types:
  - id: episode
    statuses: [open, released]
    done: [released]
    stages: [script, dub, review]
    fields: [{id: language, kind: dropdown, options: [english, hindi, tamil]}]
    outputs: {review: [{id: approved, kind: boolean, required: true}, {id: notes, kind: text}, {id: score, kind: number}]}`)
	s.ticket(`{id: e1, type: episode, group: studio, title: Pilot}`)
	s.giveChen("script", `"Shorten scene 2"`)
	s.giveChen("review", `{"script": "s3://scripts/e1", "round": 2}`)
	return s
}

func (s *site) giveChen(stage, input string) {
	ref := s.do(engine.Activate{Ticket: engine.Ticket{ID: "e1"}, Stage: stage, Input: []byte(input)}).Item.Ref()
	s.do(engine.Override{Ref: ref, Assignee: "chen"})
}

func TestATypedOutputIsDataOnlyIfItIsAnObjectOrAList(t *testing.T) {
	t.Parallel()
	s := studioSite(t)
	chen := s.as(access.Member, "chen")
	complete := func(output string) answer {
		return chen.post(base+"/item/end?ticket=e1&stage=script", "output="+url.QueryEscape(output))
	}
	for typed, want := range map[string]string{
		` {"approved": true}`: `{"approved":true}`, `[1, 2]`: `[1,2]`,
		"Looks fine": `"Looks fine"`, "42": `"42"`, "[draft] done": `"[draft] done"`, " ": "",
	} {
		assert.Equal(t, http.StatusOK, complete(typed).status, typed)
		assert.Equal(t, want, string(s.item("e1", "script").Output))
		s.giveChen("script", "null")
	}
	refused := complete(`{approved: true}`)
	assert.Contains(t, refused.text(), "starts like JSON but is not")
	assert.Contains(t, refused.text(), "{approved: true}</textarea>")
	assert.True(t, s.item("e1", "script").Open)
}

func TestADeclaredOutputIsRefusedByItsFieldAndShownAsText(t *testing.T) {
	t.Parallel()
	s := studioSite(t)
	chen := s.as(access.Member, "chen")
	const path = base + "/item/end?ticket=e1&stage=review"
	const form = "fields[0].field=notes&fields[0].values=<b id=x>&fields[1].field=approved&fields[1].values=false&fields[2].field=score&fields[2].values="
	refused := chen.post(path, form+"high")
	assert.Equal(t, http.StatusUnprocessableEntity, refused.status)
	assert.Regexp(t, `Score:\s+must be a number, not "high"`, refused.text())
	assert.Contains(t, refused.html, "&lt;b id=x&gt;</textarea>")
	assert.Contains(t, refused.html, `value="false" checked`)

	assert.Equal(t, http.StatusOK, chen.post(path, form+"4.50").status)
	assert.Contains(t, chen.get(base+"/tickets/e1?stage=review").html,
		"<dt>Approved</dt><dd>No</dd><dt>Notes</dt><dd>&lt;b id=x&gt;</dd><dt>Score</dt><dd>4.50</dd>")
	assert.Equal(t, http.StatusConflict, chen.post(path, form+"1").status)
}

func TestATicketWithOpenStagesDoesNotLookLikeAProblem(t *testing.T) {
	t.Parallel()
	lead := studioSite(t).as(access.Supervisor, "lead")
	for _, path := range []string{"/floor", "/tickets", "/tickets/e1", "/tickets/e1?instance=0"} {
		page := lead.get(base + path).html
		assert.NotRegexp(t, `No rule(<| covers)|Outside the rules|Why nobody|127.0.0.1:9/`, page, path)
		assert.Regexp(t, `In script, review|of 2 open`, page, path)
	}
}

func TestTheTypeFormPutsARefusedOutputBesideItsRow(t *testing.T) {
	t.Parallel()
	admin := studioSite(t).as(access.Admin, "")
	const form = "id=show&statuses=new&stages=cut&output[0].stage=cut&output[0].id=ok&output[0].kind=boolean&output[1].id=grade&"
	for rest, control := range map[string]string{
		"output[1].stage=Cut&output[1].kind=":     "kind",
		"output[1].stage=cat&output[1].kind=text": "stage",
		"output[1].kind=text":                     "stage",
	} {
		assert.Regexp(t, `aria-invalid="true" id="f-output\[1\].`+control, admin.save(base+"/setup/types/edit", form+rest).html, rest)
	}
	assert.Equal(t, http.StatusOK, admin.save(base+"/setup/types/edit", form+"output[1].stage=Cut&output[1].kind=text").status)
	kind, _ := typeEditor.find(admin.export(), "show")
	assert.Len(t, kind.Outputs["cut"], 2)
}

package console

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
)

// inForm selects within the form that completes a stage of e1.
func (s *site) inForm(stage, selector string) string {
	return "#" + endID(s.item("e1", stage)) + " " + selector
}

func (b *tab) snap(name string) {
	if *screenshots != "" {
		b.photograph(name)
	}
}

// doubleClick clicks twice on one spot, whatever is there by the second time.
func (b *tab) doubleClick(selector string, between func()) {
	b.idle()
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%q))`, selector)))
	require.NoError(b.t, err)
	b.run(chromedp.MouseClickXY(at[0], at[1]))
	between()
	b.run(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	b.idle()
}

func doubleComplete(t *testing.T, browser context.Context) {
	s := studioSite(t)
	s.do(engine.End{Ref: engine.Ref{Ticket: "e1", Stage: "review"}, Cancel: true})
	s.giveChen("dub", `"Sing it"`)
	b := s.signIn(browser, access.Member, "chen")
	b.doubleClick("#held [value=complete]", func() { b.until(`document.querySelectorAll(".stage-form").length == 1`) })
	assert.NotEqual(t, s.item("e1", "script").Open, s.item("e1", "dub").Open, "the second click falls on the next stage's button")
}

func reviewOnMyWork(t *testing.T, browser context.Context) {
	s := studioSite(t)
	b := s.signIn(browser, access.Member, "chen")
	b.sees("#held", "Shorten scene 2")
	b.fill(s.inForm("script", "textarea"), `{"pages": 12}`)
	b.fill(s.inForm("review", "textarea"), "Too <b>slow</b>")
	b.fill(s.inForm("review", `[name="fields[2].values"]`), "4")
	b.click(s.inForm("review", "[value=complete]"))
	b.sees(s.inForm("review", "[role=alert]"), "Approved: is required")
	s.do(engine.Update{Ticket: engine.Ticket{ID: "e1", Title: engine.Set("Renamed meanwhile")}})
	b.sees("#held", "Renamed meanwhile")
	b.sees(s.inForm("review", ".problem"), "is required")
	b.snap("studio-refused")

	b.click(s.inForm("review", "[value=false]"))
	b.click(s.inForm("review", "[value=complete]"))
	b.sees("#toast", "Completed e1/review")
	assert.JSONEq(t, `{"approved": false, "notes": "Too <b>slow</b>", "score": 4}`, string(s.item("e1", "review").Output))
	b.until(`document.querySelectorAll(".stage-form").length == 1`)

	b.doubleClick(s.inForm("script", "[value=complete]"), func() {})
	b.sees("main", "Nothing in hand")
	b.sees("#toast", "Completed e1/script")
	assert.JSONEq(t, `{"pages": 12}`, string(s.item("e1", "script").Output))
}

func reworkFromTheTicket(t *testing.T, browser context.Context) {
	s := studioSite(t)
	b := s.signIn(browser, access.Supervisor, "lead")
	b.open("/tickets/e1?stage=review")
	b.click(s.inForm("review", "[value=true]"))
	b.fill(s.inForm("review", "textarea"), "Good\nShip it")
	b.press("Complete")
	b.sees(".timeline .payload", "Approved\nYes\nNotes\nGood\nShip it")

	b.unfold("Input and fields")
	b.fill("[name=input]", "Redo the song")
	b.choose(`.start [name="fields[0].values"]`, "tamil")
	b.press("Start stage")
	b.sees(".start .problem", "script is open already")
	b.snap("studio-start")
	b.choose(".start [name=stage]", "dub")
	b.doubleClick(".start button", func() {})
	b.sees("#toast", "Started dub.")
	b.until(`!document.querySelector(".problem") && document.querySelector("[name=input]").value == ""`)
	dub := s.item("e1", "dub")
	assert.Equal(t, []any{`"Redo the song"`, "tamil"}, []any{string(dub.Input), dub.Fields["language"]})

	b.open("/tickets/e1?stage=dub")
	b.choose("[name=agent]", "drafter")
	b.press("Override")
	b.sees("#toast", "Gave e1/dub to the agent drafter.")
	b.sees("#holder", "drafter")
}

func studioFits(t *testing.T, browser context.Context) {
	studioSite(t).signIn(browser, access.Admin, "chen").survey("studio", []string{
		"/work", "/tickets", "/tickets/e1?stage=review", "/tickets/e1?instance=0", "/floor", "/setup/types/edit?id=episode",
	})
}

package console

import (
	"context"
	"io"
	"strings"

	"github.com/a-h/templ"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/access"
)

// warningWords replaces the phrases of the engine's warnings that name a file's keys.
var warningWords = strings.NewReplacer(
	"set max_active on the rule or on each of its people", "give the rule a cap, or each of its people their own",
	"has max_active", "has an own cap of",
	"a max_active above", "an own cap above",
	"raise that with caps", "raise that under Caps by rule",
	"has neither notify nor fallback", "mails nobody and has no fallback agent",
	"set direction to asc for the earliest first, or to desc to keep this", "choose a direction under Queue order",
)

// ruleWarnings shows the warnings about a rule as it is stored.
func (v *visit) ruleWarnings(id string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		if id == "" || !v.Has(access.Admin) {
			return nil
		}
		var all engine.Applied
		if err := v.look(func(b *scheduler.Board) { all.WarningDetails = b.Warnings() }); err != nil {
			return err
		}
		own, _ := all.WarningsAbout("rule", id)
		return warnings(own).Render(ctx, w)
	})
}

package validate

import (
	"slices"

	"github.com/allot/allot/engine"
)

func (p *Proposal) checkSLA(s, _ engine.SLA) (engine.SLA, error) {
	c := &checker{Proposal: p}
	resolveKey(c, "type", &s.Type, c.cover)
	if c.refuseIf(s.Type == "", "type", "an SLA needs a type"); c.err != nil {
		return s, c.err
	}
	resolveKey(c, "stage", &s.Stage, c.stage())
	resolveList(c, "statuses", &s.Statuses, c.status())
	c.refuseIf(s.Stage != "" && len(s.Statuses) > 0, "statuses", "statuses do not go with stage; use when: {status: ...} for the ticket's status")
	for i, status := range s.Statuses {
		c.refuseIf(c.covered[0].IsDone(status), at("statuses", i), "%q is a done status, and an SLA times only open items", status)
	}
	c.checkConditions(&s.When, &s.Unless, s.Stage != "")
	c.checkOverlap(s.When, s.Unless, engine.KeyStatus, s.Statuses)

	resolveKey(c, "due", &s.Due, c.field())
	if field := c.covered[0].Field(s.Due); field != nil {
		c.refuseIf(!slices.Contains([]engine.FieldKind{engine.FieldDate, engine.FieldTimestamp}, field.Kind),
			"due", "%q is a %s field, and due needs a date or a timestamp", field.ID, field.Kind)
	}
	c.refuseIf(s.Within == 0 && s.Due == "", "within", "an SLA needs within, such as 4h, or due")
	c.refuseIf(s.Within > 0 && s.Due != "", "due", "an SLA has either within or due, not both")
	c.refuseIf(s.Within > 0 && s.Warn >= s.Within, "warn", "must be shorter than within, which is %s", s.Within)
	resolveKey(c, "calendar", &s.Calendar, c.calendarID)
	resolveList(c, "notify", &s.Notify, c.recipient)
	if c.err != nil {
		return s, c.err
	}
	return s, checkDurations([]durationSetting{{"within", &s.Within, minTimeout}, {"warn", &s.Warn, minDelay}})
}

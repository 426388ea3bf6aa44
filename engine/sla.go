package engine

// SLA is a promise of how soon an item is dealt with. Its clock runs while an open item matches it,
// held or not, and pauses otherwise.
type SLA struct {
	ID string `json:"id"`

	Type     string     `json:"type" doc:"The type of ticket that it is about."`
	Stage    string     `json:"stage,omitzero" doc:"Time this stage's instances, and not tickets."`
	Statuses []string   `json:"statuses,omitzero" doc:"The statuses in which its clock runs. Every open one unless set."`
	When     Conditions `json:"when,omitzero" doc:"Its clock runs only while this holds."`
	Unless   Conditions `json:"unless,omitzero" doc:"Its clock pauses while this holds."`

	Within   Duration `json:"within,omitzero" doc:"How long its clock may run."`
	Due      string   `json:"due,omitzero" doc:"In place of within: a date or timestamp field that says when the time is up."`
	Calendar string   `json:"calendar,omitzero" doc:"Count only the time in which this calendar is open."`

	Warn    Duration `json:"warn,omitzero" doc:"Warn this long before the time is up."`
	Notify  []string `json:"notify,omitzero" doc:"Who is mailed about a warning and a breach, besides the holder."`
	Reclaim bool     `json:"reclaim,omitzero" doc:"A breach also takes an automatic assignment back."`
}

// Calendar says when a desk is open.
type Calendar struct {
	ID       string  `json:"id"`
	Timezone string  `json:"timezone,omitzero" doc:"An IANA zone such as Europe/London. UTC unless set."`
	Hours    []Shift `json:"hours,omitzero" doc:"When it is open. Always unless set."`
	Holidays []Leave `json:"holidays,omitzero" doc:"Runs of dates on which it does not open."`
}

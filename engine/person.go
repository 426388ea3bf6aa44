package engine

// Person adds a person or changes one. A key left out keeps its value, a list or map is replaced,
// and Attendance merges by date.
type Person struct {
	ID         string                         `json:"id,omitzero"`
	Name       Opt[string]                    `json:"name,omitzero"`
	Email      Opt[string]                    `json:"email,omitzero"`
	Groups     Opt[[]string]                  `json:"groups,omitzero"`
	Roles      Opt[[]string]                  `json:"roles,omitzero" doc:"Free labels that a rule can ask for."`
	Skills     Opt[map[string][]string]       `json:"skills,omitzero" doc:"For each field, the values that they can handle."`
	Levels     Opt[map[string]map[string]int] `json:"levels,omitzero" doc:"For each field and value, a level from 1 to 5. 1 unless set."`
	MaxActive  Opt[int]                       `json:"max_active,omitzero" doc:"The most open items that they hold under all rules together."`
	Presence   Opt[Presence]                  `json:"presence,omitzero" enum:"online,away,busy,invisible,offline" doc:"offline unless set."`
	Ready      Opt[bool]                      `json:"ready,omitzero" doc:"The Ready for Work switch."`
	Active     Opt[bool]                      `json:"active,omitzero" doc:"false for someone who has left."`
	Timezone   Opt[string]                    `json:"timezone,omitzero" doc:"An IANA zone such as Asia/Kolkata. UTC unless set."`
	Shifts     Opt[[]Shift]                   `json:"shifts,omitzero"`
	Leave      Opt[[]Leave]                   `json:"leave,omitzero"`
	Attendance Opt[map[string]Mark]           `json:"attendance,omitzero" doc:"present or absent, by date. null removes a mark."`
}

// Profile is a person as stored.
type Profile struct {
	ID         string                    `json:"id"`
	Name       string                    `json:"name,omitzero"`
	Email      string                    `json:"email,omitzero"`
	Groups     []string                  `json:"groups,omitzero"`
	Roles      []string                  `json:"roles,omitzero"`
	Skills     map[string][]string       `json:"skills,omitzero"`
	Levels     map[string]map[string]int `json:"levels,omitzero"`
	MaxActive  int                       `json:"max_active,omitzero"`
	Presence   Presence                  `json:"presence"`
	Ready      bool                      `json:"ready"`
	Active     bool                      `json:"active"`
	Timezone   string                    `json:"timezone"`
	Shifts     []Shift                   `json:"shifts,omitzero"`
	Leave      []Leave                   `json:"leave,omitzero"`
	Attendance map[string]Mark           `json:"attendance,omitzero"`
}

// PersonView is a person as they stand now. Its lists and maps are shared and must not be changed.
type PersonView struct {
	Profile
	Load    int  `json:"load" doc:"The open items that they hold or are offered, by weight."`
	OnShift bool `json:"on_shift"`
	OffDuty bool `json:"off_duty" doc:"On leave or marked absent."`
}

// Shift is a weekly shift, or one on a date. It runs by the wall clock of the person's zone.
type Shift struct {
	Days []string `json:"days,omitzero" doc:"The weekdays on which it starts: mon to sun."`
	Date string   `json:"date,omitzero" doc:"In place of days: the date on which it starts."`
	From string   `json:"from" doc:"Its start, such as 22:00."`
	To   string   `json:"to" doc:"Its end. One at or before the start is on the next day."`
}

// Leave is a run of days off, the first and the last included.
type Leave struct {
	From string `json:"from"`
	To   string `json:"to,omitzero" doc:"The same as from unless set."`
}

// Mark is a person's attendance on a date.
type Mark string

// Presence is what a person's status menu shows.
type Presence string

// The marks and presences.
const (
	Present Mark = "present"
	Absent  Mark = "absent"

	Online    Presence = "online"
	Away      Presence = "away"
	Busy      Presence = "busy"
	Invisible Presence = "invisible"
	Offline   Presence = "offline"
)

// Presences lists every presence.
var Presences = []Presence{Online, Away, Busy, Invisible, Offline}

// Weekdays lists the days of a weekly shift, indexed by time.Weekday.
var Weekdays = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

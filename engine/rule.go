package engine

import (
	"slices"
)

// Rule says which items it covers and who may take them. With a Stage it is a stage rule,
// and otherwise a ticket rule.
type Rule struct {
	ID    string `json:"id"`
	Space string `json:"space,omitzero" doc:"Rules are checked by space, then as listed. The space is named default unless set."`

	Type     string     `json:"type,omitzero" doc:"The type of ticket that it covers."`
	Types    []string   `json:"types,omitzero" doc:"In place of type: one queue and one cap across several types."`
	Stage    string     `json:"stage,omitzero" doc:"Cover this stage's open instances, and not tickets."`
	Groups   []string   `json:"groups,omitzero" doc:"The groups whose work it covers. A stage rule without any covers all, and draws on everyone."`
	Statuses []string   `json:"statuses,omitzero" doc:"The open statuses that a ticket rule covers."`
	When     Conditions `json:"when,omitzero" doc:"Cover an item only while this holds."`
	Unless   Conditions `json:"unless,omitzero" doc:"Do not cover an item while this holds."`
	After    Duration   `json:"after,omitzero" doc:"Cover an item only once it has waited this long."`
	Calendar string     `json:"calendar,omitzero" doc:"after, notify_after and reclaim.untouched count only its open time, and mail waits until it opens."`

	FromGroups    []string `json:"from_groups,omitzero" doc:"Take people from these groups, and not from the ticket's own."`
	Exclude       []string `json:"exclude,omitzero" doc:"People who never get its work."`
	ExcludeFields []string `json:"exclude_fields,omitzero" doc:"Text or tags fields that name people who do not get the item."`
	Role          string   `json:"role,omitzero" doc:"The role that a person needs."`
	Skills        []string `json:"skills,omitzero" doc:"Fields whose value a person needs as a skill."`
	Language      string   `json:"language,omitzero" doc:"The field whose value a person needs as a language."`
	MinLevel      int      `json:"min_level,omitzero" minimum:"1" maximum:"5" doc:"The level that a person needs in each skill and the language."`
	NotHolderOf   []string `json:"not_holder_of,omitzero" doc:"Nobody who held one of these stages of the ticket, under the same key."`
	Roster        Roster   `json:"roster,omitzero" enum:"on-shift,present" doc:"Only people on shift; with present, only those also marked present."`
	RequireReady  bool     `json:"require_ready,omitzero" doc:"Only people whose Ready for Work switch is on."`
	RequireOnline bool     `json:"require_online,omitzero" doc:"Only people who are online."`
	MaxActive     *int     `json:"max_active,omitzero" minimum:"1" doc:"The most that one person holds under it. 5 for a ticket rule and no cap for a stage rule unless set."`
	WrapUp        Duration `json:"wrap_up,omitzero" doc:"How long a slot stays taken after its item is closed or completed."`
	Pace          *Pace    `json:"pace,omitzero" doc:"How fast one person may be given its work."`

	Order  []Order  `json:"order,omitzero" doc:"The queue order. The oldest wins what remains."`
	Pick   Pick     `json:"pick,omitzero" enum:"least-loaded,round-robin,most-skilled" doc:"least-loaded for a ticket rule and round-robin for a stage rule unless set."`
	Prefer *Prefer  `json:"prefer,omitzero" doc:"The last holder of like work goes first."`
	Agent  string   `json:"agent,omitzero" doc:"This agent goes first, and people get what it hands back or has no room for."`
	Offer  Duration `json:"offer,omitzero" doc:"Offer the item to the pick, who has this long to accept."`
	Pull   bool     `json:"pull,omitzero" doc:"Give work only to someone who asks for their next item."`

	Reclaim      *Reclaim  `json:"reclaim,omitzero" doc:"When a held item returns to the queue."`
	Fallback     *Fallback `json:"fallback,omitzero" doc:"The agent that takes what people cannot."`
	Notify       []string  `json:"notify,omitzero" doc:"People who are mailed when nobody can take an item."`
	NotifyAfter  Duration  `json:"notify_after,omitzero" doc:"How long an item waits before the mail."`
	NotifyOn     NotifyOn  `json:"notify_on,omitzero" enum:"new-reason,each-attempt" doc:"Which updates of a waiting item mail again. new-reason unless set."`
	NotifyHolder bool      `json:"notify_holder,omitzero" doc:"Mail whoever it assigns or offers an item to."`
}

// Order is one entry of a rule's queue order.
type Order struct {
	By        string    `json:"by" doc:"priority, due_at, or a field."`
	Direction Direction `json:"direction,omitzero" enum:"asc,desc" doc:"desc unless set, but asc for due_at."`
	Worth     Duration  `json:"worth,omitzero" doc:"Each priority step counts as this much waiting."`
}

// Pace limits how many items a rule gives one person in any period.
type Pace struct {
	Count int      `json:"count" minimum:"1"`
	Per   Duration `json:"per"`
}

// Prefer sends an item to the last holder of like work.
type Prefer struct {
	Same string   `json:"same" doc:"A field, or stage for the previous instance of this stage."`
	Wait Duration `json:"wait,omitzero" doc:"How long the item waits for that person."`
}

// Reclaim takes an item back. Only Absent applies to one that was given by hand.
type Reclaim struct {
	Unavailable Duration `json:"unavailable,omitzero" doc:"After its holder has been unavailable this long."`
	Untouched   Duration `json:"untouched,omitzero" doc:"After it has had no update for this long."`
	Absent      Duration `json:"absent,omitzero" doc:"After its holder has been on leave, marked absent or inactive this long, also if it was given by hand."`
}

// Fallback gives an agent what no person can take.
type Fallback struct {
	Agent string   `json:"agent"`
	After Duration `json:"after,omitzero" doc:"How long the item waits for a person first."`
	Only  []Reason `json:"only,omitzero" doc:"Only when it waits for one of these reasons."`
}

// The settings of a rule that take one of a few words.
type (
	// Pick chooses among the people whom the filters leave.
	Pick string
	// Roster says how strictly a rule follows shifts.
	Roster string
	// Direction is the direction of a sort.
	Direction string
	// NotifyOn says which updates of a waiting item cause another mail.
	NotifyOn string
)

// The words that those settings take.
const (
	LeastLoaded Pick = "least-loaded"
	RoundRobin  Pick = "round-robin"
	MostSkilled Pick = "most-skilled"

	RosterOnShift Roster = "on-shift"
	RosterPresent Roster = "present"

	Ascending  Direction = "asc"
	Descending Direction = "desc"

	NewReason   NotifyOn = "new-reason"
	EachAttempt NotifyOn = "each-attempt"
)

// Picks lists every pick.
var Picks = []Pick{LeastLoaded, RoundRobin, MostSkilled}

const (
	// DefaultSpace holds the rules that name no space.
	DefaultSpace = "default"
	// ByPriority is the order entry that sorts by priority and not by a field.
	ByPriority = "priority"
	// ByDueAt is the order entry that sorts by [Item.DueAt], unless a field has that id.
	ByDueAt = "due_at"
	// SameStage is the value of Prefer.Same that means the previous instance of the stage.
	SameStage = "stage"
)

// TypeIDs returns the types that the rule covers.
func (r Rule) TypeIDs() []string {
	if r.Type != "" {
		return []string{r.Type}
	}
	return r.Types
}

// SkillIDs returns the fields whose values a person needs.
func (r Rule) SkillIDs() []string {
	if r.Language == "" {
		return r.Skills
	}
	return append(slices.Clip(r.Skills), r.Language)
}

package check

import (
	"cmp"
	"slices"
	"time"
)

type rule struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Types    []string `json:"types"`
	Stage    string   `json:"stage"`
	Groups   []string `json:"groups"`
	Statuses []string `json:"statuses"`
	criteria
	After    duration `json:"after"`
	Calendar string   `json:"calendar"`

	FromGroups    []string `json:"from_groups"`
	Exclude       []string `json:"exclude"`
	ExcludeFields []string `json:"exclude_fields"`
	Role          string   `json:"role"`
	Skills        []string `json:"skills"`
	Language      string   `json:"language"`
	MinLevel      int      `json:"min_level"`
	NotHolderOf   []string `json:"not_holder_of"`
	Roster        string   `json:"roster"`
	RequireReady  bool     `json:"require_ready"`
	RequireOnline bool     `json:"require_online"`
	MaxActive     int      `json:"max_active"`
	WrapUp        duration `json:"wrap_up"`
	Pace          struct {
		Count int      `json:"count"`
		Per   duration `json:"per"`
	} `json:"pace"`

	Order []struct {
		By        string   `json:"by"`
		Direction string   `json:"direction"`
		Worth     duration `json:"worth"`
	} `json:"order"`
	Pick   string `json:"pick"`
	Prefer struct {
		Same string   `json:"same"`
		Wait duration `json:"wait"`
	} `json:"prefer"`
	Agent   string   `json:"agent"`
	Offer   duration `json:"offer"`
	Pull    bool     `json:"pull"`
	Reclaim *struct {
		Unavailable duration `json:"unavailable"`
		Untouched   duration `json:"untouched"`
		Absent      duration `json:"absent"`
	} `json:"reclaim"`
	Fallback struct {
		Agent string   `json:"agent"`
		After duration `json:"after"`
		Only  []string `json:"only"`
	} `json:"fallback"`
	Notify       []string `json:"notify"`
	NotifyAfter  duration `json:"notify_after"`
	NotifyHolder bool     `json:"notify_holder"`
}

func (r *rule) hasType(it *item) bool {
	return r.Type == it.ticket.Type || slices.Contains(r.Types, it.ticket.Type)
}

func (r *rule) covers(it *item) bool {
	t := it.ticket
	stage, _ := it.stage()
	return r.Stage == stage && r.hasType(it) &&
		(len(r.Groups) == 0 || slices.Contains(r.Groups, t.Group)) &&
		(stage != "" || slices.Contains(r.Statuses, t.Status)) && r.hold(it)
}

// drawsOn reports whether the person is active, and in a group from which the rule takes people for the item.
func (r *rule) drawsOn(it *item, p *person) bool {
	member := len(r.Groups) == 0 || slices.Contains(p.Groups, it.ticket.Group)
	if len(r.FromGroups) > 0 {
		member = slices.ContainsFunc(r.FromGroups, func(group string) bool { return slices.Contains(p.Groups, group) })
	}
	return member && p.Active && (len(r.Groups) == 0 || slices.Contains(r.Groups, it.ticket.Group))
}

func (w *workspace) waited(it *item, d duration) bool { return w.now.Sub(it.since) >= d.Duration }

// queued reports whether the item stands in the rule's queue now.
func (w *workspace) queued(r *rule, it *item) bool {
	return it.waits() && slices.Contains(it.rules, r) && !w.now.Before(w.calendar(r.Calendar).add(it.since, r.After.Duration))
}

// last returns the last rule that covers the item, or the one before from which that rule keeps a setting.
func (w *workspace) last(it *item, sets func(*rule) bool) *rule {
	last := new(rule)
	for _, r := range it.rules {
		if w.queued(r, it) && (r.After.Duration == 0 || sets(r)) {
			last = r
		}
	}
	return last
}

var priorities = []string{"low", "medium", "high", "urgent"}

// ahead reports whether a stands before b in the rule's queue. Of fields, it knows only numbers.
func (r *rule) ahead(a, b *item) bool {
	for _, entry := range r.Order {
		x, hasX := a.field(entry.By).(float64)
		y, hasY := b.field(entry.By).(float64)
		if entry.By == "due_at" {
			x, y, hasX, hasY = float64(a.dueAt().UnixMicro()), float64(b.dueAt().UnixMicro()), !a.dueAt().IsZero(), !b.dueAt().IsZero()
			entry.Direction = cmp.Or(entry.Direction, "asc")
		}
		if hasX != hasY {
			return hasX
		}
		order := cmp.Compare(x, y)
		if entry.By == "priority" {
			order = slices.Index(priorities, a.ticket.Priority) - slices.Index(priorities, b.ticket.Priority)
		}
		if entry.Direction != "asc" {
			order = -order
		}
		if entry.Worth.Duration > 0 {
			order = a.created.Add(time.Duration(order) * entry.Worth.Duration).Compare(b.created)
		}
		if order != 0 {
			return order < 0
		}
	}
	return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.arrived, b.arrived)) < 0
}

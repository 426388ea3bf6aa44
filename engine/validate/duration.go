package validate

import (
	"slices"
	"time"

	"github.com/allot/allot/engine"
)

// The limits of a workspace's durations. Zero is within them, and turns a setting off.
const (
	// minTimeout is for a setting that can run out again and again, such as an offer.
	minTimeout = engine.Duration(time.Second)
	// minDelay is for a setting that runs out at most once while an item waits.
	minDelay    = engine.Duration(100 * time.Millisecond)
	maxDuration = engine.Duration(10 * 365 * 24 * time.Hour)
)

// durationSetting is one duration in a workspace file, with its place there.
type durationSetting struct {
	place string
	value *engine.Duration
	least engine.Duration
}

func workspaceDurations(w *engine.Workspace) []durationSetting {
	return []durationSetting{{"presence_ttl", &w.PresenceTTL.Value, minTimeout}}
}

func agentDurations(a *engine.Agent) []durationSetting {
	return []durationSetting{{"timeout", &a.Timeout, minTimeout}}
}

// ruleDurations first copies the parts that the rule shares with others, so that the values can be changed.
func ruleDurations(r *engine.Rule) []durationSetting {
	all := []durationSetting{
		{"after", &r.After, minDelay}, {"offer", &r.Offer, minTimeout},
		{"notify_after", &r.NotifyAfter, minDelay}, {"wrap_up", &r.WrapUp, minDelay},
	}
	r.Order = slices.Clone(r.Order)
	for i := range r.Order {
		all = append(all, durationSetting{at("order", i) + ".worth", &r.Order[i].Worth, minDelay})
	}
	if r.Pace != nil {
		r.Pace = new(*r.Pace)
		all = append(all, durationSetting{"pace.per", &r.Pace.Per, minTimeout})
	}
	if r.Prefer != nil {
		r.Prefer = new(*r.Prefer)
		all = append(all, durationSetting{"prefer.wait", &r.Prefer.Wait, minDelay})
	}
	if r.Fallback != nil {
		r.Fallback = new(*r.Fallback)
		all = append(all, durationSetting{"fallback.after", &r.Fallback.After, minDelay})
	}
	if r.Reclaim != nil {
		r.Reclaim = new(*r.Reclaim)
		all = append(all,
			durationSetting{"reclaim.unavailable", &r.Reclaim.Unavailable, minTimeout},
			durationSetting{"reclaim.absent", &r.Reclaim.Absent, minTimeout},
			durationSetting{"reclaim.untouched", &r.Reclaim.Untouched, minTimeout})
	}
	return all
}

// nearest returns the value within the limits that is nearest to the setting's.
func (s durationSetting) nearest() engine.Duration {
	if *s.value == 0 {
		return 0
	}
	return min(max(*s.value, s.least), maxDuration)
}

func checkDurations(settings []durationSetting) error {
	for _, s := range settings {
		if *s.value != s.nearest() {
			return invalid(s.place, "must be from %s to %s (ten years), not %s", s.least, maxDuration, *s.value)
		}
	}
	return nil
}

func clampDurations(settings []durationSetting) {
	for _, s := range settings {
		*s.value = s.nearest()
	}
}

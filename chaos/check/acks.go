package check

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// noteMarks records which commands an event shows the effect of.
func (w *workspace) noteMarks(e *Event) {
	marks := []string{e.Note}
	for _, part := range []jsontext.Value{e.Changes, e.Profile, e.Output} {
		var marked struct {
			Title  string `json:"title"`
			Name   string `json:"name"`
			Mark   string `json:"mark"`
			Fields struct {
				Mark string `json:"mark"`
			} `json:"fields"`
		}
		w.merge(part, &marked)
		marks = append(marks, marked.Title, marked.Name, marked.Mark, marked.Fields.Mark)
	}
	for _, mark := range marks {
		if causes := w.effects[mark]; mark != "" && (len(causes) == 0 || causes[len(causes)-1] != e.Cause) {
			w.effects[mark] = append(causes, e.Cause)
		}
	}
}

// merge lays JSON over a value as an update does: a key left out keeps its value, and null clears it.
func (w *workspace) merge(patch jsontext.Value, into any) {
	if len(patch) == 0 {
		return
	}
	if err := json.Unmarshal(patch, into); err != nil {
		w.found.add(Recorded, "event %d cannot be read: %v", w.seq, err)
	}
}

func (w *workspace) checkAcks(e *Evidence, found *Violations) {
	excused, versions := map[string]int{}, w.checkVersions(e, found)
	for _, ack := range e.Acks {
		effects, t := w.effects[ack.Mark], w.tickets[ack.Ticket]
		if t == nil {
			t = new(ticket)
		}
		switch {
		case len(effects) > 1:
			found.add(Once, "%s took effect at each of the events %v", ack.Mark, effects)
		case ack.Outcome == Unanswered:
			found.add(Answered, "%s on %q got no answer in %d attempts: %s", ack.Mark, ack.Ticket, ack.Attempts, ack.Error)
		case ack.Outcome == Refused:
			// After more attempts, one that was given up on may have been run last, and rightly.
			if len(effects) > 0 && ack.Attempts == 1 {
				found.add(Once, "%s was refused (%s), yet took effect at event %d", ack.Mark, ack.Error, effects[0])
			}
		case len(effects) == 1, ack.Effect == Maybe, ack.Effect == Lifts, ack.Effect == Pulls, ack.Effect == Deletes && t.deleted:
		case ack.Version > 0 && ack.Version <= versions[ack.Ticket]: // It came late.
		case ack.Effect == SureOrRefused && excused[ack.Ticket] < t.refusals:
			excused[ack.Ticket]++
		default:
			found.pend(Durable, "%s on %q was acknowledged, and is not in the log", ack.Mark, ack.Ticket)
		}
		if it := w.items[ack.Told.Item]; ack.Told.Holder != "" && (it == nil || !slices.Contains(it.holders, ack.Told.Holder)) {
			found.add(Durable, "%s was told that %s holds %v, which the log never says", ack.Mark, ack.Told.Holder, ack.Told.Item)
		}
	}
}

// checkVersions checks that no late update of a tracker took effect, and returns each ticket's version.
func (w *workspace) checkVersions(e *Evidence, found *Violations) map[string]uint64 {
	applied := slices.DeleteFunc(slices.Clone(e.Acks), func(ack Ack) bool { return ack.Version == 0 || len(w.effects[ack.Mark]) == 0 })
	slices.SortFunc(applied, func(a, b Ack) int { return cmp.Compare(w.effects[a.Mark][0], w.effects[b.Mark][0]) })
	versions := map[string]uint64{}
	for _, ack := range applied {
		if ack.Version <= versions[ack.Ticket] {
			found.add(Once, "%s took effect with version %d, after version %d", ack.Mark, ack.Version, versions[ack.Ticket])
		}
		versions[ack.Ticket] = ack.Version
	}
	return versions
}

// checkSightings finds events that were read, and then lost or replaced.
func (w *workspace) checkSightings(e *Evidence, found *Violations) {
	for _, seen := range e.Seen {
		if i := int(seen.Seq) - 1; i >= len(e.Log) || e.Log[i].Kind != seen.Kind || !e.Log[i].At.Equal(seen.At) {
			found.add(Durable, "event %d was read as %s at %v, which the log no longer says", seen.Seq, seen.Kind, seen.At)
		}
	}
}

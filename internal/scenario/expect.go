package scenario

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// The keys that expect adds to an item's own.
const (
	mailedKey   = "mailed"
	timelineKey = "timeline"
)

// observed is all that a step can expect of an item.
type observed struct {
	engine.Item
	// Mailed has a name for each mail about the item so far.
	Mailed   []string       `json:"mailed"`
	Timeline []engine.Event `json:"timeline"`
}

// expectation is the keys that an item must have.
type expectation struct {
	yamlfile.Entry
	want engine.Fields
}

func (e expectation) asks(key string) bool {
	_, ok := e.want[key]
	return ok
}

func readExpectations(node yamlfile.Node) ([]expectation, error) {
	if !node.IsMap() {
		return nil, node.Errorf("expect takes a map such as {t1: asha, t2: null}")
	}
	var all []expectation
	for _, entry := range node.Entries() {
		want, err := readWant(entry.Node)
		if err != nil {
			return nil, err
		}
		all = append(all, expectation{entry, want})
	}
	return all, nil
}

func readWant(node yamlfile.Node) (want engine.Fields, err error) {
	switch {
	case node.IsNull():
		return engine.Fields{"assignee": nil, "agent": nil}, nil
	case !node.IsMap():
		var name string
		err := node.Decode(&name)
		return engine.Fields{"assignee": name}, err
	}
	// The first reading checks the keys and their kinds; the second keeps only those that are given.
	if err := node.Decode(&observed{}); err != nil {
		return nil, err
	}
	err = engine.Decode(node.JSON(&observed{}), &want)
	return want, node.Locate(err)
}

// expect names every item that is not as expected, at the line of the first.
func (r *run) expect(ctx context.Context, all []expectation) error {
	var first yamlfile.Node
	var faults []string
	for _, e := range all {
		fault, err := r.check(ctx, e)
		if err != nil {
			return err
		}
		if fault != "" {
			if faults = append(faults, e.Key+": "+fault); len(faults) == 1 {
				first = e.Node
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return first.Errorf("%s", strings.Join(faults, "; "))
}

func (r *run) check(ctx context.Context, e expectation) (fault string, err error) {
	ref, ok := r.resolve(e.Key)
	if !ok {
		return r.unnamed(e.Key), nil
	}
	var seen observed
	seen.Item, err = r.door.Item(ctx, ref)
	gone := missing(err)
	if err != nil && !gone {
		return "", err
	}
	if gone || e.asks(mailedKey) || e.asks(timelineKey) {
		if err := r.addHistory(ctx, &seen, ref); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(seen)
	if err != nil {
		return "", err
	}
	var got engine.Fields
	if err := json.Unmarshal(data, &got); err != nil {
		return "", err
	}
	if gone {
		deleted := slices.ContainsFunc(seen.Timeline, func(e engine.Event) bool { return e.Kind == engine.EventDeleted })
		got = engine.Fields{"deleted": deleted, mailedKey: got[mailedKey], timelineKey: got[timelineKey]}
	}
	if fault = compare(e.want, got); fault == "" {
		return "", nil
	}
	return fault + standing(seen.Item, gone), nil
}

func (r *run) addHistory(ctx context.Context, seen *observed, ref engine.Ref) error {
	err := r.readEvents(ctx)
	for _, event := range r.events {
		if event.Ticket != ref.Ticket || event.Stage != ref.Stage {
			continue
		}
		seen.Timeline = append(seen.Timeline, event)
		if event.Kind == engine.EventNotified {
			seen.Mailed = append(seen.Mailed, event.Person)
		}
	}
	return err
}

// resolve reads t1, t1/dub or acme/app#12/dub:hindi by the items that the steps have named, so
// that a mistyped name cannot pass as an item without a holder.
func (r *run) resolve(name string) (engine.Ref, bool) {
	if ref := (engine.Ref{Ticket: name}); r.named[ref] {
		return ref, true
	}
	ticket, stage := path.Split(name)
	ref := engine.Ref{Ticket: strings.TrimSuffix(ticket, "/"), Stage: engine.FoldStage(stage)}
	return ref, ref.Stage != "" && (r.named[ref] || r.named[engine.Ref{Ticket: ref.Ticket}] && r.stages[ref.Stage])
}

func (r *run) unnamed(name string) string {
	var known []string
	for ref := range r.named {
		known = append(known, ref.String())
	}
	if nearest := engine.Nearest(name, slices.Values(known)); nearest != "" {
		return fmt.Sprintf("no step has made it (did you mean %q?)", nearest)
	}
	return "no step has made it"
}

func standing(item engine.Item, gone bool) string {
	switch {
	case gone:
		return " (it does not exist)"
	case item.Agent != "":
		return fmt.Sprintf(" (the agent %s holds it)", item.Agent)
	case item.Assignee != "":
		return fmt.Sprintf(" (%s holds it)", item.Assignee)
	}
	return fmt.Sprintf(" (nobody holds it: %s)", item.Reason)
}

package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/console/ui"
)

// How much of each list the floor shows.
const (
	floorQueues = 6
	floorItems  = 5
	floorPeople = 15
)

type floor struct {
	config engine.Workspace
	totals engine.Totals
	oldest time.Time
	crowd  crowd

	allStranded int

	trends  trends
	reasons []ui.Bar

	queues   paged[engine.Queue]
	unqueued []unqueued              // only those that have items
	clear    int                     // rules whose queue is empty
	heads    map[string][]engine.Ref // the first items of each queue that is shown
	due      []engine.Ref            // the soonest
	stranded []engine.Stranded       // the oldest
	unrouted []engine.Ref            // the oldest
	items    map[engine.Ref]engine.Item
	people   paged[engine.PersonView]
	caps     map[string]capacity
}

// unqueued is some of the items that wait, for one reason, outside every queue.
type unqueued struct {
	reason engine.Reason
	refs   []engine.Ref
	total  int
}

var unqueuedTitles = map[engine.Reason]string{engine.ReasonOffered: "On offer", engine.ReasonNotYet: "Not yet queued"}

func (v *visit) floor() (err error) {
	f := floor{crowd: crowd{loads: map[int]int{}}, heads: map[string][]engine.Ref{}}
	var backlog engine.Queue
	err = v.readQueues(func(b *scheduler.Board) error {
		queues := b.Queues()
		f.config, f.totals, backlog = b.Config(), b.Totals(), b.Backlog(queues)
		f.stranded, f.allStranded = b.Stranded(0, floorItems)
		f.unrouted = b.UnroutedPage(0, floorItems)
		for _, reason := range scheduler.UnqueuedReasons {
			if refs, total := b.Unqueued(reason, 0, floorItems); total > 0 {
				f.unqueued = append(f.unqueued, unqueued{reason, refs, total})
			}
		}
		f.due, _ = b.Due(0, floorItems)
		f.people = v.findPeople(b, floorPeople, byPresence, f.crowd.add)
		f.caps = capacities(b, f.people.rows)

		busy := slices.DeleteFunc(slices.Clone(queues), func(q engine.Queue) bool { return q.Waiting == 0 })
		f.queues, f.clear = paginate(v, "queues", floorQueues, busy), len(queues)-len(busy)
		for _, queue := range f.queues.rows {
			if f.heads[queue.Rule], _, err = b.Waiting(queue.Rule, 0, floorItems); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.sumUp(backlog)
	refs := slices.Concat(append(slices.Collect(maps.Values(f.heads)), f.due, f.unrouted, refsOf(f.stranded))...)
	for _, list := range f.unqueued {
		refs = append(refs, list.refs...)
	}
	if f.items, err = v.itemsByRef(refs); err != nil {
		return err
	}
	if f.trends, err = v.recentTrends(f.totals.Waiting); err != nil {
		return err
	}
	return v.render(v.floorPage(f))
}

func (f *floor) sumUp(waiting engine.Queue) {
	f.oldest = waiting.Oldest
	for reason, count := range waiting.Reasons {
		f.reasons = append(f.reasons, ui.Bar{Label: ui.Words(reason), Title: engine.Reason(reason).Sentence(), Value: count})
	}
	slices.SortFunc(f.reasons, func(a, b ui.Bar) int { return cmp.Or(b.Value-a.Value, cmp.Compare(a.Label, b.Label)) })
	if len(f.reasons) > floorItems { // the bars must still add up to all that waits
		rest := ui.Bar{Label: ui.Counted(len(f.reasons)-floorItems+1, "other reason")}
		for _, bar := range f.reasons[floorItems-1:] {
			rest.Value, rest.Title = rest.Value+bar.Value, rest.Title+bar.Label+": "+ui.Number(bar.Value)+"\n"
		}
		f.reasons = append(f.reasons[:floorItems-1], rest)
	}
}

// whereWaiting says where the waiting items are, such as: 2 in 1 queue, 3 on offer.
func (f *floor) whereWaiting() string {
	var places []string
	queued := f.totals.Waiting
	for _, list := range f.unqueued {
		places, queued = append(places, ui.Number(list.total)+" "+strings.ToLower(unqueuedTitles[list.reason])), queued-list.total
	}
	if queued > 0 {
		places = slices.Insert(places, 0, ui.Number(queued)+" in "+ui.Counted(f.queues.total, "queue"))
	}
	if len(places) == 1 { // whose count is the figure itself
		_, places[0], _ = strings.Cut(places[0], " ")
	}
	return strings.Join(places, ", ")
}

// first returns as much of a list as the floor shows.
func first[T any](list []T) []T { return list[:min(len(list), floorItems)] }

func refsOf(stranded []engine.Stranded) []engine.Ref {
	refs := make([]engine.Ref, len(stranded))
	for i, s := range stranded {
		refs[i] = s.Ref
	}
	return refs
}

func (v *visit) itemsByRef(refs []engine.Ref) (map[engine.Ref]engine.Item, error) {
	items, err := v.items(refs)
	byRef := make(map[engine.Ref]engine.Item, len(items))
	for _, item := range items {
		byRef[item.Ref()] = item
	}
	return byRef, err
}

func (f *floor) itemsOf(refs []engine.Ref) (items []engine.Item) {
	for _, ref := range refs {
		if item, ok := f.items[ref]; ok {
			items = append(items, item)
		}
	}
	return items
}

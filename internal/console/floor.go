package console

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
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

	trends  trends
	reasons []ui.Bar

	queues   paged[engine.Queue]
	clear    int                     // rules under which nothing waits
	heads    map[string][]engine.Ref // the first items of each queue that is shown
	due      []engine.Ref            // the soonest
	stranded []engine.Stranded
	unrouted []engine.Ref
	items    map[engine.Ref]engine.Item
	people   paged[engine.PersonView]
	caps     map[string]capacity
}

// crowd counts the active people.
type crowd struct {
	active, online int
	// loads counts those who are online or hold work, by their load.
	loads map[int]int
}

func (c *crowd) add(person engine.PersonView) {
	if !person.Active {
		return
	}
	c.active++
	if person.Presence == engine.Online {
		c.online++
	}
	if person.Presence == engine.Online || person.Load > 0 {
		c.loads[person.Load]++
	}
}

// spread draws how many people carry each load, in at most ten columns.
func (c *crowd) spread() ui.Chart {
	heaviest := max(slices.Max(slices.Collect(maps.Keys(c.loads))), 5)
	step := heaviest/10 + 1
	counts := make([]float64, heaviest/step+1)
	for load, people := range c.loads {
		counts[load/step] += float64(people)
	}
	chart := ui.Chart{Series: []ui.Series{{Name: "People", Values: counts}}}
	for i := range counts {
		chart.Labels = append(chart.Labels, strconv.Itoa(i*step))
	}
	return chart
}

func (v *visit) floor() (err error) {
	f := floor{crowd: crowd{loads: map[int]int{}}, heads: map[string][]engine.Ref{}}
	var queues []engine.Queue
	err = v.read(func(b *scheduler.Board) error {
		f.config, f.totals, queues = b.Config(), b.Totals(), b.Queues()
		f.stranded, f.unrouted = b.Stranded(), b.Unrouted()
		f.due, _ = b.Due(0, floorItems)
		f.people = v.findPeople(b, floorPeople, byPresence, f.crowd.add)
		f.caps = capacities(b, f.people.rows)

		busy := slices.DeleteFunc(slices.Clone(queues), func(q engine.Queue) bool { return q.Waiting == 0 })
		f.queues, f.clear = paginate(v, "queues", floorQueues, busy), len(queues)-len(busy)
		for _, queue := range f.queues.rows {
			if f.heads[queue.Rule], err = b.Waiting(queue.Rule, 0, floorItems); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.sumUp(scheduler.SumUp(queues))
	refs := slices.Concat(append(slices.Collect(maps.Values(f.heads)), f.due, first(f.unrouted), refsOf(first(f.stranded)))...)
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

// queue shows all of one rule's queue.
func (v *visit) queue() error {
	var queue engine.Queue
	var page paged[engine.Item]
	var refs []engine.Ref
	var rule engine.Rule
	err := v.read(func(b *scheduler.Board) (err error) {
		if rule, err = ruleEditor.find(b.Config(), v.param("rule")); err != nil {
			return err
		}
		queues := b.Queues()
		queue = queues[slices.IndexFunc(queues, func(q engine.Queue) bool { return q.Rule == rule.ID })]
		page.offset, page.pager = v.window("page", pageSize, queue.Waiting)
		refs, err = b.Waiting(rule.ID, page.offset, pageSize)
		return err
	})
	if err != nil {
		return err
	}
	if page.rows, err = v.items(refs); err != nil {
		return err
	}
	return v.render(v.queuePage(rule, queue, page))
}

func (v *visit) stranded() error {
	var page paged[engine.Stranded]
	err := v.look(func(b *scheduler.Board) { page = paginate(v, "page", pageSize, b.Stranded()) })
	if err != nil {
		return err
	}
	items, err := v.itemsByRef(refsOf(page.rows))
	if err != nil {
		return err
	}
	return v.render(v.strandedPage(page, items))
}

func (v *visit) unrouted() error {
	var page paged[engine.Ref]
	err := v.look(func(b *scheduler.Board) { page = paginate(v, "page", pageSize, b.Unrouted()) })
	if err != nil {
		return err
	}
	items, err := v.items(page.rows)
	if err != nil {
		return err
	}
	return v.render(v.unroutedPage(items, page.pager))
}

package roster

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/allot/allot/engine"
)

// Hours counts the time in which a calendar is open. A nil *Hours is always open. It is not safe for concurrent use.
type Hours struct {
	*engine.Calendar
	// blocks caches the open spans by the number of their block, since a board asks about the same few weeks
	// for each of its items.
	blocks map[int64][]open
}

// open is a span of open time in microseconds since 1970, with the open time in its block up to its end.
type open struct{ from, to, total int64 }

const (
	blockLength = int64(32 * 24 * time.Hour / time.Microsecond)
	// horizon is how many blocks a search goes through before it gives up. It is about a century.
	horizon = 1150
	// keptBlocks bounds the cache.
	keptBlocks = 4 * horizon
)

var allDay = []engine.Shift{{Days: engine.Weekdays, From: "00:00", To: "00:00"}}

func hoursOf(c *engine.Calendar) []engine.Shift {
	if len(c.Hours) == 0 {
		return allDay
	}
	return c.Hours
}

func isHoliday(c *engine.Calendar, date string) bool {
	return slices.ContainsFunc(c.Holidays, func(run engine.Leave) bool { return run.From <= date && date <= run.To })
}

// NewHours takes a calendar that is known to be valid.
func NewHours(c *engine.Calendar) *Hours { return &Hours{Calendar: c, blocks: map[int64][]open{}} }

// Add returns the first instant by which this much open time has passed since from. For a negative length it
// returns the last instant from which that much is left. It returns zero if that is over a century away.
func (h *Hours) Add(from time.Time, length time.Duration) time.Time {
	if h == nil || length == 0 {
		return from.Add(length)
	}
	block := blockOf(from.UnixMicro())
	// wanted is the open time from the start of the block to the answer.
	wanted := openBefore(h.spans(block), from.UnixMicro()) + length.Microseconds()
	if length < 0 {
		wanted++ // so that it lands on an opening, and not on the closing before it
	}
	for range horizon {
		switch spans := h.spans(block); {
		case wanted <= 0:
			block--
			wanted += totalOf(h.spans(block))
		case wanted > totalOf(spans):
			block, wanted = block+1, wanted-totalOf(spans)
		default:
			span := spans[sort.Search(len(spans), func(i int) bool { return spans[i].total >= wanted })]
			if length < 0 {
				wanted--
			}
			return time.UnixMicro(span.to - (span.total - wanted)).UTC()
		}
	}
	return time.Time{}
}

// Between returns the open time from one instant to a later one.
func (h *Hours) Between(from, to time.Time) time.Duration {
	if h == nil || !to.After(from) {
		return max(to.Sub(from), 0)
	}
	first := blockOf(from.UnixMicro())
	last := min(blockOf(to.UnixMicro()), first+horizon)
	total := openBefore(h.spans(last), to.UnixMicro()) - openBefore(h.spans(first), from.UnixMicro())
	for block := first; block < last; block++ {
		total += totalOf(h.spans(block))
	}
	return time.Duration(total) * time.Microsecond
}

// Opens returns the first open instant from this one on, or zero if that is over a century away.
func (h *Hours) Opens(from time.Time) time.Time {
	if after := h.Add(from, time.Microsecond); !after.IsZero() {
		return after.Add(-time.Microsecond)
	}
	return time.Time{}
}

// EndOf returns when a stored date ends in the calendar's zone.
func (h *Hours) EndOf(date string) time.Time {
	day, _ := time.Parse(time.DateOnly, date)
	if h == nil {
		return wall(day, 24*60, time.UTC)
	}
	return wall(day, 24*60, location(h.Timezone))
}

func blockOf(at int64) int64 {
	if at < 0 {
		return (at+1)/blockLength - 1
	}
	return at / blockLength
}

func totalOf(spans []open) int64 {
	if len(spans) == 0 {
		return 0
	}
	return spans[len(spans)-1].total
}

func openBefore(spans []open, at int64) int64 {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].to > at })
	if i == len(spans) {
		return totalOf(spans)
	}
	return spans[i].total - (spans[i].to - max(at, spans[i].from))
}

// spans returns a block's open time in order, without overlaps.
func (h *Hours) spans(block int64) []open {
	if spans, known := h.blocks[block]; known {
		return spans
	}
	start, end := block*blockLength, (block+1)*blockLength
	var shifts []Span
	// Three days either side take in a night shift in any zone.
	for day := dayAfter(time.UnixMicro(start).UTC(), -3); dayAfter(day, -3).UnixMicro() < end; day = dayAfter(day, 1) {
		if !isHoliday(h.Calendar, day.Format(time.DateOnly)) {
			shifts = append(shifts, spansOn(day, hoursOf(h.Calendar), location(h.Timezone))...)
		}
	}
	slices.SortFunc(shifts, func(a, b Span) int { return cmp.Compare(a.From.UnixMicro(), b.From.UnixMicro()) })
	var spans []open
	for _, shift := range shifts {
		if from, to := max(shift.From.UnixMicro(), start), min(shift.To.UnixMicro(), end); from < to {
			spans, start = append(spans, open{from, to, totalOf(spans) + to - from}), to
		}
	}
	if len(h.blocks) >= keptBlocks {
		clear(h.blocks)
	}
	h.blocks[block] = spans
	return spans
}

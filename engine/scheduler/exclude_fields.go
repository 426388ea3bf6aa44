package scheduler

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// namedIn lists the people whom an item's exclude_fields name, in the form of laneKey. It leaves out ids that are
// nobody's, or each outside author would make a lane of their own.
func (b *Board) namedIn(r *rule, it *item) string {
	var keys []string
	for _, id := range r.ExcludeFields {
		_, value := b.value(it, id)
		for _, text := range validate.ValueNames(value) {
			for _, name := range append(strings.Split(text, ","), text) {
				if p := b.people[engine.Fold(name)]; p != nil {
					keys = append(keys, p.key)
				} else {
					b.strangers.Set(strangerBit(engine.Fold(name)))
				}
			}
		}
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\n")
}

// strangerBit returns a folded name's place in index.strangers, which thus takes 256 KB at the most.
func strangerBit(key string) uint { return uint(maphash.String(traitSeed, key) % (1 << 21)) }

// naming returns the waiting items that have to be placed again after people were added.
func (b *Board) naming(newcomers []*person) (items []*item) {
	if !slices.ContainsFunc(newcomers, func(p *person) bool { return b.strangers.Test(strangerBit(p.key)) }) {
		return nil
	}
	b.strangers.ClearAll() // the search notes those that are still named
	for _, r := range b.rules {
		if len(r.ExcludeFields) == 0 {
			continue
		}
		for l := range r.lanes {
			l.items.Scan(func(_ string, it *item) bool {
				if b.namedIn(r, it) != l.named {
					items = append(items, it)
				}
				return true
			})
		}
	}
	return items
}

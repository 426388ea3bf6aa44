package scheduler

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// preferred returns the folded id of the person whom the rule's prefer asks for, or "".
func (b *Board) preferred(r *rule, it *item) string {
	switch {
	case r.Prefer == nil:
		return ""
	case r.Prefer.Same != engine.SameStage:
		return engine.Fold(b.memos[b.memoKey(r.Prefer.Same, it)])
	}
	if holders := it.ticket.peek().Holders[it.stage]; len(holders) > 0 {
		return engine.Fold(holders[len(holders)-1])
	}
	return ""
}

// awaited returns the preferred person while the item still waits for them.
func (b *Board) awaited(r *rule, it *item) string {
	if r.Prefer == nil || it.WaitingSince == 0 || b.waited(it, nil, r.Prefer.Wait) {
		return ""
	}
	key := b.preferred(r, it)
	if _, declined := validate.Spelling(key, it.peek().Asked); declined {
		return ""
	}
	return key
}

func preferFilter(b *Board, l *lane, f *filter) {
	if l.awaited != "" {
		l.require(f, l.awaited, onlyAwaited{l, &b.personIndex})
	}
}

// onlyAwaited keeps only the preferred person or their stand-in, unless they could never take the item.
type onlyAwaited struct {
	lane   *lane
	people *personIndex
}

func (s onlyAwaited) worthWaitingFor() *person {
	p := s.people.standIn(s.lane.awaited)
	if p != nil && s.lane.failed(p, "", membership|qualification) == nil && !slices.Contains(lines(s.lane.asked), p.ID) {
		return p
	}
	return nil
}

func (s onlyAwaited) keep(people *bitset.BitSet, _ string) {
	if p := s.worthWaitingFor(); p != nil {
		left := people.Test(p.bit)
		people.ClearAll().SetTo(p.bit, left)
	}
}

func (s onlyAwaited) passes(p *person, _ string) bool {
	awaited := s.worthWaitingFor()
	return awaited == nil || awaited == p
}

// memoKey returns the key that items share if they have the same stage and value of the field, or "" if it is
// blank.
func (b *Board) memoKey(field string, it *item) string {
	_, value := b.value(it, field)
	if value == nil {
		return ""
	}
	name := engine.Fold(strings.Join(validate.ValueNames(value), "\n"))
	if len(name) > engine.MaxIDBytes {
		name = hex.EncodeToString(hash(name))
	}
	return it.stageName() + "\n" + engine.Fold(field) + "\n" + name
}

func hash(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

// updateMemos records the person as the last holder of work with the item's values, for rules that prefer by a field.
func (b *Board) updateMemos(it *item, p *person) {
	for _, field := range b.preferFields {
		key := b.memoKey(field, it)
		if key == "" || it.ticket.Test || b.memos[key] == p.ID {
			continue
		}
		if b.savedMemos == nil {
			b.savedMemos = map[string]bool{}
		}
		b.savedMemos[key] = true
		b.placeAgain(b.setMemo(key, p.ID))
	}
}

// setMemo returns the items that now wait for someone else, and have to be placed again.
func (b *Board) setMemo(key, person string) []*item {
	b.memos[key] = person
	return slices.Collect(maps.Keys(b.watchers[key]))
}

func (b *Board) watch(r *rule, it *item) {
	if r.Prefer.Same == engine.SameStage {
		return
	}
	if key := b.memoKey(r.Prefer.Same, it); key != "" {
		if b.watchers[key] == nil {
			b.watchers[key] = map[*item]bool{}
		}
		b.watchers[key][it] = true
		it.watches = append(it.watches, key)
	}
}

func (b *Board) unwatch(it *item) {
	for _, key := range it.watches {
		if delete(b.watchers[key], it); len(b.watchers[key]) == 0 {
			delete(b.watchers, key)
		}
	}
}

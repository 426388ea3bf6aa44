package scheduler

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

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
		memo := Memo{b.memoKey(field, it), p.ID, it.id}
		if memo.Key == "" || it.ticket.Test || b.memos[memo.Key] == memo {
			continue
		}
		if x := it.ticket.extra(); !slices.Contains(x.Memos, memo.Key) {
			x.Memos = append(slices.Clip(x.Memos), memo.Key)
			b.save(it.ticket)
		}
		b.placeAgain(b.saveMemo(memo))
	}
}

// forgetMemosOf is called when a ticket is deleted, so that nothing is left of its values.
func (b *Board) forgetMemosOf(ticket *item) {
	for _, key := range ticket.peek().Memos {
		if b.memos[key].Ticket == ticket.id {
			b.placeAgain(b.saveMemo(Memo{Key: key}))
		}
	}
}

// forgetUnusedMemos is called when the rules have changed, and drops the memos of fields that none prefers by.
func (b *Board) forgetUnusedMemos() {
	for key := range b.memos {
		_, rest, _ := strings.Cut(key, "\n")
		if field, _, _ := strings.Cut(rest, "\n"); !slices.Contains(b.preferFields, field) {
			b.saveMemo(Memo{Key: key})
		}
	}
}

// saveMemo is setMemo for a change that has to be stored.
func (b *Board) saveMemo(memo Memo) []*item {
	if b.savedMemos == nil {
		b.savedMemos = map[string]bool{}
	}
	b.savedMemos[memo.Key] = true
	return b.setMemo(memo)
}

// setMemo returns the items that now wait for someone else, and have to be placed again.
func (b *Board) setMemo(memo Memo) []*item {
	before := b.memos[memo.Key]
	if b.memos[memo.Key] = memo; memo.Person == "" {
		delete(b.memos, memo.Key)
	}
	if before.Person == memo.Person {
		return nil
	}
	return slices.Collect(maps.Keys(b.watchers[memo.Key]))
}

func (b *Board) watch(r *rule, it *item) {
	if r.Prefer.Same == engine.SameStage {
		return
	}
	if key := b.memoKey(r.Prefer.Same, it); key != "" {
		b.watchers.add(key, it)
		rare := it.rarely()
		rare.watches = append(rare.watches, key)
	}
}

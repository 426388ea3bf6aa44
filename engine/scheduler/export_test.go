package scheduler

// ActAsIfLarge has a board of a few people and lanes decide in the ways that one with many does.
func (b *Board) ActAsIfLarge() { b.manyFreed, b.fewLanes = 1, 1 }

// ForgetReasons makes the next call of Queues work out every reason afresh.
func (b *Board) ForgetReasons() {
	for _, r := range b.rules {
		r.census = nil
	}
}

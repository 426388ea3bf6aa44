package dispatch

import "sync"

// broadcast wakes everyone who waits on a workspace, or with a blank name on any.
type broadcast struct {
	mu      sync.Mutex
	waiting map[string]chan struct{}
}

func (b *broadcast) next(workspace string) <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == nil {
		b.waiting = map[string]chan struct{}{}
	}
	if b.waiting[workspace] == nil {
		b.waiting[workspace] = make(chan struct{})
	}
	return b.waiting[workspace]
}

func (b *broadcast) send(workspace string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, name := range [...]string{workspace, ""} {
		if waiting := b.waiting[name]; waiting != nil {
			close(waiting)
			delete(b.waiting, name)
		}
	}
}

package dispatch

import "time"

// SetLeastPause changes how soon what has panicked is tried again. Call it before any command.
func (d *Dispatcher) SetLeastPause(pause time.Duration) { d.leastPause = pause }

// Queued counts the commands that wait for a workspace's next round.
func (d *Dispatcher) Queued(workspace string) int {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return len(d.writers[workspace].queue)
}

package dispatch

import "time"

// SetLeastPause changes how soon what has panicked is tried again. Call it before any command.
func (d *Dispatcher) SetLeastPause(pause time.Duration) { d.leastPause = pause }

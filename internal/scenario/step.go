package scenario

import (
	"maps"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// step is one of a command, a move of the clock, or expectations.
type step struct {
	label string
	node  yamlfile.Node

	command engine.Command
	at      time.Time
	wait    engine.Duration
	expect  []expectation

	refusal *refusal
}

// refusal is what a refused step asks for.
type refusal struct {
	// because is text that the message must hold.
	because string
	// early is set if the step could not even be read as a command, which any door would refuse too.
	early error
}

func readStep(entry yamlfile.Entry) (s step, err error) {
	s.node = entry.Node
	switch blank := commands[entry.Key]; {
	case blank != nil:
		s.command, err = readCommand(blank, entry.Node)
	case entry.Key == "refused":
		return readRefused(entry.Node)
	case entry.Key != "at" && entry.Key != "wait" && entry.Key != "expect":
		err = unknown(entry, "step", append(slices.Collect(maps.Keys(commands)), "at", "wait", "expect", "refused"))
	case entry.IsNull():
		err = entry.Errorf("%s needs a value", entry.Key)
	case entry.Key == "at":
		err = entry.Decode(&s.at)
	case entry.Key == "wait":
		err = entry.Decode(&s.wait)
	default:
		s.expect, err = readExpectations(entry.Node)
	}
	return s, err
}

func readRefused(node yamlfile.Node) (step, error) {
	s, found := step{refusal: &refusal{}}, 0
	for _, entry := range node.Entries() {
		switch blank := commands[entry.Key]; {
		case blank != nil:
			found++
			s.node = entry.Node
			s.command, s.refusal.early = readCommand(blank, entry.Node)
		case entry.Key == "because":
			if err := entry.Decode(&s.refusal.because); err != nil {
				return s, err
			}
		default:
			return s, unknown(entry, "step to refuse", append(slices.Collect(maps.Keys(commands)), "because"))
		}
	}
	if found != 1 {
		return s, node.Errorf("refused takes one step, such as refused: {delete: t9}")
	}
	return s, nil
}

func (s step) virtual() bool {
	if apply, ok := s.command.(engine.Apply); ok {
		// A real server would call them.
		return len(apply.File.Agents)+len(apply.File.Webhooks) > 0
	}
	return !s.at.IsZero() || s.wait > 0 || slices.ContainsFunc(s.expect, func(e expectation) bool { return e.asks(mailedKey) })
}

package yamlfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/allot/allot/engine"
)

// Error is an error with its place in a file.
type Error struct {
	File string
	Line int // 0 for the whole file
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Errorf refuses the value.
func (n Node) Errorf(format string, args ...any) error {
	return n.Locate(engine.Errorf(engine.Invalid, "", format, args...))
}

// Locate gives an error about the value its place. A refusal with a Field gets that field's line
// or, if the field is missing, the line of what should hold it. Locate passes on nil, and an error
// that has a place.
func (n Node) Locate(err error) error {
	if _, placed := errors.AsType[*Error](err); placed || err == nil {
		return err
	}
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		for path := refusal.Field; path != ""; {
			n, path = n.descend(strings.TrimPrefix(path, "."))
		}
	}
	return &Error{File: n.file, Line: n.line, Err: err}
}

// descend follows the first part of a path such as rules[0].pick, and returns the rest of it.
func (n Node) descend(path string) (found Node, rest string) {
	if index, rest, ok := strings.Cut(path, "]"); ok && index != "" && index[0] == '[' {
		if i, err := strconv.Atoi(index[1:]); err == nil && n.IsList() && i >= 0 && i < len(n.node.Content) {
			return newNode(n.file, n.node.Content[i]), rest
		}
		path = index[1:] + rest // a key made of digits
	}
	// A key may hold dots itself, so the longest wins; of a key that is given twice, the last.
	found, longest := n, 0
	for _, entry := range n.Entries() {
		size := len(entry.Key)
		if size < longest || size == 0 || size > len(path) || !strings.EqualFold(entry.Key, path[:size]) {
			continue
		}
		if tail := path[size:]; (tail == "" || tail[0] == '.' || tail[0] == '[') && (size > longest || entry.Key == path[:size]) {
			found, rest, longest = entry.Node, tail, size
		}
	}
	return found, rest
}

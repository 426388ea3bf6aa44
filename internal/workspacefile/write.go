// Package workspacefile writes and reads a workspace of any size. One that is too large for a single
// request becomes a file in parts, each of which is a workspace file of its own.
package workspacefile

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// Write writes a whole workspace as YAML: as one document if that is within the limits of a file,
// and otherwise in parts.
func Write(w io.Writer, whole engine.Workspace) error { return write(w, whole, engine.MaxRequestBytes) }

func write(w io.Writer, whole engine.Workspace, limit int) error {
	if fitsARequest(whole, limit) {
		text, err := yamlfile.Marshal(whole)
		if err != nil {
			return err
		}
		if len(text) <= limit {
			_, err = w.Write(text)
			return err
		}
	}
	// Parts stay far below the limit, since parsing one takes some fifty times its size in memory.
	for i, part := range split(whole, limit/8) {
		text, err := marshalPart(part, limit)
		if err != nil {
			return err
		}
		if i > 0 {
			text = append([]byte(yamlfile.NextPart+"\n"), text...)
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// fitsARequest reports whether the server would decode the file's JSON.
func fitsARequest(file engine.Workspace, limit int) bool {
	data, err := json.Marshal(file)
	if err != nil || len(data) > limit {
		return false
	}
	measured := errors.New("within the limits") // stops the decoder before it builds anything
	err = engine.DecodeWithin(data, new(engine.Workspace), func(int) error { return measured })
	return err == nil || errors.Is(err, measured)
}

// marshalPart falls back on JSON for a part that is mostly escapes, which can be four times as long in YAML.
func marshalPart(part engine.Workspace, limit int) ([]byte, error) {
	text, err := yamlfile.Marshal(part)
	if err != nil || len(text) <= limit {
		return text, err
	}
	text, err = json.Marshal(part, json.Deterministic(true))
	return append(text, '\n'), err
}

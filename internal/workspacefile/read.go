package workspacefile

import (
	"io"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/yamlfile"
)

// File is the parts of a workspace file, in the order in which they are applied. Most files have one.
type File []Part

// Part is what one request applies.
type Part struct {
	engine.Workspace
	// source is parsed again to find a refusal's line, since the parsed form is too large to keep.
	source yamlfile.Part
}

// Read decodes a file one part at a time. Errors call the file by name.
func Read(name string, r io.Reader) (File, error) {
	var file File
	for source, err := range yamlfile.Parts(name, r) {
		if err != nil {
			return nil, err
		}
		workspace, err := decode(source)
		if err != nil {
			return nil, err
		}
		file = append(file, Part{workspace, source})
	}
	return file, nil
}

func decode(source yamlfile.Part) (workspace engine.Workspace, err error) {
	if workspace, ok := source.DecodeLong(); ok {
		return workspace, nil
	}
	doc, err := source.Parse()
	if err == nil {
		err = doc.Decode(&workspace)
	}
	return workspace, err
}

// Locate gives a refusal of the part its line in the file.
func (p Part) Locate(refusal error) error {
	doc, err := p.source.Parse()
	if err != nil {
		return err
	}
	return doc.Locate(refusal)
}

// Check applies the parts to a board in memory that holds base, and returns the first refusal with its line.
func (f File) Check(base engine.Workspace) error {
	board, now := scheduler.NewBoard(), time.Now()
	if _, err := board.Apply(engine.Apply{File: base}, scheduler.Sender{}, now); err != nil {
		return err
	}
	for _, part := range f {
		if _, err := board.Apply(engine.Apply{File: part.Workspace}, scheduler.Sender{}, now); err != nil {
			return part.Locate(err)
		}
		board.Flush() // or its events would pile up
	}
	return nil
}

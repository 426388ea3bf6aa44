package yamlfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/allot/allot/engine"
)

// NextPart is the line between two parts of a file. To any YAML reader it begins a document, so it
// cannot lie inside a value.
const NextPart = "--- # next part"

// Part is the text of one part of a file. The limits of a file hold for each of its parts.
type Part struct {
	file        string
	linesBefore int
	text        []byte
}

// Parts yields the parts of a file as it reads them. A file without [NextPart] has one. An error ends it.
func Parts(name string, r io.Reader) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		lines, part := bufio.NewReader(r), Part{file: name}
		for {
			line, err := lines.ReadSlice('\n') // or as much of a long line as the buffer holds
			beginsLine := len(part.text) == 0 || bytes.HasSuffix(part.text, []byte("\n"))
			if beginsLine && string(bytes.TrimRight(line, " \r\n")) == NextPart {
				if !yield(part, nil) {
					return
				}
				part = Part{file: name, linesBefore: part.linesBefore + bytes.Count(part.text, []byte("\n")) + 1}
			} else if part.text = append(part.text, line...); len(part.text) > engine.MaxRequestBytes {
				err = part.tooLarge()
			}
			switch {
			case errors.Is(err, io.EOF):
				yield(part, nil)
				return
			case err != nil && !errors.Is(err, bufio.ErrBufferFull):
				yield(Part{}, err)
				return
			}
		}
	}
}

func (p Part) tooLarge() error {
	if p.linesBefore == 0 {
		return &Error{File: p.file, Err: errFileTooLarge}
	}
	return &Error{File: p.file, Line: p.linesBefore, Err: engine.Errorf(engine.TooLarge, "", "the part that begins here is over the limit of 32 MiB")}
}

// Parse returns the part's one document.
func (p Part) Parse() (Node, error) {
	// Blank lines stand in for the earlier parts, so that every line keeps its number in the file.
	docs, err := parseAll(p.file, append(bytes.Repeat([]byte("\n"), p.linesBefore), p.text...))
	if errors.Is(err, errEmpty) && p.linesBefore > 0 {
		err = Node{file: p.file, line: p.linesBefore}.Errorf("the part that begins here is empty")
	}
	return only(docs, err)
}

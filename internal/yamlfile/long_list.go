package yamlfile

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/allot/allot/engine"
)

// pieceBytes is about how much of a long list is parsed at a time.
const pieceBytes = 128 << 10

var anchor = regexp.MustCompile(`[\s\[{,]&\S`)

// DecodeLong decodes a workspace whose bulk is its people. The parser takes over thirty times a text's
// size and cannot stream, so it is given a few of them at a time, each time with the rest of the part. It reports
// false for a part that has to be parsed whole, such as one with an error to locate.
func (p Part) DecodeLong() (whole engine.Workspace, ok bool) {
	if len(p.text) < 2*pieceBytes {
		return whole, false
	}
	if engine.Decode(p.text, &whole) == nil { // JSON that needs no leniency needs no tree
		return whole, true
	}
	cuts := itemOffsets(p.text, "people")
	if len(cuts) < 2 || len(cuts)-1 > engine.MaxPeople || anchor.Match(p.text[cuts[0]:cuts[len(cuts)-1]]) { // another piece may refer to it
		return whole, false
	}
	head, tail := p.text[:cuts[0]], p.text[cuts[len(cuts)-1]:]
	people, size := make([]engine.Person, 0, len(cuts)-1), 0
	for len(cuts) > 1 {
		n, _ := slices.BinarySearch(cuts[:len(cuts)-1], cuts[0]+max(pieceBytes, len(head)+len(tail)))
		doc, err := only(parseAll(p.file, slices.Concat(head, p.text[cuts[0]:cuts[n]], tail)))
		if err != nil {
			return whole, false
		}
		whole = engine.Workspace{}
		data := doc.JSON(&whole)
		if size += len(data); size > engine.MaxRequestBytes || engine.Decode(data, &whole) != nil || len(whole.People) != n {
			return whole, false
		}
		people, cuts = append(people, whole.People...), cuts[n:]
	}
	whole.People = people
	return whole, true
}

// itemOffsets returns where each item of a top-level key's block list seems to begin, and then where the list ends. A
// wrong guess, inside quotes or brackets, leaves a piece that does not parse or has another number of items.
func itemOffsets(text []byte, key string) (offsets []int) {
	at, found, indent := 0, false, 0
	for line := range bytes.Lines(text) {
		rest := bytes.TrimLeft(line, " ")
		switch depth := len(line) - len(rest); {
		case !found:
			found = string(bytes.TrimRight(line, " \r\n")) == key+":"
		case len(bytes.TrimSpace(rest)) == 0 || rest[0] == '#' || offsets != nil && depth > indent:
		case bytes.HasPrefix(rest, []byte("- ")) && (offsets == nil || depth == indent):
			offsets, indent = append(offsets, at), depth
		default:
			return append(offsets, at)
		}
		at += len(line)
	}
	return append(offsets, at)
}

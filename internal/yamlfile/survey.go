package yamlfile

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/allot/allot/engine"
)

// maxDepth is how many lists and maps may lie within one another.
const maxDepth = 100

// survey refuses a file that is not plain data, or that would be too large or too deep with its
// aliases written out. It visits each node once, so what follows it can expand aliases freely.
type survey struct {
	file    string
	bytes   int
	anchors map[*yaml.Node]extent
}

// extent is the size of a node with its aliases written out.
type extent struct{ bytes, depth int }

func (s *survey) visit(node *yaml.Node, above int) (extent, error) {
	here := Node{file: s.file, line: node.Line}
	size := extent{bytes: len(node.Value) + 1}
	if node.Kind == yaml.AliasNode {
		var closed bool
		if size, closed = s.anchors[node.Alias]; !closed {
			return size, here.Errorf("the alias *%s lies inside what it refers to", node.Value)
		}
	}
	s.bytes += size.bytes
	switch {
	case s.bytes > engine.MaxRequestBytes:
		return size, here.Locate(engine.Errorf(engine.TooLarge, "", "with its aliases written out, the file is over the limit of 32 MiB"))
	case above+size.depth > maxDepth:
		return size, here.Locate(engine.Errorf(engine.TooLarge, "", "lists and maps are nested past the limit of %d levels", maxDepth))
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return size, here.Errorf("%s is a YAML tag; put quotes around text that begins with !", node.Tag)
	}
	for _, child := range node.Content {
		inner, err := s.visit(child, above+1)
		if err != nil {
			return size, err
		}
		size = extent{size.bytes + inner.bytes, max(size.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		s.anchors[node] = size
	}
	return size, s.checkKeys(node)
}

func (s *survey) checkKeys(node *yaml.Node) error {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		key := newNode(s.file, node.Content[i])
		if key.IsList() || key.IsMap() {
			return key.Errorf("a key must be text; put quotes around text that begins with { or [")
		}
		if key.node.Tag != mergeTag {
			continue
		}
		for _, source := range newNode(s.file, node.Content[i+1]).oneOrMany() {
			if !source.IsMap() {
				return key.Errorf("<< merges a map, or a list of maps")
			}
		}
	}
	return nil
}

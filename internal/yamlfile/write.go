package yamlfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/parse"
)

const (
	// shortMap is the most text that a map may hold and still be written on one line.
	shortMap   = 80
	partLength = 20
)

var (
	// word matches names and durations, which need no quotes in any YAML reader unless they are keywords.
	word = regexp.MustCompile(`^([\pL_]([\pL\pM\pN_ .@/-]*[\pL\pM\pN_.])?|(\d+[hms])+)$`)
	// lines matches text that a literal block gives back exactly.
	lines = regexp.MustCompile(`^\pL[\pL\pM\pN\pP\pS \n]*\n[\pL\pM\pN\pP\pS \n]*$`)
)

// Marshal writes v, whose JSON is an object, as YAML, with short lists and maps on one line as a person would.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	root, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	if len(root.Content) == 0 {
		return dump(root)
	}
	var text []byte
	for entry := range slices.Chunk(root.Content, 2) {
		if text, err = appendEntry(text, entry[0], entry[1]); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// appendEntry writes a long list in parts, since the library keeps about a kilobyte for each value
// until its document ends.
func appendEntry(text []byte, key, value *yaml.Node) ([]byte, error) {
	layOut(key)
	layOut(value)
	parts := [][]*yaml.Node{value.Content}
	if value.Kind == yaml.SequenceNode && value.Style != yaml.FlowStyle && key.Style == 0 {
		parts = slices.Collect(slices.Chunk(value.Content, partLength))
	}
	for i, part := range parts {
		value.Content = part
		written, err := dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			_, written, _ = bytes.Cut(written, []byte("\n")) // the key again
		}
		text = append(text, written...)
	}
	return text, nil
}

func dump(node *yaml.Node) ([]byte, error) {
	return yaml.Dump(node, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

// layOut styles a node, and returns about how wide it would be on one line.
func layOut(node *yaml.Node) (width int) {
	if node.Kind == yaml.ScalarNode {
		_, isBool := parse.Bool(node.Value)
		switch {
		case word.MatchString(node.Value) && !isBool && engine.Fold(node.Value) != "null":
			node.Style = 0
		case lines.MatchString(node.Value) && !strings.HasSuffix(node.Value, "\n\n"):
			node.Style = yaml.LiteralStyle
			return shortMap + 1
		}
		return len(node.Value) + 2
	}
	inline := node.Kind == yaml.SequenceNode
	for _, child := range node.Content {
		width += layOut(child)
		inline = inline && child.Kind == yaml.ScalarNode && child.Style != yaml.LiteralStyle
	}
	if inline || node.Kind == yaml.MappingNode && width <= shortMap {
		node.Style = yaml.FlowStyle
	}
	return width
}

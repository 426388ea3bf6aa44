package yamlfile

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

	"github.com/allot/allot/engine"
)

// shortMap is the most text that a map may hold and still be written on one line.
const shortMap = 80

var (
	// word matches names and durations, which need no quotes in any YAML reader unless they are keywords.
	word = regexp.MustCompile(`^([\pL_]([\pL\pM\pN_ .@/-]*[\pL\pM\pN_.])?|(\d+[hms])+)$`)
	// lines matches text that a literal block gives back exactly.
	lines = regexp.MustCompile(`^\pL[\pL\pM\pN\pP\pS \n]*\n[\pL\pM\pN\pP\pS \n]*$`)
)

// Marshal writes v's JSON as YAML, with short lists and maps on one line as a person would.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	root, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	for _, section := range root.Content {
		layOut(section)
	}
	return yaml.Dump(root, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

// layOut styles a node, and returns about how wide it would be on one line.
func layOut(node *yaml.Node) (width int) {
	if node.Kind == yaml.ScalarNode {
		folded := engine.Fold(node.Value)
		switch {
		case word.MatchString(node.Value) && booleans[folded] == "" && folded != "null" && folded != "y" && folded != "n":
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

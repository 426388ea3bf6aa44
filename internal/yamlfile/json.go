package yamlfile

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

// The tags that say what a value is.
const (
	textTag  = "!!str"
	nullTag  = "!!null"
	boolTag  = "!!bool"
	mergeTag = "!!merge"
)

// parseJSON returns the tree that the YAML parser would make of a JSON value.
func parseJSON(data []byte) (*yaml.Node, error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true))
	open := []*yaml.Node{{}}
	line, counted := 1, int64(0)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		line += bytes.Count(data[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()

		if kind := token.Kind(); kind == '}' || kind == ']' {
			open = open[:len(open)-1]
		} else {
			node, holder := nodeOf(token), open[len(open)-1]
			node.Line = line
			holder.Content = append(holder.Content, node)
			if node.Kind != yaml.ScalarNode {
				open = append(open, node)
			}
		}
		if len(open) == 1 {
			return open[0].Content[0], nil
		}
	}
}

func nodeOf(token jsontext.Token) *yaml.Node {
	switch token.Kind() {
	case '{':
		return &yaml.Node{Kind: yaml.MappingNode}
	case '[':
		return &yaml.Node{Kind: yaml.SequenceNode}
	}
	tag := map[jsontext.Kind]string{'"': textTag, 'n': nullTag, 't': boolTag, 'f': boolTag}[token.Kind()]
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: token.String()}
	if tag == textTag {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

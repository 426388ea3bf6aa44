package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// Node is a value in a file: a whole document, or any part of one.
type Node struct {
	file string
	line int
	node *yaml.Node // never an alias
}

// Entry is a key of a map and its value, whose line is the key's.
type Entry struct {
	Key string
	Node
}

func newNode(file string, node *yaml.Node) Node {
	line := node.Line
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return Node{file: file, line: line, node: node}
}

// IsNull reports whether the value is null or left blank.
func (n Node) IsNull() bool { return n.node.Kind == yaml.ScalarNode && n.node.Tag == nullTag }

// IsList reports whether the value is a list.
func (n Node) IsList() bool { return n.node.Kind == yaml.SequenceNode }

// IsMap reports whether the value is a map.
func (n Node) IsMap() bool { return n.node.Kind == yaml.MappingNode }

// Items returns the values of a list.
func (n Node) Items() []Node {
	if !n.IsList() {
		return nil
	}
	items := make([]Node, len(n.node.Content))
	for i, item := range n.node.Content {
		items[i] = newNode(n.file, item)
	}
	return items
}

func (n Node) oneOrMany() []Node {
	if n.IsList() {
		return n.Items()
	}
	return []Node{n}
}

// Entries returns the entries of a map as they are written, and then those that it merges in.
func (n Node) Entries() []Entry {
	if !n.IsMap() {
		return nil
	}
	entries := make([]Entry, 0, len(n.node.Content)/2)
	var sources []Node
	for i := 0; i < len(n.node.Content); i += 2 {
		key, value := newNode(n.file, n.node.Content[i]), newNode(n.file, n.node.Content[i+1])
		if value.line = key.line; key.node.Tag == mergeTag {
			sources = append(sources, value.oneOrMany()...)
		} else {
			entries = append(entries, Entry{key.node.Value, value})
		}
	}
	if len(sources) == 0 {
		return entries
	}
	taken := make(map[string]bool, len(entries))
	for _, entry := range entries {
		taken[entry.Key] = true
	}
	for _, source := range sources {
		for _, entry := range source.Entries() {
			if !taken[entry.Key] {
				taken[entry.Key] = true
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Without returns the value without one of the keys that are written in it.
func (n Node) Without(key string) Node {
	for i := 0; n.IsMap() && i < len(n.node.Content); i += 2 {
		if n.node.Content[i].Value == key {
			n.node = new(*n.node)
			n.node.Content = slices.Concat(n.node.Content[:i], n.node.Content[i+2:])
		}
	}
	return n
}

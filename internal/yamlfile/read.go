// Package yamlfile reads YAML and JSON files into the engine's types, and writes them as YAML.
// Every refusal, its own or the engine's, comes back with the file and the line that caused it.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/allot/allot/engine"
)

var (
	errFileTooLarge = engine.Errorf(engine.TooLarge, "", "the file is over the limit of 32 MiB")
	errEmpty        = engine.Errorf(engine.Invalid, "", "the file is empty")
)

// ReadFile is Read for the file at path.
func ReadFile(path string) (Node, error) {
	file, err := os.Open(path)
	if err != nil {
		return Node{}, err
	}
	defer file.Close()
	return Read(path, file)
}

// Unmarshal decodes a text that holds one document into v. Errors call the text by name.
func Unmarshal(name, text string, v any) error {
	doc, err := Read(name, strings.NewReader(text))
	if err != nil {
		return err
	}
	return doc.Decode(v)
}

// Read parses a file that holds one document. Errors call the file by name.
func Read(name string, r io.Reader) (Node, error) { return only(ReadAll(name, r)) }

func only(docs []Node, err error) (Node, error) {
	if err != nil {
		return Node{}, err
	}
	if len(docs) > 1 {
		return Node{}, docs[1].Errorf("a second document begins here, and this file may hold only one")
	}
	return docs[0], nil
}

// ReadAll parses a file of one or more documents, and leaves out the empty ones.
func ReadAll(name string, r io.Reader) ([]Node, error) {
	data, err := io.ReadAll(io.LimitReader(r, engine.MaxRequestBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > engine.MaxRequestBytes {
		return nil, &Error{File: name, Err: errFileTooLarge}
	}
	return parseAll(name, data)
}

func parseAll(name string, data []byte) ([]Node, error) {
	roots, err := parseYAML(data)
	if err != nil {
		return nil, syntaxError(name, data, err)
	}
	var docs []Node
	whole := survey{file: name, anchors: map[*yaml.Node]extent{}}
	for _, root := range roots {
		if _, err := whole.visit(root, 0); err != nil {
			return nil, err
		}
		if doc := newNode(name, root); !doc.IsNull() {
			docs = append(docs, doc)
		}
	}
	if len(docs) == 0 {
		return nil, &Error{File: name, Err: errEmpty}
	}
	return docs, nil
}

func parseYAML(data []byte) ([]*yaml.Node, error) {
	// The YAML parser refuses some JSON, such as the escapes with which Python writes an emoji.
	if text := bytes.TrimPrefix(data, []byte("\ufeff")); jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) {
		if err := countJSONCollections(text); err != nil {
			return nil, err
		}
		root, err := parseJSON(text)
		return []*yaml.Node{root}, err
	}
	counter := &collectionCounter{Plugin: loaderlimits.New()}
	loader, err := yaml.NewLoader(bytes.NewReader(data), yaml.WithV3Defaults(), yaml.WithPlugin(counter))
	if err != nil {
		return nil, err
	}
	for roots := []*yaml.Node(nil); ; {
		var doc yaml.Node
		if err := loader.Load(&doc); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, counter.cause(err)
		}
		roots = append(roots, doc.Content...)
	}
}

func syntaxError(name string, data []byte, err error) error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.File = name
		return refusal
	}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Node{file: name}.Errorf("not valid YAML: %v", err)
	}
	place := Node{file: name, line: load.Mark.Line}
	if load.Stage == yaml.ReaderStage {
		place.line = 1 + bytes.Count(data[:min(load.Mark.Index, len(data))], []byte("\n"))
		return place.Errorf("%s; save the file as plain UTF-8 text", load.Message)
	}
	cause := load.Message
	if begins := load.ContextMark.Line; begins > 0 && begins != place.line {
		cause += fmt.Sprintf(" %s that begins on line %d", load.ContextMsg, begins)
	}
	return place.Errorf("not valid YAML: %s%s", cause, advice(data, place.line))
}

// mistakes are the common errors that the parser's own messages do not explain.
var mistakes = []struct {
	sign   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile("^ *```"), "remove the Markdown code fence"},
	{regexp.MustCompile(`^\s*//`), "begin a comment with #, not //"},
	{regexp.MustCompile(`(^ *|[:-])\x{a0}`), "replace the no-break space with a plain one"},
}

// advice looks at the two lines before as well, since the parser often stops only after a mistake.
func advice(data []byte, line int) string {
	number := 0
	for text := range bytes.Lines(data) {
		number++
		for _, mistake := range mistakes {
			if number <= line && number >= line-2 && mistake.sign.Match(text) {
				return fmt.Sprintf("; on line %d, %s", number, mistake.advice)
			}
		}
	}
	return ""
}

package yamlfile

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/allot/allot/engine"
)

// maxCollections is the most lists and maps in a file. Each takes some 200 bytes once parsed, and as
// few as three in the file. An export of 32 MiB has fewer, since its shortest takes ten.
const maxCollections = 3_500_000

var errTooManyCollections = engine.Errorf(engine.TooLarge, "", "the file has more than the limit of 3,500,000 lists and maps")

// collectionCounter stops the YAML parser at maxCollections. The parser asks it about the depth of each
// list or map that begins.
type collectionCounter struct {
	*loaderlimits.Plugin
	count int
}

func (c *collectionCounter) CheckDepth(depth int, context *yaml.DepthContext) error {
	if c.count++; c.count > maxCollections {
		return errTooManyCollections
	}
	return c.Plugin.CheckDepth(depth, context)
}

// cause returns the refusal behind a failure of the parser, which keeps only the message.
func (c *collectionCounter) cause(err error) error {
	if load, ok := errors.AsType[*yaml.LoadError](err); ok && c.count > maxCollections {
		return &Error{Line: load.Mark.Line, Err: errTooManyCollections}
	}
	return err
}

// countJSONCollections refuses valid JSON that is past maxCollections.
func countJSONCollections(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	for count := 0; count <= maxCollections; {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil // the end
		}
		if token.Kind() == '[' || token.Kind() == '{' {
			count++
		}
	}
	return &Error{Line: 1 + bytes.Count(data[:decoder.InputOffset()], []byte("\n")), Err: errTooManyCollections}
}

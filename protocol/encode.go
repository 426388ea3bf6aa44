package protocol

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"go.temporal.io/sdk/converter"

	"github.com/allot/allot/engine"
)

// maxEncodedBytes is Temporal's limit on one payload, less room for its metadata.
const maxEncodedBytes = 2<<20 - 1<<10

// Unescaped returns what to give the Temporal SDK in place of a value that may hold a lot of markup.
// The SDK writes each <, > and & as six bytes, which can take an item that is within Allot's limits
// past Temporal's. The result decodes as the value does, and still passes through the client's codecs.
//
// A value that Temporal would not carry even then is refused with the code too_large.
func Unescaped(value any) (any, error) {
	payload, err := converter.GetDefaultDataConverter().ToPayload(value)
	if err != nil || string(payload.GetMetadata()[converter.MetadataEncoding]) != converter.MetadataEncodingJSON {
		return value, nil // left for the SDK to send or to refuse
	}
	if text := jsontext.Value(payload.GetData()); len(text) > 4<<10 && bytes.Contains(text, []byte(`\u`)) && text.Format() == nil {
		payload.Data = text
		value = converter.NewRawValue(payload)
	}
	if size := len(payload.GetData()); size > maxEncodedBytes {
		return nil, engine.Errorf(engine.TooLarge, "",
			"the payload is %d bytes long; a ticket takes 64 KiB, and a stage's input and output 256 KiB each", size)
	}
	return value, nil
}

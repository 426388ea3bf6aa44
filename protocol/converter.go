package protocol

import (
	failurepb "go.temporal.io/api/failure/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"google.golang.org/protobuf/proto"
)

// WithDataConverter returns the options with a data converter that also covers failures: their details, which hold
// Allot's refusals, and their messages, which may quote what was refused. The SDK leaves both in clear by default.
// The converter must encode values as plain JSON before its codecs, and those must not fail; see [WithCodec].
func WithDataConverter(options client.Options, data converter.DataConverter) client.Options {
	options.DataConverter = data
	options.FailureConverter = copyingConverter{temporal.NewDefaultFailureConverter(temporal.DefaultFailureConverterOptions{
		DataConverter: data, EncodeCommonAttributes: true,
	})}
	return options
}

// copyingConverter reads a copy of each failure. The SDK's converter decodes the message in place, and does so to a
// local activity's failure before it is sent, which would put that message in the history in clear.
type copyingConverter struct{ converter.FailureConverter }

func (c copyingConverter) FailureToError(failure *failurepb.Failure) error {
	return c.FailureConverter.FailureToError(proto.CloneOf(failure))
}

func (c copyingConverter) WithSerializationContext(ctx converter.SerializationContext) converter.FailureConverter {
	return copyingConverter{converter.WithFailureConverterSerializationContext(c.FailureConverter, ctx)}
}

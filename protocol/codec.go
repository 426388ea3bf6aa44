package protocol

import (
	"context"
	"fmt"
	"slices"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/proxy"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"google.golang.org/grpc"
	grpccodes "google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// maxBatchBytes is how much goes to a codec in one call, unless a single payload is larger.
const maxBatchBytes = 1 << 20

// WithCodec returns the options with a codec for every payload that the client sends and receives, and for the
// messages of failures unless the options have a failure converter. Temporal stores what it would with the same codec in
// a data converter.
//
// A data converter runs inside workflows, where a codec's error drops a signal or fails the workflow. This runs on the
// connection, where it fails a call, and Temporal hands the task out again. So it suits a codec that calls a server.
func WithCodec(options client.Options, codec converter.PayloadCodec) client.Options {
	if options.FailureConverter == nil {
		options = WithDataConverter(options, options.DataConverter)
	}
	intercept := func(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
		request := proto.Clone(req.(proto.Message)) // the SDK sends the original again on a retry
		if err := recode(ctx, request, codec.Encode); err != nil {
			return status.Errorf(grpccodes.Unavailable, "encode payloads: %v", err)
		}
		if err := invoke(ctx, method, request, reply, conn, opts...); err != nil {
			return err
		}
		if err := recode(ctx, reply.(proto.Message), codec.Decode); err != nil {
			proto.Reset(reply.(proto.Message))
			return status.Errorf(grpccodes.Unavailable, "decode payloads: %v", err)
		}
		return nil
	}
	dial := &options.ConnectionOptions.DialOptions
	*dial = append(slices.Clip(*dial), grpc.WithChainUnaryInterceptor(intercept))
	return options
}

type coder = func([]*commonpb.Payload) ([]*commonpb.Payload, error)

// recode replaces a message's payloads. It gathers them first, since a call to a server for each payload of a long
// history would outlast the workflow task.
func recode(ctx context.Context, message proto.Message, code coder) error {
	var found []*commonpb.Payload
	// Payloads are known by their bytes, since the second visit meets maps in another order, and unpacks updates anew.
	places := map[string]int{}
	err := eachPayload(ctx, message, func(key string, payload *commonpb.Payload) *commonpb.Payload {
		if _, known := places[key]; !known {
			places[key], found = len(found), append(found, payload)
		}
		return payload
	})
	if err != nil || len(found) == 0 {
		return err
	}
	coded, err := inBatches(found, code)
	if err != nil {
		return err
	}
	return eachPayload(ctx, message, func(key string, _ *commonpb.Payload) *commonpb.Payload { return coded[places[key]] })
}

// eachPayload replaces each payload that a data converter would have made. Headers and search attributes are not such.
func eachPayload(ctx context.Context, message proto.Message, replace func(key string, payload *commonpb.Payload) *commonpb.Payload) error {
	return proxy.VisitPayloads(ctx, message, proxy.VisitPayloadsOptions{
		SkipSearchAttributes: true,
		Visitor: func(at *proxy.VisitPayloadsContext, payloads []*commonpb.Payload) ([]*commonpb.Payload, error) {
			if _, header := at.Parent.(*commonpb.Header); header {
				return payloads, nil
			}
			replaced := make([]*commonpb.Payload, len(payloads))
			for i, payload := range payloads {
				key, err := proto.MarshalOptions{Deterministic: true}.Marshal(payload)
				if err != nil {
					return nil, err
				}
				replaced[i] = replace(string(key), payload)
			}
			return replaced, nil
		},
	})
}

func inBatches(payloads []*commonpb.Payload, code coder) (all []*commonpb.Payload, err error) {
	for len(payloads) > 0 {
		count, size := 1, proto.Size(payloads[0])
		for ; count < len(payloads); count++ {
			if size += proto.Size(payloads[count]); size > maxBatchBytes {
				break
			}
		}
		batch, err := code(payloads[:count:count])
		if err != nil {
			return nil, err
		}
		if len(batch) != count {
			return nil, fmt.Errorf("the codec returned %d payloads for %d", len(batch), count)
		}
		all, payloads = append(all, batch...), payloads[count:]
	}
	return all, nil
}

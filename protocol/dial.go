package protocol

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
)

// routingHeader is where the SDK copies a workflow id, as a hint for proxies. gRPC refuses a header
// that is not ASCII, and with it every call about a ticket such as "ü-1".
const routingHeader = "temporal-resource-id"

// AnyID returns the options with what a Temporal client needs to reach a workflow whose id is not
// ASCII. A client on which Allot's worker runs must have it; package starter works without.
func AnyID(options client.Options) client.Options {
	dial := &options.ConnectionOptions.DialOptions
	*dial = append(slices.Clip(*dial), grpc.WithChainUnaryInterceptor(dropUnsendable))
	return options
}

// Reaching returns a context with which any Temporal client can make calls about the workflow id.
func Reaching(ctx context.Context, id string) context.Context {
	if unsendable(id) {
		return metadata.AppendToOutgoingContext(ctx, routingHeader, "")
	}
	return ctx
}

func dropUnsendable(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	if headers, _ := metadata.FromOutgoingContext(ctx); slices.ContainsFunc(headers[routingHeader], unsendable) {
		delete(headers, routingHeader)
		ctx = metadata.NewOutgoingContext(ctx, headers)
	}
	return invoke(ctx, method, req, reply, conn, opts...)
}

func unsendable(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) })
}

package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/converter"
	"google.golang.org/protobuf/proto"

	"github.com/allot/allot/internal/outbound"
)

// codecTimeout is that of a workflow task, which a later answer would be too late for.
const codecTimeout = 10 * time.Second

// A Codec is the codec server through which a worker's payloads pass.
type Codec struct {
	converter.PayloadCodec
	address string
}

// NewCodec returns the codec server that the settings name, or nil if they name none.
func NewCodec(settings *envconfig.ClientConfigCodec, namespace string) (*Codec, error) {
	if settings == nil || *settings == (envconfig.ClientConfigCodec{}) {
		return nil, nil
	}
	namespace = cmp.Or(namespace, client.DefaultNamespace)
	endpoint := strings.TrimRight(strings.ReplaceAll(settings.Endpoint, "{namespace}", namespace), "/")
	u, err := url.Parse(endpoint)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("TEMPORAL_CODEC_ENDPOINT must be the address of a codec server, such as https://codec.example.com")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &Codec{address: u.Redacted(), PayloadCodec: converter.NewRemotePayloadCodec(converter.RemotePayloadCodecOptions{
		Endpoint: endpoint,
		Client: http.Client{
			Transport: transport, Timeout: codecTimeout,
			// Following a redirect would send payloads in clear to an address that nobody set.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		ModifyRequest: func(request *http.Request) error {
			request.Header.Set("X-Namespace", namespace)
			if settings.Auth != "" {
				request.Header.Set("Authorization", settings.Auth)
			}
			return nil
		},
	})}, nil
}

// Check has the server encode a payload and decode it again. Without a server there is nothing to check.
func (c *Codec) Check() error {
	if c == nil {
		return nil
	}
	probe, _ := converter.GetDefaultDataConverter().ToPayload("allot") // a string is always JSON
	payloads, err := c.Encode([]*commonpb.Payload{probe})
	if err != nil {
		return c.failure("encode", err)
	}
	if payloads, err = c.Decode(payloads); err == nil && !proto.Equal(payloads[0], probe) {
		err = errors.New("it did not return what it had encoded")
	}
	if err != nil {
		return c.failure("decode", err)
	}
	return nil
}

func (c *Codec) failure(step string, cause error) error {
	return fmt.Errorf("the codec server at %s (TEMPORAL_CODEC_ENDPOINT, TEMPORAL_CODEC_AUTH) cannot %s: %s", c.address, step, outbound.Excerpt(cause.Error()))
}
